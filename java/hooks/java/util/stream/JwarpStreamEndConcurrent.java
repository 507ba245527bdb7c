package java.util.stream;

import java.lang.reflect.Field;
import java.util.function.BiConsumer;

/** A concurrent collector, which the JDK runs as a forEach that adds to one container. */
final class JwarpStreamEndConcurrent extends JwarpStreamEnd {
    private final Object accumulator, container;

    private JwarpStreamEndConcurrent(TerminalOp<Object, ?> operation, PipelineHelper<Object> pipeline, Object accumulator, Object container) {
        super(operation, pipeline);
        this.accumulator = accumulator;
        this.container = container;
        terminal = COLLECT;
        function = JwarpStreamRecall.keysOf(accumulator, true);
    }

    /** Null unless the consumer is that of such a collector, and there are functions in it. */
    static JwarpStreamEnd of(TerminalOp<Object, ?> operation, PipelineHelper<Object> pipeline, Object consumer) {
        if (!consumer.getClass().getName().startsWith("java.util.stream.ReferencePipeline$$Lambda")) return null;
        Field[] captures = JwarpStreamFields.of(consumer.getClass());
        if (captures.length != 2 || captures[0].getType() != BiConsumer.class) return null;
        JwarpStreamEnd end = new JwarpStreamEndConcurrent(operation, pipeline, JwarpStreamFields.get(consumer, captures[0].getName()),
                JwarpStreamFields.get(consumer, captures[1].getName()));
        return end.function == null ? null : end;
    }

    @Override
    Sink<Object> takerOfOutputs(Sink<Object> sink) {
        return new JwarpStreamRows(sink, container, new JwarpStreamRecall(accumulator, true));
    }
}
