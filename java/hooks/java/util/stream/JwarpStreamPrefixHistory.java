package java.util.stream;

/** Chooses between the JDK's prefix and the one in chunks, which is a little slower unless it moves to the device. */
final class JwarpStreamPrefixHistory {
    // On one core, for each element. A quicker operator cannot pay for the copies.
    private static final long HEAVY_NANOS = 40, HEAVY_CALL_NANOS = 10_000_000;
    private static final int LONGEST_PAUSE = 32;

    private double nanosPerElement;
    // The first timing includes the JIT's warm-up, so it takes two.
    private int heavyTimings, pause = 1, callsToWait;

    synchronized boolean triesChunks() {
        return heavyTimings >= 2 && callsToWait == 0;
    }

    /** Returns whether the operator may be heavy enough. */
    synchronized boolean record(boolean inChunks, long nanos, int count) {
        if (inChunks) {
            boolean gained = nanos < 0.9 * nanosPerElement * count;
            pause = gained ? 1 : Math.min(2 * pause, LONGEST_PAUSE);
            callsToWait = gained ? 0 : pause;
            return true;
        }
        nanosPerElement = (double) nanos / count;
        boolean isHeavy = nanos > HEAVY_CALL_NANOS && nanosPerElement * (AbstractTask.getLeafTarget() / 4 + 1) > HEAVY_NANOS;
        heavyTimings = isHeavy ? Math.min(heavyTimings + 1, 2) : 0;
        callsToWait = Math.max(callsToWait - 1, 0);
        return isHeavy;
    }
}
