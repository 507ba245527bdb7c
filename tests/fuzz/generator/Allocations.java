package generator;

import java.util.stream.Collectors;

/** Expressions that make a new object inside an element. */
record Allocations(Generator g) {
    String of(Type type, Scope scope, int depth) {
        return switch (type.kind()) {
            case BOX -> type.name() + ".valueOf(" + g.expressions.of(type.element(), scope, depth) + ")";
            case ENUM -> g.dice.percent(50) ? g.literals.of(type) : "Color.values()[" + g.places.simpleInt(scope) + " & 3]";
            case RECORD, NODE -> "new " + type.name() + "(" + arguments(type, scope, depth) + ")";
            case SHAPE -> type.cast(g.expressions.of(g.dice.oneOf(g.classes.records), scope, depth));
            case CELL -> type.cast("new " + g.dice.oneOf(Classes.CELL_CLASSES) + "(" + scope.key + ", " + arguments(type, scope, depth) + ")");
            case LIST -> g.dice.oneOf("List.<%s>of(%s)", "Arrays.<%s>asList(%s)").formatted(type.element().name(), items(type, scope, depth));
            case ARRAY -> "(" + array(type, scope, depth) + ")";
            default -> g.literals.of(type);
        };
    }

    /** From 1 to the longest. */
    String length(Scope scope) {
        return g.dice.percent(50) ? "" + g.dice.between(1, Type.MAX_LENGTH) : "1 + (" + g.places.simpleInt(scope) + " & " + g.dice.oneOf("1", "3", "7") + ")";
    }

    private String arguments(Type type, Scope scope, int depth) {
        return g.classes.fields(type).stream().map(field -> {
            if (!field.nullable()) return g.expressions.of(field.type().writable(field.owned() && type.writable()), scope, depth);
            Place link = g.dice.percent(25) ? null : g.places.find(scope, place -> field.type().accepts(place.type) && place.guards.isEmpty());
            return link == null ? "null" : link.text;
        }).collect(Collectors.joining(", "));
    }

    private String items(Type type, Scope scope, int depth) {
        return Generator.commas(g.dice.between(1, type.element().isPrimitive() ? 4 : 2), () -> g.expressions.of(type.item(), scope, depth));
    }

    private String array(Type type, Scope scope, int depth) {
        Type item = type.element();
        boolean isGrid = item.is(Type.Kind.ARRAY) && item.element().isPrimitive();
        // A copy shares its items with the original.
        Type original = type.writable(type.writable() && item.isMutable());
        return g.dice.<String>menu()
                .add(3, () -> "new " + type.name() + " {" + items(type, scope, depth) + "}")
                .add(item.isPrimitive() || g.classes.mayBeMissing(item), 5, () -> type.create(length(scope)))
                .add(isGrid, 5, () -> "new " + item.element().name() + "[" + length(scope) + "][" + length(scope) + "]")
                .add(depth > 0, 3, () -> g.expressions.of(original, scope, 0) + ".clone()")
                .add(depth > 0 && item.isPrimitive(), 2, () -> "Arrays.copyOf(" + g.expressions.of(original, scope, 0) + ", " + length(scope) + ")")
                .add(depth > 0 && item.isPrimitive(), 1, () -> "Arrays.copyOfRange(" + g.expressions.of(original, scope, 0) + ", 1, 1 + " + length(scope) + ")")
                .pick();
    }
}
