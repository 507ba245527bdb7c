package java.util.stream;

import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.Hidden;

/**
 * Runs ranges of a stream's elements on the JVM, in a way that can stop: the pool's threads take pieces from the
 * front, so what they have not taken is one range that the device can have.
 */
final class JwarpStreamTurn implements IntConsumer {
    // Shorter pieces would keep the JIT compiler busy with the code around them.
    private static final long PIECE_NANOS = 2_000_000, FIRST_CHECK_NANOS = 2_000_000, MAX_CHECK_NANOS = 20_000_000;

    private final JwarpStreamCall call;
    private final int workers = Math.max(AbstractTask.getLeafTarget(), 1);
    private final boolean isInterruptible;
    private final long smallestPiece, lastPiece;
    private final long start = System.nanoTime();
    private long nextCheck = FIRST_CHECK_NANOS;

    // The first and last element of each range. This and the rest are under the monitor.
    private final long[] ends;
    private int range;
    private long done;
    private boolean stopped;

    /** Even pieces are as few as the JDK's own would be. */
    JwarpStreamTurn(JwarpStreamCall call, long[] ends, boolean isInterruptible, boolean hasEvenPieces) {
        this.call = call;
        this.ends = ends;
        this.isInterruptible = isInterruptible;
        smallestPiece = hasEvenPieces && ends.length == 2 ? (ends[1] - ends[0]) / workers + 1 : 1;
        lastPiece = ends.length == 2 ? (ends[1] - ends[0]) / (4L * workers) : 0;
    }

    /** Returns how many elements have run. */
    @Hidden
    long run() {
        long count = 0;
        for (int at = 0; at < ends.length; at += 2) count += ends[at + 1] - ends[at] + 1;
        if (count > 0) JwarpStreamTask.run((int) Math.min(workers, count), this);
        return finish(0, false);
    }

    /** Only worker 0 asks the runtime, since the others may outlive the call after an exception. */
    @Hidden
    @Override
    public void accept(int worker) {
        long[] piece = new long[2];
        boolean failed = true;
        try {
            for (long size = 1, before = System.nanoTime(); take(size, piece); ) {
                call.runPiece(piece[0], piece[1]);
                long now = System.nanoTime(), count = piece[1] - piece[0] + 1, total = finish(count, false);
                long pause = Math.min(MAX_CHECK_NANOS, FIRST_CHECK_NANOS + (now - start) / 8);
                size = Math.max(1, Math.min(4 * Math.min(count, Long.MAX_VALUE / 4), (long) ((double) count * PIECE_NANOS / (now - before + 1))));
                before = now;
                if (isInterruptible && worker == 0 && now - start >= nextCheck) {
                    finish(0, call.shouldStop(total));
                    nextCheck = now - start + pause;
                }
            }
            failed = false;
        } finally {
            finish(0, failed);
        }
    }

    /** Pieces shrink towards the end, so that the threads finish together. */
    private synchronized boolean take(long size, long[] piece) {
        if (stopped || range == ends.length || call.isSettledBefore(ends[range])) return false;
        long first = ends[range], left = ends[range + 1] - first;
        piece[0] = first;
        piece[1] = first + Math.min(Math.max(Math.min(size - 1, Math.max(left / (workers + 1), lastPiece)), smallestPiece - 1), left);
        if (piece[1] == ends[range + 1]) range += 2;
        else ends[range] = piece[1] + 1;
        return true;
    }

    private synchronized long finish(long count, boolean stop) {
        stopped |= stop;
        return done += count;
    }
}
