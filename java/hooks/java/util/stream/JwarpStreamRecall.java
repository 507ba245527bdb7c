package java.util.stream;

import java.lang.reflect.Field;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import jdk.internal.vm.annotation.Hidden;

/**
 * Collects rows, for one thread. It has a copy of the accumulator that Collectors made, in
 * which it stands in for the functions and answers from the row.
 */
final class JwarpStreamRecall
        implements Function<Object, Object>, Predicate<Object>, ToIntFunction<Object>, ToLongFunction<Object>, ToDoubleFunction<Object> {
    private final JwarpStreamKeys keys = new JwarpStreamKeys();
    private final BiConsumer<Object, Object> accumulator;
    /** A kernel can make one only if the class has been initialised. */
    JwarpStreamRow row = new JwarpStreamRow();

    @SuppressWarnings("unchecked")
    JwarpStreamRecall(Object original) {
        accumulator = (BiConsumer<Object, Object>) withStandIns(original);
    }

    /** Null if there are none. */
    static JwarpStreamKeys keysOf(Object accumulator) {
        JwarpStreamKeys keys = isCollectors(accumulator) ? new JwarpStreamRecall(accumulator).keys : null;
        return keys == null || keys.isEmpty() ? null : keys;
    }

    private static boolean isCollectors(Object lambda) {
        return lambda != null && lambda.getClass().getName().startsWith("java.util.stream.Collectors$$Lambda");
    }

    /** As groupingBy and partitioningBy do, and mapping and filtering do not. A lambda captures in the order of use. */
    private static boolean passesEachValueOn(Field[] captures) {
        return captures.length == 3 && captures[1].getType() == Supplier.class
                || captures.length == 2 && captures[1].getType() == Predicate.class;
    }

    private Object withStandIns(Object original) {
        if (!isCollectors(original)) return original;
        Object copy = JwarpStreamFields.copy(original);
        Field[] captures = JwarpStreamFields.of(original.getClass());
        for (Field capture : captures) {
            Class<?> kind = capture.getType();
            long offset = JwarpStreamFields.UNSAFE.objectFieldOffset(capture);
            Object captured = kind.isPrimitive() ? null : JwarpStreamFields.UNSAFE.getReference(original, offset);
            if (captured == null) continue;
            boolean isDownstream = kind == BiConsumer.class && passesEachValueOn(captures);
            JwarpStreamFields.UNSAFE.putReference(copy, offset, isDownstream ? withStandIns(captured) : standIn(kind, captured));
        }
        return copy;
    }

    /** The function itself if it is trivial, like that of counting, or if the row has no place for it. */
    @SuppressWarnings("unchecked")
    private Object standIn(Class<?> kind, Object function) {
        if (function.getClass().getClassLoader() == null && JwarpStreamFields.of(function.getClass()).length == 0) return function;
        if (kind == Function.class && keys.first != null && keys.second == null) {
            keys.second = (Function<Object, Object>) function;
            return new JwarpStreamRecallSecond(this);
        }
        if (kind == Function.class && keys.first == null) keys.first = (Function<Object, Object>) function;
        else if (kind == Predicate.class && keys.test == null) keys.test = (Predicate<Object>) function;
        else if (kind == ToIntFunction.class) keys.toInt = (ToIntFunction<Object>) function;
        else if (kind == ToLongFunction.class) keys.toLong = (ToLongFunction<Object>) function;
        else if (kind == ToDoubleFunction.class) keys.toDouble = (ToDoubleFunction<Object>) function;
        else return function;
        return this;
    }

    @Hidden
    void collect(Object container, JwarpStreamRow next) {
        row = next;
        accumulator.accept(container, next.value);
    }

    @Override
    public Object apply(Object value) {
        return row.first;
    }

    @Override
    public boolean test(Object value) {
        return row.passes;
    }

    @Override
    public int applyAsInt(Object value) {
        return (int) row.word;
    }

    @Override
    public long applyAsLong(Object value) {
        return row.word;
    }

    @Override
    public double applyAsDouble(Object value) {
        return Double.longBitsToDouble(row.word);
    }
}
