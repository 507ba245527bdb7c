package java.util.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.function.IntFunction;
import jdk.internal.vm.annotation.Hidden;

/** toArray and toList. If each element has one value, the pieces store into one array; otherwise they are joined. */
final class JwarpStreamEndArray extends JwarpStreamEnd {
    private final IntFunction<Object[]> generator;
    private final boolean flatten;
    private final long firstElement;
    private Object array;

    private JwarpStreamEndArray(IntFunction<Object[]> generator, PipelineHelper<Object> pipeline, long firstElement, boolean flatten) {
        super(null, pipeline);
        this.generator = generator;
        this.firstElement = firstElement;
        this.flatten = flatten;
    }

    /** The size is negative if it is unknown. */
    static JwarpStreamEnd of(IntFunction<Object[]> generator, PipelineHelper<Object> pipeline, long size, long firstElement, boolean flatten) {
        JwarpStreamEndArray end = new JwarpStreamEndArray(generator, pipeline, firstElement, flatten);
        end.terminal = size < 0 ? COLLECT : EACH;
        if (size < 0) return end;
        int length = (int) size;
        char type = end.outputType;
        end.array = type == 'I' ? new int[length] : type == 'J' ? new long[length] : type == 'D' ? new double[length] : generator.apply(length);
        return type != 'L' || ((Object[]) end.array).length == length ? end : null;
    }

    private static Node<?> nodeOf(Object values) {
        return values instanceof int[] ints ? Nodes.node(ints) : values instanceof long[] longs ? Nodes.node(longs)
                : values instanceof double[] doubles ? Nodes.node(doubles) : Nodes.node((Object[]) values);
    }

    @Override
    Sink<Object> deviceSink() {
        return array == null ? super.deviceSink() : newSink(firstElement);
    }

    @Override
    Sink<Object> newSink(long first) {
        return array == null ? pipeline.makeNodeBuilder(-1, generator) : new JwarpStreamStore(array, firstElement, first);
    }

    @Override
    synchronized void addPiece(long first, Sink<Object> sink) {
        if (array == null) pieces.put(first, ((Node.Builder<?>) sink).build());
    }

    @Override
    void addOutputs(long first, Object[] outputs) {
        if (JwarpStreamLinks.areIn(outputs)) super.addOutputs(first, outputs);
        else for (int index = 0; index < outputs.length; index++) pieces.put(first + index, nodeOf(outputs[index]));
    }

    @Override
    boolean runsInTheJdksWay() {
        return array == null;
    }

    @Hidden
    @Override
    @SuppressWarnings("unchecked")
    Object runWhole(Spliterator<Object> source) {
        return ((AbstractPipeline<?, Object, ?>) pipeline).evaluateToNode(pipeline, source, flatten, generator);
    }

    @SuppressWarnings("unchecked")
    private static Node<Object> join(StreamShape shape, List<Object> nodes) {
        if (nodes.size() == 1) return (Node<Object>) nodes.get(0);
        int half = nodes.size() / 2;
        return Nodes.conc(shape, join(shape, nodes.subList(0, half)), join(shape, nodes.subList(half, nodes.size())));
    }

    /** References are always copied, into an array that the generator has made. */
    @Override
    Object finish() {
        if (array != null) return nodeOf(array);
        StreamShape shape = ((AbstractPipeline<?, ?, ?>) pipeline).getOutputShape();
        Node<Object> none = Nodes.emptyNode(shape), all = pieces.isEmpty() ? none : join(shape, new ArrayList<>(pieces.values()));
        if (outputType == 'L') return Nodes.flatten(Nodes.conc(shape, all, none), generator);
        if (!flatten) return all;
        Node<?> node = all;
        return outputType == 'I' ? Nodes.flattenInt((Node.OfInt) node)
                : outputType == 'J' ? Nodes.flattenLong((Node.OfLong) node) : Nodes.flattenDouble((Node.OfDouble) node);
    }
}
