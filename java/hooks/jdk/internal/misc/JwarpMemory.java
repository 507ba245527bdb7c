package jdk.internal.misc;

/** What jwarp's stubs do with native memory, because a JNI call for it would cost too much. */
public final class JwarpMemory {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    // Threads that count calls contend, so they do it only for a report.
    private static final boolean COUNTS = countsEveryCall();
    // The fields of a site's Gate.
    private static final long SMALLEST = 0, UNSEEN_CALLS = 8;

    private JwarpMemory() {}

    /** Whether a call is too small for the site, or the site is closed. If so, the call is counted. */
    public static boolean turnsAway(long site, long count) {
        if (site == 0) return true;
        if (count >= UNSAFE.getLongOpaque(null, site + SMALLEST)) return false;
        if (COUNTS) UNSAFE.getAndAddLong(null, site + UNSEEN_CALLS, 1);
        return true;
    }

    /** Copies the elements whose bit is set, and touches no other: they may be another thread's. */
    static void writeMarked(Object array, int first, int count, long from, long marks) throws ReflectiveOperationException {
        int size = UNSAFE.arrayIndexScale(array.getClass());
        long base = baseOffset(array.getClass()) + (long) first * size;
        for (long start = 0; start < count; start += Long.SIZE) {
            for (long word = UNSAFE.getLong(marks + start / Byte.SIZE); word != 0; word &= word - 1) {
                long element = start + Long.numberOfTrailingZeros(word), at = element * size;
                if (element >= count) return;
                if (size == Byte.BYTES) UNSAFE.putByte(array, base + at, UNSAFE.getByte(from + at));
                else if (size == Short.BYTES) UNSAFE.putShort(array, base + at, UNSAFE.getShort(from + at));
                else if (size == Integer.BYTES) UNSAFE.putInt(array, base + at, UNSAFE.getInt(from + at));
                else UNSAFE.putLong(array, base + at, UNSAFE.getLong(from + at));
            }
        }
    }

    /** The method returns an int in some JDKs and a long in others, so no plain call links in all. */
    private static long baseOffset(Class<?> arrayClass) throws ReflectiveOperationException {
        return ((Number) Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(UNSAFE, arrayClass)).longValue();
    }

    private static native boolean countsEveryCall();
}
