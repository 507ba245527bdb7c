package generator;

/** Associative operators, of which several do not commute. */
record Reductions(Generator g) {
    /** The identity is null if there is none. */
    record Operator(String lambda, String identity) {}

    Operator operator(Type type) {
        String box = type.boxed().name();
        boolean isIntegral = type.isIntegral(), isLong = type.equals(Type.LONG);
        return g.dice.<Operator>menu()
                .add(1, () -> of(g.dice.oneOf("$a", "$b"), null))
                .add(isIntegral, 2, () -> new Operator(box + "::sum", "0"))
                .add(isIntegral, 2, () -> of(g.dice.oneOf("$a + $b", "$a ^ $b", "$a | $b", "$a + $b + $a * $b", "$b != 0 ? $b : $a", "$a != 0 ? $a : $b"), "0"))
                .add(isIntegral, 1, () -> of("$a * $b", "1"))
                .add(isIntegral, 1, () -> of("$a & $b", "-1"))
                // These compose affine maps, with the factor in the upper half.
                .add(isIntegral && !isLong, 3, () -> of("(($a >> 16 | 1) * ($b >> 16 | 1)) << 16 | ($a * ($b >> 16 | 1) + $b) & 0xffff", null))
                .add(isLong, 3, () -> of("(($a >> 32 | 1) * ($b >> 32 | 1)) << 32 | ($a * ($b >> 32 | 1) + $b) & 0xffffffffL", null))
                .add(type.isPrimitive(), 1, () -> new Operator("Math::max", box + (isIntegral ? ".MIN_VALUE" : ".NEGATIVE_INFINITY")))
                .add(type.isPrimitive(), 1, () -> of("Math.min($a, $b)", box + (isIntegral ? ".MAX_VALUE" : ".POSITIVE_INFINITY")))
                .add(2, () -> best(type))
                .pick();
    }

    /** The first or the last of those with the least key. */
    private Operator best(Type type) {
        String key = "(" + Pipeline.key("$x", type, g) + " & 15)";
        return of(key.replace("$x", "$b") + g.dice.oneOf(" < ", " <= ") + key.replace("$x", "$a") + " ? $b : $a", null);
    }

    private Operator of(String body, String identity) {
        return new Operator(("($a, $b) -> " + body).replace("$a", g.name("a")).replace("$b", g.name("b")), identity);
    }
}
