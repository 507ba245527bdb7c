package java.util.stream;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Spliterator;
import java.util.TreeMap;
import jdk.internal.vm.annotation.Hidden;

/**
 * A terminal operation, taken apart so that the JVM and the device can each do pieces of it. This class is
 * forEach, whose pieces leave nothing behind.
 */
class JwarpStreamEnd {
    // The compiler's Terminal.
    static final int EACH = 0, COLLECT = 1, FIND = 2, COUNT = 3, SUM = 4, STATISTICS = 5, REDUCE = 6;
    private static final int SMALLEST_SHARE = 4096;

    final TerminalOp<Object, ?> operation;
    final PipelineHelper<Object> pipeline;
    /** By their first element. Under the monitor until the end. */
    final TreeMap<Long, Object> pieces = new TreeMap<>();

    // For the plan:
    int terminal;
    char outputType;
    Object function;
    boolean commutes, hasIdentity;
    long identity;

    JwarpStreamEnd(TerminalOp<Object, ?> operation, PipelineHelper<Object> pipeline) {
        this.operation = operation;
        this.pipeline = pipeline;
        StreamShape shape = ((AbstractPipeline<?, ?, ?>) pipeline).getOutputShape();
        outputType = shape == StreamShape.INT_VALUE ? 'I' : shape == StreamShape.LONG_VALUE ? 'J' : shape == StreamShape.DOUBLE_VALUE ? 'D' : 'L';
    }

    /** Null for one that cannot be done in pieces. */
    static JwarpStreamEnd of(TerminalOp<Object, ?> operation, PipelineHelper<Object> pipeline) {
        String name = operation.getClass().getName();
        if (name.startsWith("java.util.stream.ReduceOps$")) return new JwarpStreamEndReduce(operation, pipeline);
        if (name.endsWith("Ops$FindOp") || name.endsWith("Ops$MatchOp")) return new JwarpStreamEndFind(operation, pipeline);
        if (!(operation instanceof ForEachOps.ForEachOp) || operation.getOpFlags() != StreamOpFlag.NOT_ORDERED) return null;
        Object consumer = JwarpStreamFields.get(operation, "consumer");
        JwarpStreamEnd end = JwarpStreamEndConcurrent.of(operation, pipeline, consumer);
        if (end != null) return end;
        end = new JwarpStreamEnd(operation, pipeline);
        end.function = consumer;
        return end;
    }

    static JwarpStreamOutlet outletOf(Sink<Object> deviceSink) {
        return deviceSink instanceof JwarpStreamMatch match ? match.outlet : (JwarpStreamOutlet) deviceSink;
    }

    @SuppressWarnings("unchecked")
    static Spliterator<Object> over(Object array, int from, int to) {
        Spliterator<?> values = array instanceof int[] ints ? Arrays.spliterator(ints, from, to)
                : array instanceof long[] longs ? Arrays.spliterator(longs, from, to)
                : array instanceof double[] doubles ? Arrays.spliterator(doubles, from, to) : Arrays.spliterator((Object[]) array, from, to);
        return (Spliterator<Object>) values;
    }

    /** The end of the chain that a kernel is compiled from. */
    Sink<Object> deviceSink() {
        return new JwarpStreamOutlet();
    }

    /** For a piece that starts at this element. */
    @SuppressWarnings("unchecked")
    Sink<Object> newSink(long first) {
        return (Sink<Object>) operation;
    }

    /** What passes the device's outputs on to a piece's sink, which has begun. */
    Sink<Object> takerOfOutputs(Sink<Object> sink) {
        return sink;
    }

    void addPiece(long first, Sink<Object> sink) {}

    /** Whether the device needs the outputs of elements that exited, to put them in order among its own. */
    boolean needsOutputs() {
        return terminal != EACH;
    }

    /** An element that exited has had an output. */
    void noteOutputAt(long element) {}

    boolean wantsEvenPieces(boolean isInterruptible) {
        return !isInterruptible;
    }

    /** Whether the elements from this one on make no difference. */
    boolean isSettledBefore(long element) {
        return false;
    }

    boolean runsInTheJdksWay() {
        return true;
    }

    @Hidden
    Object runWhole(Spliterator<Object> source) {
        return operation.evaluateParallel(pipeline, source);
    }

    /** Runs the terminal on the outputs of the elements from `first` on: arrays, of which all but the last are equally long. */
    @Hidden
    void addOutputs(long first, Object[] outputs) {
        int count = (outputs.length - 1) * Array.getLength(outputs[0]) + Array.getLength(outputs[outputs.length - 1]);
        // What a consumer does may be slow, and a chain of links long, so these are always shared out.
        boolean maySeemFew = terminal == EACH || JwarpStreamLinks.areIn(outputs);
        int shares = Math.max(1, Math.min(AbstractTask.getLeafTarget(), maySeemFew ? count : count / SMALLEST_SHARE));
        JwarpStreamTask.run(shares, new JwarpStreamShare(this, first, outputs, count, shares));
    }

    void addTotal(long first, long[] total) {
        throw new InternalError();
    }

    Object finish() {
        return null;
    }
}
