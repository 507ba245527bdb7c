package java.util.stream;

import java.util.Spliterator;
import java.util.function.IntFunction;
import jdk.internal.vm.annotation.Hidden;

/**
 * AbstractPipeline calls this in place of evaluating a parallel stream. It has no static initialiser, since one
 * that meets a full stack fails for good.
 */
final class JwarpStreams {
    // Why a site is declined. The agent has the words.
    static final int ODD_SOURCE = 0, ODD_TERMINAL = 1, QUICK_PREFIX = 2;

    private JwarpStreams() {}

    @Hidden
    static <T> Object evaluateParallel(TerminalOp<T, ?> terminal, PipelineHelper<T> pipeline, Spliterator<?> source) {
        JwarpStreamCall call = plan(terminal, terminal.getOpFlags(), pipeline, source, false);
        return call == null ? terminal.evaluateParallel(pipeline, source) : call.run();
    }

    @Hidden
    static <T> Node<?> evaluateToNode(AbstractPipeline<?, T, ?> last, PipelineHelper<T> pipeline, Spliterator<?> source,
            boolean flatten, IntFunction<T[]> generator) {
        JwarpStreamCall call = plan(generator, 0, pipeline, source, flatten);
        return call == null ? last.evaluateToNode(pipeline, source, flatten, generator) : (Node<?>) call.run();
    }

    /** Null leaves the call to the JDK, as does a JDK whose classes are not as expected. */
    @Hidden
    private static JwarpStreamCall plan(Object terminal, int flags, PipelineHelper<?> pipeline, Spliterator<?> source, boolean flatten) {
        try {
            long site = JwarpStreamShape.admit(terminal, flags, pipeline, source);
            return site == 0 ? null : JwarpStreamCall.plan(site, terminal, pipeline, source, flatten);
        } catch (LinkageError unexpected) {
            return null;
        }
    }

    static native boolean isForced();

    static native long newSite();

    static native void decline(long site, int why);
}
