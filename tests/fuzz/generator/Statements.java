package generator;

import java.util.List;

/** Bodies, blocks, and every statement but loops. */
final class Statements {
    private final Generator g;
    /** Of the statements that hold others. */
    private int compoundsLeft = 12;

    Statements(Generator g) {
        this.g = g;
    }

    /** Of a method or a lambda. Its variables all flow into its result, or into what it may write. */
    String body(Scope scope, int count) {
        return body(scope, count, scope.places.size());
    }

    /** So do the scope's places from number `first` on. */
    String body(Scope scope, int count, int first) {
        if (scope.result.equals(Type.VOID)) return block(scope, count, first);
        String text = sequence(scope, count);
        return text + "return " + mix(scope.result, declaredSince(first, scope), scope) + ";\n";
    }

    /** Adds its variables to the scope, which must be its own. It ends with a store, so that it is not dead code. */
    String block(Scope scope, int count) {
        return block(scope, count, scope.places.size());
    }

    private String block(Scope scope, int count, int first) {
        List<Place> outer = List.copyOf(scope.places.subList(0, first));
        String text = sequence(scope, count);
        List<Place> declared = declaredSince(outer.size(), scope);
        Scope outside = scope.block();
        outside.places.retainAll(outer);
        Place target = g.places.find(outside, place -> place.assignable && (declared.isEmpty() || place.type.isPrimitive()));
        if (target == null) return text + (scope.accumulators == null ? "" : scope.accumulators.update(scope));
        return text + Places.onlyIf(target.guards, update(target, mix(target.type, declared, scope)));
    }

    String nested(Scope scope) {
        return "{\n" + block(scope, g.dice.between(0, 2)) + "}";
    }

    /** An expression that depends on all the places. */
    String mix(Type type, List<Place> places, Scope scope) {
        if (places.isEmpty()) return g.expressions.of(type, scope);
        if (type.is(Type.Kind.BOX)) return type.name() + ".valueOf(" + mix(type.element(), places, scope) + ")";
        if (!type.isPrimitive()) {
            return "(" + mix(Type.BOOLEAN, places, scope) + " ? " + g.expressions.of(type, scope) + " : " + g.expressions.of(type, scope, 1) + ")";
        }
        StringBuilder text = new StringBuilder(g.expressions.of(type, scope, g.dice.between(1, 2)));
        for (Place place : places) text.append(type.isNumber() ? g.dice.oneOf(" + ", " - ") : " ^ ").append(g.expressions.digest(place, type, scope));
        return type.cast("(" + text + ")");
    }

    String sequence(Scope scope, int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) text.append(statement(scope));
        return text.toString();
    }

    private static List<Place> declaredSince(int first, Scope scope) {
        return List.copyOf(scope.places.subList(first, scope.places.size()));
    }

    private String statement(Scope scope) {
        return g.dice.<String>menu()
                .add(scope.nesting <= 1 ? 12 : 6, () -> declaration(scope))
                .add(8, () -> assignment(scope))
                .add(scope.nesting < 4 && compoundsLeft > 0, 13, () -> compound(scope))
                .add(scope.labels.isEmpty() ? 1 : 5, () -> jump(scope))
                .add(2, () -> swap(scope))
                .add(1, () -> increment(scope))
                .add(g.has(Feature.ALLOCATION), 3, () -> bulkWrite(scope))
                .add(g.classes.cellsUpdate, 4, () -> virtualUpdate(scope))
                .add(2, () -> voidCall(scope))
                .add(g.has(Feature.RANDOM) && scope.nesting < 3, 3, () -> draws(scope))
                .add(scope.accumulators != null, 4, () -> scope.accumulators.update(scope))
                .add(scope.mayThrow, 1, () -> g.faults.statement(scope))
                .pick();
    }

    private String compound(Scope scope) {
        compoundsLeft--;
        return g.dice.<String>menu()
                .add(5, () -> "if (" + g.expressions.condition(scope) + ") " + nested(scope.block())
                        + (g.dice.percent(50) ? " else " + nested(scope.block()) : "") + "\n")
                .add(2, () -> switchStatement(scope))
                .add(scope.affords(Type.MAX_LENGTH), 9, () -> g.loops.any(scope))
                .add(g.has(Feature.CATCHES), 4, () -> g.faults.tryStatement(scope))
                .pick();
    }

    private String declaration(Scope scope) {
        Place model = g.dice.percent(35) ? g.places.find(scope, place -> !place.type.isPrimitive()) : null;
        Type type = model != null ? model.type
                : g.has(Feature.ALLOCATION) && g.dice.percent(55) ? g.classes.any().writable(g.dice.percent(85)) : g.classes.primitive();
        Place variable = new Place(g.name("v"), type);
        String text = type.name() + " " + variable.store(g.expressions.of(type, scope));
        scope.add(g.dice.percent(70) ? variable.assignable(true).changing() : variable);
        return text;
    }

    private String assignment(Scope scope) {
        boolean wantsReference = g.dice.percent(40);
        Place target = g.places.find(scope, place -> place.assignable && place.type.isPrimitive() != wantsReference);
        if (target == null) return null;
        String value = target.nullable && g.dice.percent(15) ? "null" : g.expressions.of(target.type, scope);
        return Places.onlyIf(target.guards, update(target, value));
    }

    private String update(Place target, String value) {
        if (!target.type.isPrimitive() || target.setter != null || g.dice.percent(35)) return target.store(value);
        String operator = !target.type.isNumber() ? g.dice.oneOf("^", "^", "|", "&")
                : g.dice.percent(75) ? g.dice.oneOf("+", "-") : target.type.isFloating() ? g.dice.oneOf("*", "/") : g.dice.oneOf("*", "^", "^", "|", ">>>", "<<");
        return target.text + " " + operator + "= " + value + ";\n";
    }

    /** An effect in the middle of an expression, or a compound assignment that narrows. */
    private String increment(Scope scope) {
        Place target = g.places.find(scope, place -> place.assignable && place.type.isNumber() && place.setter == null && place.guards.isEmpty());
        if (target == null) return null;
        if (g.dice.percent(40)) return target.text + g.dice.oneOf(" += ", " *= ") + g.expressions.of(g.classes.number(), scope, 1) + ";\n";
        Place variable = new Place(g.name("v"), target.type);
        String step = g.dice.oneOf("%s++", "%s--", "++%s", "--%s").formatted(target.text);
        String value = target.type.cast("(" + g.expressions.of(target.type, scope, 0) + " + " + step + " * " + g.expressions.of(target.type, scope, 0) + ")");
        scope.add(variable);
        return target.type.name() + " " + variable.store(value);
    }

    private String swap(Scope scope) {
        boolean wantsReferences = g.dice.percent(70);
        Place one = g.places.find(scope, place -> place.assignable && place.guardsOfValue().isEmpty() && place.type.isPrimitive() != wantsReferences);
        if (one == null) return null;
        // The second store must not depend on the first for its guards or its index.
        List<Place> others = scope.places.stream()
                .filter(place -> place.assignable && place.guardsOfValue().isEmpty() && place.type.equals(one.type) && !place.text.equals(one.text)).toList();
        if (others.isEmpty()) return null;
        Place other = g.dice.oneOf(others);
        String spare = g.name("spare");
        return one.type.name() + " " + spare + " = " + one.text + ";\n" + one.store(other.text) + other.store(spare);
    }

    private String jump(Scope scope) {
        String jump = scope.labels.isEmpty() || g.dice.percent(15)
                ? (scope.result.equals(Type.VOID) ? "return" : "return " + g.expressions.of(scope.result, scope, 1))
                : g.dice.oneOf("break", "continue") + (g.dice.percent(50) ? " " + g.dice.oneOf(scope.labels) : "");
        // Most elements should go on to the code that follows.
        return "if (" + g.expressions.condition(scope) + " && " + g.places.simpleInt(scope) + " % 3 == 1) " + jump + ";\n";
    }

    private String switchStatement(Scope scope) {
        Expressions.Cases cases = g.expressions.cases(scope);
        boolean hasArrows = g.dice.percent(40);
        String mark = hasArrows ? " -> " : ": ";
        StringBuilder text = new StringBuilder("switch (" + cases.selector() + ") {\n");
        for (String label : cases.labels()) {
            text.append("case ").append(label).append(mark).append("{\n").append(block(scope.block(), g.dice.between(0, 1)));
            text.append(hasArrows || g.dice.percent(30) ? "}\n" : "break;\n}\n");
        }
        return text + (g.dice.percent(60) ? "default" + mark + nested(scope.block()) + "\n" : "") + "}\n";
    }

    private String bulkWrite(Scope scope) {
        Place target = g.places.find(scope, place -> place.type.is(Type.Kind.ARRAY) && place.type.writable());
        if (target == null) return null;
        String to = g.name("to"), from = g.name("from"), start = g.name("start"), type = target.type.name();
        String text = type + " " + to + " = " + target.text + ";\nint " + start + " = " + g.places.index(scope, to + ".length") + ";\n";
        if (g.dice.percent(45)) {
            text += "Arrays.fill(" + to + (g.dice.percent(50) ? ", " + start + ", " + to + ".length" : "") + ", " + g.expressions.of(target.type.item(), scope, 1) + ");\n";
        } else {
            String source = g.dice.percent(30) ? to : g.expressions.of(target.type.writable(target.type.element().isMutable()), scope, 0);
            String form = g.dice.oneOf("System.arraycopy(%1$s, 0, %2$s, %3$s, Math.min(%1$s.length, %2$s.length - %3$s));\n",
                    "System.arraycopy(%1$s, 1, %2$s, 0, Math.min(%1$s.length - 1, %2$s.length));\n");
            text += type + " " + from + " = " + source + ";\n" + form.formatted(from, to, start);
        }
        return Places.onlyIf(target.guardsOfValue(), text);
    }

    private String virtualUpdate(Scope scope) {
        Place cell = g.places.find(scope, place -> place.type.equals(Type.CELL.writable(true)));
        return cell == null ? null : Places.onlyIf(cell.guardsOfValue(), cell.text + ".update(" + g.places.simpleInt(scope) + ");\n");
    }

    private String voidCall(Scope scope) {
        if (g.places.find(scope, place -> place.type.writable()) == null) return null;
        String call = g.functions.call(Type.VOID, scope, 1);
        return call == null ? null : call + ";\n";
    }

    /** A seeded generator, and variables drawn from it, some in a loop. */
    private String draws(Scope scope) {
        String random = g.name("random"), kind = g.dice.oneOf("Random", "SplittableRandom");
        StringBuilder text = new StringBuilder(kind + " " + random + " = new " + kind + "(" + g.expressions.of(Type.LONG, scope, 1) + " + " + scope.key + ");\n");
        for (int count = g.dice.between(1, 3); count > 0; count--) {
            Type type = g.dice.oneOf(List.of(Type.INT, Type.INT, Type.LONG, Type.DOUBLE, Type.DOUBLE, Type.FLOAT, Type.BOOLEAN));
            String bounds = type.equals(Type.INT) ? g.dice.oneOf("", "16", "1000", "0x60000000", "-5, 6") : "";
            String draw = random + ".next" + type.title() + "(" + bounds + ")", name = g.name("v");
            text.append(type.name() + " " + name + " = " + draw + ";\n");
            if (type.isNumber() && scope.affords(Type.MAX_LENGTH) && g.dice.percent(40)) {
                text.append("for (int %1$s = %2$s; %1$s > 0; %1$s--) %3$s += %4$s;\n".formatted(g.name("j"), g.allocations.length(scope), name, draw));
            }
            scope.add(new Place(name, type).assignable(true).changing());
        }
        return text.toString();
    }
}
