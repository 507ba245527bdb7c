package java.util;

/** The site of each type of sort. */
final class JwarpSortSites {
    // Still 0 for a sort that the JDK makes while it links newSite.
    private static final long INTS = newSite('I'), LONGS = newSite('J'), FLOATS = newSite('F'), DOUBLES = newSite('D');

    private JwarpSortSites() {}

    static long of(char descriptor) {
        return descriptor == 'I' ? INTS : descriptor == 'J' ? LONGS : descriptor == 'F' ? FLOATS : DOUBLES;
    }

    private static native long newSite(char descriptor);
}
