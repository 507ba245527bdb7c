package java.util;

import jdk.internal.misc.JwarpMemory;
import jdk.internal.vm.annotation.Hidden;

/**
 * DualPivotQuicksort.sort starts with {@code low = offer(a, parallelism, low, high)}, so an answer of
 * {@code high} leaves it nothing to do.
 */
final class JwarpSorts {
    // The runtime's SortOutcome.
    private static final int DONE = 0, ON_JVM = 1;

    private JwarpSorts() {}

    static int offer(int[] keys, int parallelism, int low, int high) {
        return offer('I', keys, parallelism, low, high);
    }

    static int offer(long[] keys, int parallelism, int low, int high) {
        return offer('J', keys, parallelism, low, high);
    }

    static int offer(float[] keys, int parallelism, int low, int high) {
        return offer('F', keys, parallelism, low, high);
    }

    static int offer(double[] keys, int parallelism, int low, int high) {
        return offer('D', keys, parallelism, low, high);
    }

    /** A negative {@code low} is the complement of the real one, and marks the call that is being timed. */
    private static int offer(char type, Object keys, int parallelism, int low, int high) {
        if (low < 0) return ~low;
        long site;
        try {
            site = JwarpSortSites.of(type);
            if (low == high || JwarpMemory.turnsAway(site, high - low)) return low;
        } catch (NoClassDefFoundError broken) {
            return low; // The first sort of all had no stack left to initialise those classes.
        }
        return consult(site, keys, parallelism, low, high);
    }

    @Hidden
    private static int consult(long site, Object keys, int parallelism, int low, int high) {
        int outcome = sortOnDevice(site, keys, low, high - low, parallelism > 1);
        if (outcome == DONE) return high;
        if (outcome == ON_JVM) return low;
        long start = System.nanoTime();
        if (keys instanceof int[] ints) DualPivotQuicksort.sort(ints, parallelism, ~low, high);
        else if (keys instanceof long[] longs) DualPivotQuicksort.sort(longs, parallelism, ~low, high);
        else if (keys instanceof float[] floats) DualPivotQuicksort.sort(floats, parallelism, ~low, high);
        else DualPivotQuicksort.sort((double[]) keys, parallelism, ~low, high);
        measured(site, high - low, parallelism > 1, System.nanoTime() - start);
        return high;
    }

    private static native int sortOnDevice(long site, Object keys, int first, int count, boolean parallel);

    private static native void measured(long site, int count, boolean parallel, long nanos);
}
