package java.util.stream;

import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.Hidden;

/**
 * Runs ranges of a stream's elements on the JVM, in a way that can stop: the pool's threads take pieces from the
 * front of each range, so what they have not taken is as few ranges, which the device can have.
 */
final class JwarpStreamTurn implements IntConsumer {
    // Each piece costs much while this code is interpreted, but a search wastes what it does past its end.
    private static final long PIECE_NANOS = 16_000_000, SEARCHED_PIECE_NANOS = 2_000_000, GROWTH = 16, SEARCH_GROWTH = 4;
    private static final long FIRST_CHECK_NANOS = 2_000_000, MAX_CHECK_NANOS = 20_000_000;

    private final JwarpStreamCall call;
    private final int workers = Math.max(AbstractTask.getLeafTarget(), 1);
    private final boolean isInterruptible;
    private final long smallestPiece, lastPiece;
    private final long start = System.nanoTime();
    private long nextCheck = FIRST_CHECK_NANOS;

    // A worker starts with the size that the others have found.
    private volatile long latestSize = 1;
    private volatile boolean stopped;

    // The first and last element that is left of each range. This and the rest change under the monitor.
    private final long[] ends;
    private int range;
    private long untaken;
    private volatile long done;

    /** Even pieces are as few as the JDK's own would be. */
    JwarpStreamTurn(JwarpStreamCall call, long[] ends, boolean isInterruptible, boolean hasEvenPieces) {
        this.call = call;
        this.ends = ends;
        this.isInterruptible = isInterruptible;
        for (int at = 0; at < ends.length; at += 2) untaken += ends[at + 1] - ends[at] + 1;
        smallestPiece = hasEvenPieces ? (untaken - 1) / workers + 1 : 1;
        lastPiece = untaken / (2L * workers) + 1;
    }

    /** Returns how many elements have run. */
    @Hidden
    long run() {
        if (untaken > 0) JwarpStreamTask.run((int) Math.min(workers, untaken), this);
        return done;
    }

    /** Only worker 0 asks the runtime, since the others may outlive the call after an exception. */
    @Hidden
    @Override
    public void accept(int worker) {
        long[] piece = {0, -1};
        boolean failed = true;
        try {
            for (long size = latestSize; exchange(size, piece); ) {
                long nanos = call.runPiece(piece[0], piece[1]), count = piece[1] - piece[0] + 1;
                latestSize = size = nextSize(count, nanos);
                if (isInterruptible && worker == 0) askWhetherToStop(count);
            }
            failed = false;
        } finally {
            if (failed) stopped = true;
        }
    }

    private long nextSize(long count, long nanos) {
        long growth = call.isSearch() ? SEARCH_GROWTH : GROWTH, wanted = call.isSearch() ? SEARCHED_PIECE_NANOS : PIECE_NANOS;
        return Math.max(1, (long) (count * Math.min(growth, wanted / (nanos + 1.0))));
    }

    private void askWhetherToStop(long justDone) {
        long elapsed = System.nanoTime() - start;
        if (elapsed < nextCheck) return;
        if (call.shouldStop(done + justDone)) stopped = true;
        nextCheck = elapsed + Math.min(MAX_CHECK_NANOS, FIRST_CHECK_NANOS + elapsed / 8);
    }

    /**
     * Takes back a piece that has run, and gives the next. Pieces shrink towards the end, so that the threads finish
     * together. An interruptible turn's ranges advance together.
     */
    private synchronized boolean exchange(long size, long[] piece) {
        done += piece[1] - piece[0] + 1;
        if (stopped || untaken == 0) return false;
        while (ends[range] > ends[range + 1]) range = (range + 2) % ends.length;
        long first = ends[range], left = ends[range + 1] - first + 1;
        if (call.isSettledBefore(first)) return false;
        long count = Math.min(Math.max(Math.min(size, Math.max(untaken / (workers + 1), lastPiece)), smallestPiece), left);
        piece[0] = first;
        piece[1] = first + count - 1;
        untaken -= count;
        // The element after the last may not exist.
        ends[range] = count < left ? first + count : 1;
        if (count == left) ends[range + 1] = 0;
        if (isInterruptible) range = (range + 2) % ends.length;
        return true;
    }
}
