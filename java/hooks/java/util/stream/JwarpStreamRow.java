package java.util.stream;

/** A value, with what {@link JwarpStreamKeys} have made of it. */
final class JwarpStreamRow {
    Object value, first, second;
    boolean passes;
    long word;
}
