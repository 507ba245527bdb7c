package generator;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Expressions of any type. Each has exactly the type asked for, is not null, has no effect, and binds as tightly as a name. */
record Expressions(Generator g) {
    String of(Type type, Scope scope, int depth) {
        if (depth <= 0) return leaf(type, scope);
        int less = depth - 1;
        return g.dice.<String>menu()
                .add(type.isPrimitive() ? 5 : 14, () -> read(type, scope))
                .add(type.isPrimitive(), 22, () -> g.arithmetic.of(type, scope, less))
                .add(type.isPrimitive(), 7, () -> query(type, scope, less))
                .add(!type.isPrimitive(), g.has(Feature.ALLOCATION) ? 14 : 1, () -> g.allocations.of(type, scope, less))
                .add(2, () -> "(" + of(Type.BOOLEAN, scope, less) + " ? " + of(type, scope, less) + " : " + of(type, scope, less) + ")")
                .add(depth > 1, 1, () -> switchExpression(type, scope, less - 1))
                .add(5, () -> g.functions.call(type, scope, less))
                .add(scope.mayThrow && type.isNumber(), 2, () -> g.faults.expression(type, scope))
                .pick();
    }

    String of(Type type, Scope scope) {
        return of(type, scope, type.isPrimitive() ? g.dice.between(1, 3) : g.dice.between(1, 2));
    }

    String condition(Scope scope) {
        return g.arithmetic.of(Type.BOOLEAN, scope, g.dice.between(0, 1));
    }

    /** Between primitive types. */
    static String convert(String value, Type from, Type to) {
        if (from.equals(to)) return value;
        if (to.equals(Type.BOOLEAN)) return "(((int) " + value + " & 1) == 0)";
        return to.cast(from.equals(Type.BOOLEAN) ? "(" + value + " ? 1 : 0)" : value);
    }

    /** A primitive that depends on the place, on every bit of it where that can be. */
    String digest(Place root, Type type, Scope scope) {
        Place place = g.places.from(scope, root, candidate -> candidate.type.isPrimitive());
        if (place == null) return g.literals.of(type);
        boolean losesBits = !type.isFloating() && (place.type.isFloating() || place.type.equals(Type.LONG) && !type.equals(Type.LONG));
        String value = losesBits ? convert(place.type.title() + ".hashCode(" + place.text + ")", Type.INT, type) : convert(place.text, place.type, type);
        return g.places.guarded(place, value, () -> g.literals.of(type));
    }

    /** A selector and some of its case labels. */
    record Cases(String selector, List<String> labels) {}

    Cases cases(Scope scope) {
        Cases all = g.dice.<Cases>menu()
                .add(3, () -> new Cases("(" + of(Type.INT, scope, 1) + " % 5)", List.of("0", "1", "2, -2", "3", "-1")))
                .add(1, () -> new Cases("(" + of(Type.INT, scope, 1) + " & 0x80000103)", List.of("0", "256, 2", "259", "Integer.MIN_VALUE")))
                .add(g.has(Feature.ENUMS), 6, () -> new Cases(of(Type.ENUM, scope, 1), Literals.COLORS))
                .add(g.has(Feature.STRINGS), 1, () -> new Cases(of(Type.STRING, scope, 1), Literals.STRINGS.subList(0, 4)))
                .pick();
        int first = g.dice.between(0, 2);
        return new Cases(all.selector, all.labels.subList(first, g.dice.between(first + 1, Math.min(first + 3, all.labels.size()))));
    }

    private String switchExpression(Type type, Scope scope, int depth) {
        Cases cases = cases(scope);
        StringBuilder text = new StringBuilder("(switch (" + cases.selector + ") { ");
        for (String label : cases.labels) text.append("case ").append(label).append(" -> ").append(of(type, scope, depth)).append("; ");
        return text + "default -> " + of(type, scope, depth) + "; })";
    }

    private String leaf(Type type, Scope scope) {
        return type.isPrimitive() && g.dice.percent(30) ? g.literals.of(type) : variable(type, scope);
    }

    /** A leaf that javac cannot fold. */
    String variable(Type type, Scope scope) {
        String value = g.dice.<String>menu()
                .add(1, () -> read(type, scope))
                .add(type.isPrimitive(), 1, () -> use(scope, place -> place.type.isNumber(), type, place -> convert(place.text, place.type, type)))
                .pick();
        return value != null ? value : g.allocations.of(type, scope, 0);
    }

    private String read(Type type, Scope scope) {
        Place place = g.places.find(scope, candidate -> type.accepts(candidate.type));
        if (place == null) return null;
        return g.places.guarded(place, place.text, () -> type.isPrimitive() ? g.literals.of(type) : sure(type, scope));
    }

    /** A reference from no place that needs a guard, so that fallbacks end. */
    private String sure(Type type, Scope scope) {
        Scope narrow = scope.method(scope.key, type, 1);
        scope.places.stream().filter(place -> place.guardsOfValue().isEmpty() && !place.large)
                .filter(place -> place.type.isPrimitive() || type.accepts(place.type)).forEach(narrow::add);
        List<Place> ready = narrow.places.stream().filter(place -> type.accepts(place.type)).toList();
        return ready.isEmpty() ? g.allocations.of(type, narrow, 0) : g.dice.oneOf(ready).text;
    }

    private String use(Scope scope, Predicate<Place> wanted, Type type, Function<Place, String> use) {
        Place place = g.places.find(scope, wanted);
        return place == null ? null : g.places.guarded(place, use.apply(place), () -> g.literals.of(type));
    }

    /** A primitive that an object gives. */
    private String query(Type type, Scope scope, int depth) {
        Place place = g.places.find(scope, candidate -> !candidate.type.isPrimitive());
        if (place == null) return null;
        String it = place.text;
        Type own = place.type.writable(false);
        Dice.Menu<String> menu = g.dice.menu();
        menu.add(own.hasIdentity(), 3, () -> identity(it, own, type, scope));
        switch (own.kind()) {
            case ARRAY -> menu.add(3, () -> convert(it + ".length", Type.INT, type))
                    .add(own.element().isPrimitive() && g.has(Feature.ALLOCATION), 1, () -> convert("Arrays.hashCode(" + it + ")", Type.INT, type));
            case LIST -> menu.add(3, () -> convert(it + ".size()", Type.INT, type));
            case BOX -> menu.add(3, () -> convert(own.element().cast(it), own.element(), type))
                    .add(1, () -> test(it + ".equals(" + of(own, scope, depth) + ")", type))
                    .add(1, () -> convert("Integer.signum(" + it + ".compareTo(" + of(own, scope, depth) + "))", Type.INT, type));
            case STRING -> menu.add(4, () -> convert(it + ".charAt(" + g.places.index(scope, it + ".length()") + ")", Type.CHAR, type))
                    .add(2, () -> test(it + g.dice.oneOf(".equals(", ".startsWith(") + of(own, scope, depth) + ")", type))
                    .add(1, () -> convert(it + g.dice.oneOf(".compareTo(", ".indexOf(") + of(own, scope, depth) + ")", Type.INT, type))
                    .add(1, () -> convert(it + ".indexOf('A')", Type.INT, type));
            case RECORD, SHAPE -> menu.add(g.classes.shapeMeasure != null, 5, () -> measure(it, g.classes.shapeMeasure, type, scope))
                    .add(own.is(Type.Kind.SHAPE), 3, () -> pattern(it, g.dice.oneOf(g.classes.records), type, scope));
            case CELL -> menu.add(g.classes.cellMeasure != null, 6, () -> measure(it, g.classes.cellMeasure, type, scope))
                    .add(2, () -> test("(" + own.cast(it) + " instanceof " + g.dice.oneOf("CellB", "CellC") + ")", type));
            default -> menu.add(2, () -> digest(place, type, scope));
        }
        String value = menu.pick();
        return value == null ? null : g.places.guarded(place, value, () -> g.literals.of(type));
    }

    private String identity(String it, Type own, Type type, Scope scope) {
        Place other = g.places.find(scope, place -> own.accepts(place.type));
        if (other.text.equals(it)) return null;
        return g.places.guarded(other, test("(" + it + g.dice.oneOf(" == ", " != ") + other.text + ")", type), () -> g.literals.of(type));
    }

    private static String test(String condition, Type type) {
        return convert(condition, Type.BOOLEAN, type);
    }

    private String measure(String receiver, Type result, Type type, Scope scope) {
        return convert(receiver + ".measure(" + g.places.simpleInt(scope) + ")", result, type);
    }

    private String pattern(String shape, Type record, Type type, Scope scope) {
        String name = g.name("r");
        return "(" + shape + " instanceof " + record.name() + " " + name + " ? " + digest(new Place(name, record), type, scope) + " : " + g.literals.of(type) + ")";
    }
}
