package java.util.stream;

import java.util.Arrays;
import java.util.Map;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.function.IntFunction;
import jdk.internal.vm.annotation.Hidden;

/** The JVM's side of one call: it takes the turns that the runtime gives it. */
final class JwarpStreamCall {
    // The runtime's ChainOutcome and Turn.
    private static final int CHAIN_BROKEN = -1, CHAIN_GOES_ON = 1;
    private static final int NONE = 0, WHOLE = 1, RANGES = 2, INTERRUPTIBLE = 3, EXITS = 4, OUTPUTS = 5, TOTAL = 6;

    private final PipelineHelper<Object> pipeline;
    private final Spliterator<Object> whole;
    private final JwarpStreamSource source;
    private final JwarpStreamEnd end;
    private long call, done;
    private long firstUnrun = Long.MIN_VALUE;

    // The outputs of elements that exited, until the device has taken them in with its own.
    private final TreeMap<Long, JwarpStreamOutlet> given = new TreeMap<>();
    private Object[] givenObjects = new Object[1];
    private int givenObjectCount = 1;
    private volatile boolean isCapturing;

    private JwarpStreamCall(PipelineHelper<Object> pipeline, Spliterator<Object> whole, JwarpStreamSource source, JwarpStreamEnd end) {
        this.pipeline = pipeline;
        this.whole = whole;
        this.source = source;
        this.end = end;
    }

    /** Null leaves the call to the JDK. */
    @Hidden
    @SuppressWarnings("unchecked")
    static JwarpStreamCall plan(long site, Object terminal, PipelineHelper<?> anyPipeline, Spliterator<?> whole, boolean flatten) {
        PipelineHelper<Object> pipeline = (PipelineHelper<Object>) anyPipeline;
        if (!JwarpStreamSource.canSplit(whole.getClass()) || !whole.hasCharacteristics(Spliterator.SUBSIZED)) {
            JwarpStreams.decline(site, JwarpStreams.ODD_SOURCE);
            return null;
        }
        if (JwarpStreamShape.isTooLong(pipeline)) {
            JwarpStreams.decline(site, JwarpStreams.MANY_STAGES);
            return null;
        }
        JwarpStreamSource source = new JwarpStreamSource(whole);
        long size = pipeline.exactOutputSizeIfKnown(whole);
        if (size >= Nodes.MAX_ARRAY_SIZE && terminal instanceof IntFunction) return null;
        JwarpStreamEnd end = terminal instanceof TerminalOp<?, ?> operation ? JwarpStreamEnd.of((TerminalOp<Object, ?>) operation, pipeline)
                : JwarpStreamEndArray.of((IntFunction<Object[]>) terminal, pipeline, size, source.first, flatten);
        if (end == null) {
            JwarpStreams.decline(site, JwarpStreams.ODD_TERMINAL);
            return null;
        }
        JwarpStreamCall planned = new JwarpStreamCall(pipeline, (Spliterator<Object>) whole, source, end);
        boolean expands = JwarpStreamShape.expands(pipeline);
        if (expands) JwarpStreamLink.prepare();
        planned.call = begin(site, source.first, source.count, source.elementType(),
                source.feeding(JwarpStreamShape.wrapForKernel(pipeline, end.deviceSink())), JwarpStreamShape.hasStages(pipeline), expands, end.outputType,
                end.terminal, end.function, end.commutes, end.hasIdentity, end.identity,
                !Thread.currentThread().getClass().getName().endsWith("VirtualThread"));
        return planned.call == 0 ? null : planned;
    }

    @Hidden
    Object run() {
        Object result = null;
        boolean threw = true;
        try {
            result = takeTurns();
            threw = false;
            return result;
        } finally {
            int outcome = end(call, threw ? -1 : done, this, result);
            if (outcome == CHAIN_GOES_ON) {
                synchronized (JwarpStreams.class) {
                    JwarpStreams.chainOwner = Thread.currentThread();
                }
            }
            if (outcome == CHAIN_BROKEN) throw JwarpStreams.lostResults();
        }
    }

    @Hidden
    private Object takeTurns() {
        for (int turn; !end.isSettledBefore(firstUnrun) && (turn = next(call, done)) != NONE; ) {
            if (turn == WHOLE && end.runsInTheJdksWay()) {
                done = source.count;
                return end.runWhole(whole);
            }
            done = take(turn, ranges(call));
        }
        source.checkUnchanged();
        for (Map.Entry<Long, JwarpStreamOutlet> entry : given.entrySet()) {
            end.addOutputs(entry.getKey(), entry.getValue().toOutputs(end.outputType));
        }
        return end.finish();
    }

    /** The runtime calls this to redo a call whose results were lost with the device. */
    @Hidden
    void replay() {
        source.ignoreLaterChanges();
        new JwarpStreamTurn(this, new long[] {source.first, source.first + source.count - 1}, false, true).run();
    }

    @Hidden
    private long take(int turn, long[] ends) {
        if (turn == OUTPUTS || turn == TOTAL) {
            Object outputs = outputs(call);
            given.headMap(ends[1], true).clear();
            if (given.isEmpty()) givenObjectCount = 1;
            if (turn == TOTAL) end.addTotal(ends[0], (long[]) outputs);
            else if (outputs != null) end.addOutputs(ends[0], (Object[]) outputs);
            firstUnrun = ends[1] == Long.MAX_VALUE ? ends[1] : ends[1] + 1;
            return 0;
        }
        if (turn > TOTAL) throw JwarpStreams.lostResults();
        isCapturing = turn == EXITS && end.needsOutputs();
        boolean hasEvenPieces = turn != EXITS && end.wantsEvenPieces(turn == INTERRUPTIBLE);
        long[] left = ends.clone();
        long count = new JwarpStreamTurn(this, left, turn == INTERRUPTIBLE, hasEvenPieces).run();
        if (turn == INTERRUPTIBLE) leave(call, left);
        for (int at = 0; isCapturing && at < ends.length; at += 2) give(ends[at], given.get(ends[at]));
        if (turn != EXITS && ends.length == 2) firstUnrun = ends[0] + count;
        return count;
    }

    private void give(long element, JwarpStreamOutlet outlet) {
        if (outlet == null) return;
        long word = outlet.word;
        if (outlet.object != null) {
            if (givenObjectCount == givenObjects.length) givenObjects = Arrays.copyOf(givenObjects, 2 * givenObjectCount);
            word = (long) givenObjectCount << 32;
            givenObjects[givenObjectCount++] = outlet.object;
        }
        if (!give(call, element, word, outlet.object == null ? null : givenObjects)) throw new OutOfMemoryError();
        end.noteOutputAt(element);
    }

    /** For any thread. Returns the elements' own time: waits for a monitor would make pieces shrink, and so wait more. */
    @Hidden
    long runPiece(long first, long last) {
        Sink<Object> sink = isCapturing ? end.deviceSink() : end.newSink(first);
        Spliterator<Object> slice = source.slice(first, last);
        long start = System.nanoTime();
        pipeline.wrapAndCopyInto(sink, slice);
        long nanos = System.nanoTime() - start;
        if (!isCapturing) {
            end.addPiece(first, sink);
        } else if (JwarpStreamEnd.outletOf(sink).isPresent) {
            // As the device would have: this may be where the element exited.
            if (end.function instanceof JwarpStreamKeys keys) JwarpStreamEnd.outletOf(sink).object = keys.apply(JwarpStreamEnd.outletOf(sink).object);
            synchronized (given) {
                given.put(first, JwarpStreamEnd.outletOf(sink));
            }
        }
        return nanos;
    }

    boolean isSearch() {
        return end.terminal == JwarpStreamEnd.FIND;
    }

    boolean isSettledBefore(long element) {
        return end.isSettledBefore(element);
    }

    boolean shouldStop(long count) {
        return shouldStop(call, count);
    }

    private static native long begin(long site, long first, long count, char element, Object head, boolean hasStages, boolean expands,
            char output, int terminal, Object function, boolean commutes, boolean hasIdentity, long identity, boolean mayChain);

    private static native int next(long call, long done);

    private static native long[] ranges(long call);

    private static native boolean shouldStop(long call, long done);

    private static native void leave(long call, long[] ranges);

    private static native boolean give(long call, long element, long word, Object[] objects);

    private static native Object outputs(long call);

    private static native int end(long call, long done, JwarpStreamCall stub, Object result);
}
