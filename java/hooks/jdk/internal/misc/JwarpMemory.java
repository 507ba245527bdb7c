package jdk.internal.misc;

/** Lets jwarp's stubs read a site's gate, because a JNI call for it would cost too much. */
public final class JwarpMemory {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    // Threads that count calls contend, so they do it only for a report.
    private static final boolean COUNTS = countsEveryCall();
    // The fields of a site's Gate.
    private static final long SMALLEST = 0, UNSEEN_CALLS = 8, SAMPLING_MASK = 16;

    private JwarpMemory() {}

    /** Whether a call is too small for the site, or the site is closed. If so, the call is counted. */
    public static boolean turnsAway(long site, long count) {
        if (site == 0) return true;
        if (count >= UNSAFE.getLongOpaque(null, site + SMALLEST)) return false;
        if (COUNTS) UNSAFE.getAndAddLong(null, site + UNSEEN_CALLS, 1);
        return true;
    }

    /** Whether this call is one of those that are looked at even if they are small: they may have become heavy. */
    public static boolean samples(long site, int number) {
        return site != 0 && (number & UNSAFE.getLongOpaque(null, site + SAMPLING_MASK)) == 0;
    }

    private static native boolean countsEveryCall();
}
