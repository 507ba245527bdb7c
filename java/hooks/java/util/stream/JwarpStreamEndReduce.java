package java.util.stream;

import java.util.DoubleSummaryStatistics;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import jdk.internal.vm.annotation.Hidden;

/**
 * reduce, collect and all that the JDK builds on them. A piece is one of the JDK's own sinks. The device folds
 * primitives itself where it can, and otherwise hands over the values.
 */
final class JwarpStreamEndReduce extends JwarpStreamEnd implements IntConsumer {
    // The runtime's jw_total.
    private static final int TERMS = 0, VALUE = 1, ERROR = 2, LEAST = 3, MOST = 4;

    private Object[] sinks;
    private int distance;

    JwarpStreamEndReduce(TerminalOp<Object, ?> operation, PipelineHelper<Object> pipeline) {
        super(operation, pipeline);
        terminal = counts(operation.getClass()) ? COUNT : COLLECT;
        commutes = true;
        if (outputType == 'L' && has(operation, "val$collector")) function = JwarpStreamRecall.keysOf(accumulator(), false);
        if (outputType == 'L' || terminal == COUNT) return;
        if (has(operation, "val$operator")) {
            terminal = REDUCE;
            function = JwarpStreamFields.get(operation, "val$operator");
            commutes = isPipelines(function);
            hasIdentity = has(operation, "val$identity");
            if (hasIdentity) identity = JwarpStreamFields.getWord(operation, "val$identity");
        } else if (JwarpStreamFields.get(operation, "val$supplier") instanceof Supplier<?> supplier && isPipelines(supplier)) {
            terminal = supplier.get().getClass().isArray() ? SUM : STATISTICS;
        }
    }

    private Object accumulator() {
        return JwarpStreamFields.get(operation, "val$accumulator");
    }

    private static boolean has(Object holder, String field) {
        return JwarpStreamFields.find(holder.getClass(), field) != null;
    }

    /** Whether sum, min, max, average or summaryStatistics has made the lambda. */
    private static boolean isPipelines(Object lambda) {
        String name = lambda.getClass().getName();
        return name.startsWith("java.util.stream.") && name.contains("Pipeline$$Lambda");
    }

    /** The one reduction that captures nothing. */
    static boolean counts(Class<?> operation) {
        return operation.getName().startsWith("java.util.stream.ReduceOps$") && JwarpStreamFields.of(operation).length == 1;
    }

    @Override
    Sink<Object> newSink(long first) {
        return makeSink(operation);
    }

    @Override
    Sink<Object> takerOfOutputs(Sink<Object> sink) {
        if (!(function instanceof JwarpStreamKeys)) return sink;
        return new JwarpStreamRows(sink, ((TerminalSink<?, ?>) sink).get(), new JwarpStreamRecall(accumulator(), false));
    }

    private TerminalSink<Object, ?> emptySink() {
        TerminalSink<Object, ?> sink = makeSink(operation);
        sink.begin(-1);
        return sink;
    }

    @Override
    synchronized void addPiece(long first, Sink<Object> sink) {
        pieces.put(first, sink);
    }

    /** A collector's container may be slow to make and to merge. */
    @Override
    boolean wantsEvenPieces(boolean isInterruptible) {
        return !isInterruptible || terminal == COLLECT;
    }

    @Override
    void addTotal(long first, long[] total) {
        if (total[TERMS] == 0) return;
        TerminalSink<Object, ?> sink = emptySink();
        if (terminal == COUNT) {
            JwarpStreamFields.setWord(sink, "count", total[TERMS]);
        } else if (terminal != REDUCE) {
            fill(sink.get(), total);
        } else if (outputType == 'D') {
            sink.accept(Double.longBitsToDouble(total[VALUE]));
        } else if (outputType == 'J') {
            sink.accept(total[VALUE]);
        } else {
            sink.accept((int) total[VALUE]);
        }
        addPiece(first, sink);
    }

    /** The JDK subtracts its compensation, and falls back on a simple sum if that gives a NaN. */
    private static void fill(Object state, long[] total) {
        double sum = Double.longBitsToDouble(total[VALUE]), error = Double.longBitsToDouble(total[ERROR]);
        double compensation = Double.isFinite(error) ? 0 - error : 0;
        if (state instanceof long[] average) {
            average[0] = total[TERMS];
            average[1] = total[VALUE];
        } else if (state instanceof double[] sums) {
            sums[2] = total[TERMS];
            sums[0] = sums[sums.length - 1] = sum;
            sums[1] = compensation;
        } else {
            JwarpStreamFields.setWord(state, "count", total[TERMS]);
            JwarpStreamFields.setWord(state, "sum", total[VALUE]);
            JwarpStreamFields.setWord(state, "min", total[LEAST]);
            JwarpStreamFields.setWord(state, "max", total[MOST]);
            if (!(state instanceof DoubleSummaryStatistics)) return;
            JwarpStreamFields.setWord(state, "simpleSum", total[VALUE]);
            JwarpStreamFields.setWord(state, "sumCompensation", Double.doubleToRawLongBits(compensation));
        }
    }

    /** Merges one pair of pieces, in one level of a tree. */
    @Hidden
    @Override
    public void accept(int pair) {
        combine(sinks[2 * pair * distance], sinks[(2 * pair + 1) * distance]);
    }

    @Hidden
    @Override
    Object finish() {
        if (pieces.isEmpty()) return emptySink().get();
        sinks = pieces.values().toArray();
        for (distance = 1; distance < sinks.length; distance *= 2) {
            int pairs = (sinks.length - 1 + distance) / (2 * distance);
            if (terminal == COLLECT) JwarpStreamTask.run(pairs, this);
            for (int pair = 0; terminal != COLLECT && pair < pairs; pair++) accept(pair);
        }
        return ((TerminalSink<?, ?>) sinks[0]).get();
    }

    // The JDK declares these two in private classes, which JNI can name and Java cannot.

    private static native TerminalSink<Object, ?> makeSink(Object operation);

    private static native void combine(Object sink, Object later);
}
