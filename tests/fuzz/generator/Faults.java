package generator;

import java.util.List;

/** Code that throws for a few elements, and code that catches. */
record Faults(Generator g) {
    /** A condition that few elements meet. */
    String rare(Scope scope) {
        return "(" + distance(scope) + " == 0)";
    }

    /** Zero for a few elements. */
    private String distance(Scope scope) {
        return g.dice.percent(50) ? "(" + scope.key + " - " + g.dice.between(0, g.dice.percent(50) ? 20 : 300) + ")"
                : "(" + scope.key + " % " + g.dice.oneOf("97", "251", "1009") + " - " + g.dice.between(0, 60) + ")";
    }

    String expression(Type type, Scope scope) {
        String rare = rare(scope);
        String value = g.dice.<String>menu()
                .add(4, () -> "(" + g.expressions.of(g.dice.oneOf(List.of(Type.INT, Type.LONG)), scope, 0) + g.dice.oneOf(" / ", " % ") + distance(scope) + ")")
                .add(1, () -> "Math.floorMod(" + g.places.simpleInt(scope) + ", " + distance(scope) + ")")
                .add(1, () -> "Math." + g.dice.oneOf("addExact", "multiplyExact") + "(" + rare + " ? Integer.MAX_VALUE : 5, 2)")
                .add(1, () -> "Math.toIntExact(" + rare + " ? 1L << 31 : " + scope.key + ")")
                .add(4, () -> throughReference(rare, scope))
                .add(g.has(Feature.ALLOCATION), 2, () -> "(new int[" + rare + " ? -1 : 2]).length")
                .add(g.has(Feature.BOXES), 2, () -> "(int) (" + rare + " ? null : Integer.valueOf(" + scope.key + "))")
                .pick();
        return type.cast(value);
    }

    private String throughReference(String rare, Scope scope) {
        Place place = g.places.find(scope, candidate -> candidate.guardsOfValue().isEmpty()
                && (candidate.type.is(Type.Kind.ARRAY) || candidate.type.is(Type.Kind.CELL)));
        if (place == null) return null;
        boolean isCell = place.type.is(Type.Kind.CELL);
        if (isCell && g.dice.percent(50)) return "(" + rare + " ? (CellB) " + Type.CELL.cast(place.text) + " : " + place.text + ").id";
        return "(" + rare + " ? null : " + place.text + ")" + (isCell ? ".id" : ".length");
    }

    String statement(Scope scope) {
        return g.dice.<String>menu()
                .add(3, () -> "if " + rare(scope) + " throw new " + g.dice.oneOf("IllegalStateException", "IllegalArgumentException")
                        + "(" + g.dice.oneOf("", "\"bad\"", "\"bad \" + " + scope.key) + ");\n")
                .add(5, () -> "int " + g.name("unused") + " = " + expression(Type.INT, scope) + ";\n")
                .add(g.has(Feature.ALLOCATION), 1, () -> "if " + rare(scope) + " ((Object[]) new String[1])[0] = new int[1];\n")
                .pick();
    }

    String tryStatement(Scope scope) {
        Scope risky = scope.block();
        risky.mayThrow = true;
        String before = g.dice.percent(50) ? g.statements.block(risky, 0) : "";
        StringBuilder text = new StringBuilder("try {\n" + before + statement(risky) + g.statements.block(risky, g.dice.between(0, 2)) + "}");
        boolean catchesAll = !scope.mayThrow || g.dice.percent(50);
        if (!catchesAll || g.dice.percent(40)) {
            text.append(handler(g.dice.oneOf("ArithmeticException", "IndexOutOfBoundsException", "NullPointerException | IllegalStateException"), scope));
        }
        if (catchesAll) text.append(handler("RuntimeException", scope));
        if (g.dice.percent(25)) text.append(" finally ").append(g.statements.nested(scope.block()));
        return text + "\n";
    }

    private String handler(String types, Scope scope) {
        return " catch (" + types + " " + g.name("e") + ") " + g.statements.nested(scope.block());
    }
}
