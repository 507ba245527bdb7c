package java.util.stream;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.IntFunction;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Hidden;

/** AbstractPipeline calls this in place of evaluating a parallel stream. */
final class JwarpStreams {
    // The runtime's Turn.
    private static final int NONE = 0, WHOLE = 1, INTERRUPTIBLE = 3;
    // Longer pipelines share a site, or one that is built in a loop would make sites without end.
    private static final int MAX_STAGES = 32;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long DEPTH = offset(AbstractPipeline.class, "depth");
    private static final long PREVIOUS = offset(AbstractPipeline.class, "previousStage");
    private static final long FIRST_INT = offset(Streams.RangeIntSpliterator.class, "from");
    private static final long FIRST_LONG = offset(Streams.RangeLongSpliterator.class, "from");
    private static final boolean FITS_THIS_JDK = (DEPTH | PREVIOUS | FIRST_INT | FIRST_LONG) >= 0;
    private static final JwarpStreamShape SHAPES = new JwarpStreamShape(null);

    private JwarpStreams() {}

    private static long offset(Class<?> type, String field) {
        try {
            return UNSAFE.objectFieldOffset(type, field);
        } catch (InternalError missing) {
            return -1;
        }
    }

    @Hidden
    static <T> Object evaluateParallel(TerminalOp<T, ?> terminal, PipelineHelper<T> pipeline, Spliterator<?> source) {
        long site = admit(terminal, terminal.getOpFlags() == 0, pipeline, source);
        long call = site == 0 ? 0 : begin(site, terminal, pipeline, source);
        if (call == 0) return terminal.evaluateParallel(pipeline, source);
        try {
            boolean ofLongs = source instanceof Streams.RangeLongSpliterator;
            long count = source.estimateSize(), done = 0;
            for (int turn; (turn = next(call, done)) != NONE; ) {
                if (turn == WHOLE) {
                    terminal.evaluateParallel(pipeline, source);
                    done = count;
                } else {
                    done = new JwarpStreamTurn(terminal, pipeline, ofLongs, ranges(call), turn == INTERRUPTIBLE ? call : 0).run();
                }
            }
            return null;
        } finally {
            end(call);
        }
    }

    @Hidden
    static <T> Node<T> evaluateToNode(AbstractPipeline<?, T, ?> last, PipelineHelper<T> pipeline, Spliterator<?> source,
            boolean flatten, IntFunction<T[]> generator) {
        long site = admit(generator, false, pipeline, source);
        if (site != 0) decline(site);
        return last.evaluateToNode(pipeline, source, flatten, generator);
    }

    /** Asks no other source for its size: that could run the user's code. */
    private static long admit(Object terminal, boolean inOrder, PipelineHelper<?> pipeline, Spliterator<?> source) {
        boolean isRange = source instanceof Streams.RangeIntSpliterator || source instanceof Streams.RangeLongSpliterator;
        boolean isEmptyRange = source == Spliterators.emptyIntSpliterator() || source == Spliterators.emptyLongSpliterator();
        long count = isRange || isEmptyRange ? source.estimateSize() : 1;
        if (!FITS_THIS_JDK || count == 0) return 0;
        JwarpStreamShape shape = SHAPES.get(source.getClass());
        if (inOrder) shape = shape.get(void.class);
        Object stage = pipeline;
        for (int left = Math.min(UNSAFE.getInt(stage, DEPTH), MAX_STAGES); left > 0; left--) {
            shape = shape.with(stage);
            stage = UNSAFE.getReference(stage, PREVIOUS);
        }
        return shape.with(terminal).admit(count);
    }

    private static long begin(long site, TerminalOp<?, ?> terminal, PipelineHelper<?> pipeline, Spliterator<?> source) {
        if (UNSAFE.getInt(pipeline, DEPTH) == 0 && terminal.getOpFlags() == StreamOpFlag.NOT_ORDERED) {
            if (source instanceof Streams.RangeIntSpliterator && terminal instanceof ForEachOps.ForEachOp.OfInt each) {
                return begin(site, each.consumer, false, UNSAFE.getInt(source, FIRST_INT), source.estimateSize());
            }
            if (source instanceof Streams.RangeLongSpliterator && terminal instanceof ForEachOps.ForEachOp.OfLong each) {
                return begin(site, each.consumer, true, UNSAFE.getLong(source, FIRST_LONG), source.estimateSize());
            }
        }
        decline(site);
        return 0;
    }

    static native long newSite();

    private static native void decline(long site);

    private static native long begin(long site, Object action, boolean ofLongs, long first, long count);

    private static native int next(long call, long done);

    private static native long[] ranges(long call);

    static native boolean shouldStop(long call, long done);

    private static native void end(long call);
}
