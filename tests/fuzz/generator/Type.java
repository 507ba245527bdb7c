package generator;

import java.util.List;

/**
 * A Java type, with the permission that keeps programs free of races: what is writable belongs to one element of the
 * stream, with all that it holds. Anything else is either that element's too, or written by none.
 */
record Type(Kind kind, String name, Type element, boolean writable) {
    enum Kind { VOID, PRIMITIVE, BOX, STRING, ENUM, RECORD, SHAPE, NODE, CELL, ARRAY, LIST }

    /** No array or list is longer, unless its place says that it is large. None is empty, unless it may be null. */
    static final int MAX_LENGTH = 8;

    static final Type VOID = named(Kind.VOID, "void"), BOOLEAN = primitive("boolean"), BYTE = primitive("byte"),
            SHORT = primitive("short"), CHAR = primitive("char"), INT = primitive("int"), LONG = primitive("long"),
            FLOAT = primitive("float"), DOUBLE = primitive("double"), STRING = named(Kind.STRING, "String"),
            ENUM = named(Kind.ENUM, "Color"), SHAPE = named(Kind.SHAPE, "Shape"), NODE = named(Kind.NODE, "Node"),
            CELL = named(Kind.CELL, "Cell");
    /** The common ones are repeated. */
    static final List<Type> NUMBERS = List.of(INT, INT, INT, INT, LONG, LONG, DOUBLE, DOUBLE, FLOAT, FLOAT, BYTE, SHORT, CHAR);
    static final List<Type> STREAMED = List.of(INT, LONG, DOUBLE);

    static Type named(Kind kind, String name) {
        return new Type(kind, name, null, false);
    }

    private static Type primitive(String name) {
        return named(Kind.PRIMITIVE, name);
    }

    Type array() {
        return new Type(Kind.ARRAY, name + "[]", writable(false), false);
    }

    Type list() {
        return new Type(Kind.LIST, "List<" + name + ">", writable(false), false);
    }

    Type boxed() {
        if (!isPrimitive()) return this;
        return new Type(Kind.BOX, equals(INT) ? "Integer" : equals(CHAR) ? "Character" : title(), this, false);
    }

    Type writable(boolean permitted) {
        return new Type(kind, name, element, permitted && isMutable());
    }

    /** What an array or a list holds, with its permission. */
    Type item() {
        return element.writable(writable);
    }

    boolean accepts(Type actual) {
        return name.equals(actual.name) && (!writable || actual.writable);
    }

    boolean is(Kind other) {
        return kind == other;
    }

    boolean isMutable() {
        return is(Kind.ARRAY) || is(Kind.CELL) || is(Kind.LIST) && element.isMutable();
    }

    boolean isPrimitive() {
        return is(Kind.PRIMITIVE);
    }

    boolean isNumber() {
        return isPrimitive() && !equals(BOOLEAN);
    }

    boolean isFloating() {
        return equals(FLOAT) || equals(DOUBLE);
    }

    boolean isIntegral() {
        return isNumber() && !isFloating();
    }

    /** Java leaves open whether equal boxes or strings are one object. */
    boolean hasIdentity() {
        return !isPrimitive() && !is(Kind.BOX) && !is(Kind.STRING) && !is(Kind.LIST);
    }

    /** As in IntStream and nextInt. */
    String title() {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    String cast(String expression) {
        return "((" + name + ") " + expression + ")";
    }

    /** An array creation of this type. */
    String create(String length) {
        int brackets = name.indexOf('[') + 1;
        return "new " + name.substring(0, brackets) + length + name.substring(brackets);
    }
}
