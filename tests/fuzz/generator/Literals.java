package generator;

import java.util.List;

/** Constants, many of them at the corners of their type. */
record Literals(Dice dice) {
    static final List<String> COLORS = List.of("RED", "GREEN", "BLUE", "GREY");
    /** Two of them share a hash code, and two need more than Latin-1. */
    static final List<String> STRINGS = List.of("\"a\"", "\"Aa\"", "\"BB\"", "\"GATTACA\"", "\"caf\\u00e9\"", "\"\\u20ac 12\"",
            "\"\\ud83d\\ude00!\"", "\"to be or\"");

    String of(Type type) {
        boolean corner = dice.percent(type.isFloating() ? 12 : 25);
        return switch (type.name()) {
            case "boolean" -> dice.oneOf("true", "false");
            case "byte" -> type.cast(corner ? dice.oneOf("127", "-128", "-1", "0") : small());
            case "short" -> type.cast(corner ? dice.oneOf("32767", "-32768", "-1", "255") : small());
            case "char" -> type.cast(corner ? dice.oneOf("0", "65535", "32768", "128") : "" + dice.between(32, 126));
            case "int" -> corner ? cornerInt() : dice.percent(20) ? "(" + (int) dice.bits() + ")" : small();
            case "long" -> corner ? cornerLong() : "(" + (dice.percent(40) ? dice.bits() : dice.between(-9, 70)) + "L)";
            case "float" -> corner ? cornerFloating(type, "f") : fraction("f");
            case "double" -> corner ? cornerFloating(type, "d") : fraction("");
            case "String" -> dice.oneOf(STRINGS);
            case "Color" -> "Color." + dice.oneOf(COLORS);
            default -> throw new IllegalArgumentException("no literal is a " + type.name());
        };
    }

    private String small() {
        return dice.percent(20) ? "(" + dice.between(-20, -1) + ")" : "" + dice.between(1, 40);
    }

    private String fraction(String suffix) {
        return "(" + (dice.percent(25) ? "-" : "") + dice.between(0, 9) + "." + dice.between(0, 999) + suffix + ")";
    }

    private String cornerInt() {
        return dice.oneOf("0", "1", "(-1)", "31", "32", "33", "63", "64", "255", "256", "65535", "65536", "46341", "16777217",
                "0x40000000", "Integer.MAX_VALUE", "Integer.MIN_VALUE", "(Integer.MIN_VALUE + 1)");
    }

    private String cornerLong() {
        return dice.oneOf("0L", "1L", "(-1L)", "64L", "0x7fffffffL", "0x80000000L", "0xffffffffL", "0x100000000L",
                "9007199254740993L", "0x4000004000000001L", "Long.MAX_VALUE", "Long.MIN_VALUE");
    }

    private String cornerFloating(Type type, String suffix) {
        if (dice.percent(40)) {
            return type.title() + "." + dice.oneOf("NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MAX_VALUE", "MIN_VALUE", "MIN_NORMAL");
        }
        return "(" + dice.oneOf("0.0", "-0.0", "1.0", "-1.0", "0.5", "-0.5", "2.5", "0.49999999999999994", "0.49999997", "0x1p23",
                "0x1p31", "-0x1p31", "0x1p52", "0x1p63", "-0x1p63", "1e-30") + suffix + ")";
    }
}
