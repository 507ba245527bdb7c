package generator;

import java.util.List;

/** Operators and library functions on primitives. Java fixes the result of each to the bit, but for which NaN it is. */
record Arithmetic(Generator g) {
    // $I, $L, $F, $D, $S and $C stand for operands by their initial, $T for one of the type asked for, and $W for its box.
    private static final List<String> INTEGRAL_FORMS = List.of("Math.abs($T)", "Math.min($T, $T)", "Math.max($T, $T)", "(~$T)",
            "(-$T)", "Math.floorMod($T, $T | 1)", "Math.floorDiv($T, $T | 1)", "$W.rotateLeft($T, $I)", "$W.rotateRight($T, $I)",
            "$W.reverse($T)", "$W.reverseBytes($T)", "$W.highestOneBit($T)", "$W.lowestOneBit($T)", "$W.divideUnsigned($T, $T | 1)",
            "$W.remainderUnsigned($T, $T | 1)");
    private static final List<String> INT_FORMS = List.of("Integer.bitCount($I)", "Long.bitCount($L)", "Integer.numberOfLeadingZeros($I)",
            "Long.numberOfLeadingZeros($L)", "Integer.numberOfTrailingZeros($I)", "Long.numberOfTrailingZeros($L)", "Long.signum($L)",
            "Integer.signum(Long.compare($L, $L))", "Integer.signum(Double.compare($D, $D))", "Integer.signum(Float.compare($F, $F))",
            "Integer.signum(Integer.compareUnsigned($I, $I))", "Math.round($F)", "Float.floatToIntBits($F)", "Math.getExponent($D)",
            "Math.addExact($S, $C)", "Math.multiplyExact($S, $S)", "Short.toUnsignedInt($S)", "($C - $S)");
    private static final List<String> LONG_FORMS = List.of("Math.round($D)", "Double.doubleToLongBits($D)", "Math.multiplyHigh($L, $L)",
            "Integer.toUnsignedLong($I)", "($L * $I)", "Math.multiplyFull($I, $I)");
    private static final List<String> FLOATING_FORMS = List.of("Math.abs($T)", "Math.min($T, $T)", "Math.max($T, $T)", "(-$T)",
            "Math.signum($T)", "Math.fma($T, $T, $T)", "($T * $T + $T)", "($T - $T * $T)", "($T % $T)", "Math.ulp($T)", "Math.nextUp($T)",
            "Math.copySign($T, (float) $I)", "($T * $I)", "($L + $T)");
    private static final List<String> FLOAT_FORMS = List.of("Float.intBitsToFloat($I)", "((float) Math.sqrt($F))");
    private static final List<String> DOUBLE_FORMS = List.of("Math.sqrt($D)", "Math.sqrt(Math.abs($D))", "Math.floor($D)", "Math.ceil($D)",
            "Math.rint($D)", "Double.longBitsToDouble($L)", "($F * $D)");
    private static final List<String> BOOLEAN_FORMS = List.of("(!$T)", "($T && $T)", "($T || $T)", "($T ^ $T)", "($T & $T)", "($T == $T)",
            "(($I & 3) == 0)", "($I % 3 != 1)", "Double.isNaN($D)", "Float.isFinite($F)");
    /** Their values are not fixed, but their ranges are. */
    private static final List<String> ALWAYS_TRUE = List.of("(Math.random() < 1)", "(ThreadLocalRandom.current().nextInt(3, 9) >= 3)",
            "(ThreadLocalRandom.current().nextDouble() >= 0)");

    String of(Type type, Scope scope, int depth) {
        if (type.equals(Type.BOOLEAN)) return truth(scope, depth);
        if (g.dice.percent(12)) {
            Type from = g.classes.number();
            return Expressions.convert(g.expressions.of(from, scope, depth), from, type);
        }
        if (type.isFloating()) return floating(type, scope, depth);
        if (type.equals(Type.INT) || type.equals(Type.LONG)) return integral(type, scope, depth);
        return type.cast(fill("($T " + g.dice.oneOf("+", "-", "*", "^", ">>", ">>>") + " $T)", type, scope, depth));
    }

    private String truth(Scope scope, int depth) {
        Type compared = g.classes.number();
        return g.dice.<String>menu()
                .add(10, () -> fill("($T " + g.dice.oneOf("<", "<=", ">", ">=", "<", ">", "==", "!=") + " $T)", compared, scope, depth))
                .add(10, () -> fill(g.dice.oneOf(BOOLEAN_FORMS), Type.BOOLEAN, scope, depth))
                .add(g.has(Feature.RANDOM), 1, () -> fill("(" + g.dice.oneOf(ALWAYS_TRUE) + " && $T)", Type.BOOLEAN, scope, depth))
                .pick();
    }

    private String integral(Type type, Scope scope, int depth) {
        String form = g.dice.<String>menu()
                .add(10, () -> "($T " + g.dice.oneOf("+", "+", "-", "*", "*", "^", "&", "|") + " $T)")
                .add(3, () -> "($T " + g.dice.oneOf("<<", ">>", ">>>") + " " + g.dice.oneOf("$I", "$L", "" + g.dice.between(0, 65)) + ")")
                .add(3, () -> "($T " + g.dice.oneOf("/", "%") + " " + g.dice.oneOf("($T | 1)", "-1", "2", "3", "-7", "16", "1000") + ")")
                .add(3, () -> g.dice.oneOf(INTEGRAL_FORMS))
                .add(2, () -> g.dice.oneOf(type.equals(Type.INT) ? INT_FORMS : LONG_FORMS))
                .pick();
        return fill(form, type, scope, depth);
    }

    private String floating(Type type, Scope scope, int depth) {
        String form = g.dice.<String>menu()
                .add(10, () -> "($T " + g.dice.oneOf("+", "+", "-", "*", "*", "/") + " $T)")
                .add(5, () -> g.dice.oneOf(FLOATING_FORMS))
                .add(2, () -> g.dice.oneOf(type.equals(Type.FLOAT) ? FLOAT_FORMS : DOUBLE_FORMS))
                .pick();
        return fill(form, type, scope, depth);
    }

    private String fill(String form, Type type, Scope scope, int depth) {
        String[] pieces = form.replace("$W", type.boxed().name()).split("\\$");
        StringBuilder text = new StringBuilder(pieces[0]);
        String previous = "";
        for (int i = 1; i < pieces.length; i++) {
            Type operand = switch (pieces[i].charAt(0)) {
                case 'I' -> Type.INT;
                case 'L' -> Type.LONG;
                case 'F' -> Type.FLOAT;
                case 'D' -> Type.DOUBLE;
                case 'S' -> Type.SHORT;
                case 'C' -> Type.CHAR;
                default -> type;
            };
            int itsDepth = g.dice.percent(70) ? depth : 0;
            String value = i == 1 && itsDepth == 0 ? g.expressions.variable(operand, scope) : g.expressions.of(operand, scope, itsDepth);
            // Too many of x - x and x < x would make most values constant.
            if (value.equals(previous) && g.dice.percent(85)) value = g.literals.of(operand);
            previous = value;
            text.append(value).append(pieces[i].substring(1));
        }
        return text.toString();
    }
}
