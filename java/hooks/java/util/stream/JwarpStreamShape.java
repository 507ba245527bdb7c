package java.util.stream;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Spliterator;
import jdk.internal.misc.JwarpMemory;
import jdk.internal.misc.Unsafe;

/**
 * Finds a pipeline's site without leaving Java. Shapes form a tree, with an edge for the class of each part and
 * of each lambda. A shape refers to the class that leads to it, but keeps no class loaded.
 */
final class JwarpStreamShape extends WeakReference<Class<?>> {
    // Longer pipelines take seconds to compile. They share a site, or one that is built in a loop would make sites without end.
    private static final int MAX_STAGES = 128;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long DEPTH = JwarpStreamFields.offset(AbstractPipeline.class, "depth", int.class);
    private static final long PREVIOUS = JwarpStreamFields.offset(AbstractPipeline.class, "previousStage", Object.class);
    private static final long FLAGS = JwarpStreamFields.offset(AbstractPipeline.class, "combinedFlags", int.class);
    static final JwarpStreamShape ROOT = new JwarpStreamShape(void.class, new WeakReference<?>[0]);

    private final long[] functionOffsets;
    private final boolean knowsItsSize, counts;
    private final JwarpStreamShapeEdges edges;
    /** Most shapes have only one, and the edges are slow. */
    private JwarpStreamShape firstChild;
    private volatile long site;
    private int calls;
    /** Of a prefix. */
    volatile JwarpStreamPrefixHistory history;

    /** Looks inside the JDK's stages, terminals and the wrapper of parallelSetAll, but not the user's lambdas. */
    JwarpStreamShape(Class<?> type, WeakReference<?>[] unloadable) {
        super(type);
        if (type.getClassLoader() != null) {
            WeakReference<?>[] before = unloadable;
            unloadable = new WeakReference<?>[before.length + 1];
            System.arraycopy(before, 0, unloadable, 0, before.length);
            unloadable[before.length] = new WeakReference<>(type);
        }
        edges = new JwarpStreamShapeEdges(unloadable);
        boolean isWrapper = type.getClassLoader() == null
                && (type.getPackageName().equals("java.util.stream") || type.getName().startsWith("java.util.Arrays$"));
        Field[] fields = isWrapper ? JwarpStreamFields.of(type) : new Field[0];
        long[] offsets = new long[fields.length];
        int count = 0;
        for (Field field : fields) {
            if (field.getType().getPackageName().equals("java.util.function")) offsets[count++] = UNSAFE.objectFieldOffset(field);
        }
        functionOffsets = Arrays.copyOf(offsets, count);
        knowsItsSize = type.getName().startsWith("java.util.Spliterators$EmptySpliterator") || JwarpStreamSource.canSplit(type);
        counts = JwarpStreamEndReduce.counts(type);
    }

    /** The shape that follows for this class. */
    JwarpStreamShape find(Class<?> type) {
        return edges.get(type);
    }

    /** A thread that sees the first child half made finds no class in it. */
    private JwarpStreamShape follow(Class<?> type) {
        JwarpStreamShape child = firstChild;
        if (child != null && child.refersTo(type)) return child;
        return child == null ? firstChild = find(type) : find(type);
    }

    private JwarpStreamShape with(Object part) {
        JwarpStreamShape next = follow(part.getClass());
        for (long offset : next.functionOffsets) {
            Object function = UNSAFE.getReference(part, offset);
            if (function != null) next = next.with(function);
        }
        return next;
    }

    static boolean hasStages(PipelineHelper<?> pipeline) {
        return UNSAFE.getInt(pipeline, DEPTH) > 0;
    }

    static boolean isTooLong(PipelineHelper<?> pipeline) {
        return UNSAFE.getInt(pipeline, DEPTH) >= MAX_STAGES;
    }

    /** Whether an element may have several outputs, as after flatMap. */
    static boolean expands(PipelineHelper<?> pipeline) {
        int both = StreamOpFlag.NOT_SIZED | StreamOpFlag.NOT_DISTINCT;
        for (Object stage = pipeline; UNSAFE.getInt(stage, DEPTH) > 0; stage = UNSAFE.getReference(stage, PREVIOUS)) {
            if ((((AbstractPipeline<?, ?, ?>) stage).sourceOrOpFlags & both) == both) return true;
        }
        return false;
    }

    /** In a search, the flatMap of newer JDKs notes in its sink that it may stop. A kernel's threads share the sinks, and stop in their own way. */
    static Sink<Object> wrapForKernel(PipelineHelper<Object> pipeline, Sink<Object> sink) {
        int flags = UNSAFE.getInt(pipeline, FLAGS);
        UNSAFE.putInt(pipeline, FLAGS, flags & ~StreamOpFlag.IS_SHORT_CIRCUIT);
        try {
            return pipeline.wrapSink(sink);
        } finally {
            UNSAFE.putInt(pipeline, FLAGS, flags);
        }
    }

    /** Asks no other source for its size: that could run the user's code. */
    static long admit(Object terminal, int flags, PipelineHelper<?> pipeline, Spliterator<?> source, boolean isChained) {
        JwarpStreamShape shape = ROOT.follow(source.getClass());
        long count = shape.knowsItsSize ? source.estimateSize() : 1;
        if (count <= 0) return 0;
        if (flags != 0) shape = shape.follow(void.class);
        Object stage = pipeline;
        for (int left = Math.min(UNSAFE.getInt(stage, DEPTH), MAX_STAGES); left > 0; left--) {
            shape = shape.with(stage);
            stage = UNSAFE.getReference(stage, PREVIOUS);
        }
        shape = shape.with(terminal);
        // The JDK counts without running anything if it knows the size.
        if (shape.counts && pipeline.exactOutputSizeIfKnown(source) >= 0) return 0;
        return shape.admit(isChained ? Long.MAX_VALUE - 1 : count);
    }

    /** The runtime frees it when one of these classes is unloaded, so a caller must hold on to their objects while it uses it. */
    private long newSite() {
        Object[] classes = new Object[edges.unloadable.length];
        for (int at = 0; at < classes.length; at++) classes[at] = edges.unloadable[at].get();
        return JwarpStreams.newSite(classes);
    }

    /** The site's address, or 0 if this call is to stay on the JVM unseen. */
    long admit(long count) {
        if (site == 0) {
            synchronized (this) {
                if (site == 0) site = newSite();
            }
        }
        return JwarpMemory.turnsAway(site, JwarpMemory.samples(site, ++calls) ? Long.MAX_VALUE - 1 : count) ? 0 : site;
    }
}
