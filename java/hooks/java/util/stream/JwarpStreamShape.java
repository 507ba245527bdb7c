package java.util.stream;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import jdk.internal.misc.JwarpMemory;
import jdk.internal.misc.Unsafe;

/**
 * Finds a pipeline's site without leaving Java. Shapes form a tree, with an edge for the class of each part and
 * of each lambda. The edges are ClassValues, so they keep no class loaded.
 */
final class JwarpStreamShape extends ClassValue<JwarpStreamShape> {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    // One in this many small calls is timed all the same, in case its elements have become heavy.
    private static final int SAMPLING = 64;

    private final long[] functionOffsets;
    private volatile long site;
    private int calls;

    JwarpStreamShape(long[] functionOffsets) {
        this.functionOffsets = functionOffsets;
    }

    /** Looks inside the JDK's stages, terminals and the wrapper of parallelSetAll, but not the user's lambdas. */
    @Override
    protected JwarpStreamShape computeValue(Class<?> type) {
        boolean isWrapper = type.getClassLoader() == null
                && (type.getPackageName().equals("java.util.stream") || type.getName().startsWith("java.util.Arrays$"));
        Field[] fields = isWrapper ? type.getDeclaredFields() : new Field[0];
        long[] offsets = new long[fields.length];
        int count = 0;
        for (Field field : fields) {
            if (!Modifier.isStatic(field.getModifiers()) && field.getType().getPackageName().equals("java.util.function")) {
                offsets[count++] = UNSAFE.objectFieldOffset(field);
            }
        }
        return new JwarpStreamShape(Arrays.copyOf(offsets, count));
    }

    JwarpStreamShape with(Object part) {
        JwarpStreamShape next = get(part.getClass());
        for (long offset : next.functionOffsets) {
            Object function = UNSAFE.getReference(part, offset);
            if (function != null) next = next.with(function);
        }
        return next;
    }

    /** The site's address, or 0 if this call is to stay on the JVM unseen. */
    long admit(long count) {
        if (site == 0) {
            synchronized (this) {
                if (site == 0) site = JwarpStreams.newSite();
            }
        }
        return JwarpMemory.turnsAway(site, ++calls % SAMPLING == 0 ? Long.MAX_VALUE - 1 : count) ? 0 : site;
    }
}
