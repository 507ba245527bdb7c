package java.util.stream;

import java.util.Spliterator;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.Hidden;

/**
 * Runs ranges of a stream's elements on the JVM, in a way that can stop: the pool's threads take short pieces
 * from the front, so what they have not taken is one range that the device can have.
 */
final class JwarpStreamTurn implements IntConsumer {
    private static final long PIECE_NANOS = 200_000, FIRST_CHECK_NANOS = 2_000_000, MAX_CHECK_NANOS = 20_000_000;

    private final TerminalOp<?, ?> terminal;
    private final PipelineHelper<?> pipeline;
    private final boolean ofLongs;
    private final int workers = AbstractTask.getLeafTarget();
    private final Thread caller = Thread.currentThread();
    // Used by the caller only, since other threads may outlive the call after an exception. 0 if it cannot stop.
    private final long call;
    private final long start = System.nanoTime();
    private long nextCheck = FIRST_CHECK_NANOS;

    // The first and last element of each range. This and the rest are under the monitor.
    private final long[] ends;
    private int range;
    private long done;
    private boolean stopped;

    JwarpStreamTurn(TerminalOp<?, ?> terminal, PipelineHelper<?> pipeline, boolean ofLongs, long[] ends, long call) {
        this.terminal = terminal;
        this.pipeline = pipeline;
        this.ofLongs = ofLongs;
        this.ends = ends;
        this.call = call;
    }

    /** Returns how many elements have run. */
    @Hidden
    long run() {
        Spliterator.OfInt each = new Streams.RangeIntSpliterator(0, Math.max(workers, 1), false);
        ForEachOps.makeInt(this, false)
                .evaluateParallel(new IntPipeline.Head<Integer>(each, StreamOpFlag.fromCharacteristics(each), true), each);
        return finish(0, false);
    }

    @Hidden
    @Override
    public void accept(int worker) {
        long[] piece = new long[2];
        boolean failed = true;
        try {
            for (long size = 1, before = System.nanoTime(); take(size, piece); ) {
                runPiece(piece[0], piece[1]);
                long now = System.nanoTime(), count = piece[1] - piece[0] + 1, total = finish(count, false);
                size = Math.max(1, Math.min(4 * count, (long) ((double) count * PIECE_NANOS / (now - before + 1))));
                before = now;
                if (call != 0 && Thread.currentThread() == caller && now - start >= nextCheck) {
                    finish(0, JwarpStreams.shouldStop(call, total));
                    nextCheck = now - start + Math.min(MAX_CHECK_NANOS, FIRST_CHECK_NANOS + (now - start) / 8);
                }
            }
            failed = false;
        } finally {
            finish(0, failed);
        }
    }

    @Hidden
    @SuppressWarnings("unchecked")
    private void runPiece(long first, long last) {
        Spliterator<?> elements = ofLongs ? new Streams.RangeLongSpliterator(first, last, true)
                : new Streams.RangeIntSpliterator((int) first, (int) last, true);
        ((TerminalOp<Object, ?>) terminal).evaluateSequential((PipelineHelper<Object>) pipeline, elements);
    }

    /** Pieces shrink towards the end, so that the threads finish together. */
    private synchronized boolean take(long size, long[] piece) {
        if (stopped || range == ends.length) return false;
        long first = ends[range], last = ends[range + 1];
        piece[0] = first;
        piece[1] = first + Math.min(size - 1, (last - first) / (workers + 1));
        if (piece[1] == last) range += 2;
        else ends[range] = piece[1] + 1;
        return true;
    }

    private synchronized long finish(long count, boolean stop) {
        stopped |= stop;
        return done += count;
    }
}
