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
    private boolean hasWork;

    /** A concurrent collector holds a lock around its downstream, whose functions must therefore stay. */
    @SuppressWarnings("unchecked")
    JwarpStreamRecall(Object original, boolean isConcurrent) {
        accumulator = (BiConsumer<Object, Object>) withStandIns(original, !isConcurrent);
    }

    /** Null if there are none. */
    static JwarpStreamKeys keysOf(Object accumulator, boolean isConcurrent) {
        JwarpStreamRecall recall = isCollectors(accumulator) ? new JwarpStreamRecall(accumulator, isConcurrent) : null;
        return recall != null && recall.hasWork ? recall.keys : null;
    }

    private static boolean isCollectors(Object lambda) {
        return lambda != null && lambda.getClass().getName().startsWith("java.util.stream.Collectors$$Lambda");
    }

    private static boolean captures(Field[] fields, Class<?>... kinds) {
        for (int at = 0; at < kinds.length; at++) {
            if (fields.length != kinds.length || fields[at].getType() != kinds[at]) return false;
        }
        return true;
    }

    /** The collectors are told apart by what their lambdas capture. Only two give each value to their downstream as it is. */
    private Object withStandIns(Object original, boolean descends) {
        if (!isCollectors(original)) return original;
        Field[] fields = JwarpStreamFields.of(original.getClass());
        boolean groups = captures(fields, Function.class, Supplier.class, BiConsumer.class);
        boolean partitions = captures(fields, BiConsumer.class, Predicate.class);
        boolean flatMaps = captures(fields, Function.class, BiConsumer.class);
        if (flatMaps) return original;
        Object copy = JwarpStreamFields.copy(original);
        boolean hasMoved = false;
        for (Field field : fields) {
            Object function = field.getType().isPrimitive() ? null : JwarpStreamFields.get(original, field.getName());
            boolean isSecond = field.getType() == Function.class && keys.first != null;
            if (function == null || !keys.add(field.getType(), function, groups)) continue;
            replace(copy, field, isSecond ? new JwarpStreamRecallSecond(this) : this);
            hasMoved = true;
            // The JDK's own, like that of counting, are not worth a row.
            hasWork |= function.getClass().getClassLoader() != null || JwarpStreamFields.of(function.getClass()).length > 0;
        }
        if (descends && hasMoved && (groups || partitions)) {
            Field downstream = fields[groups ? 2 : 0];
            replace(copy, downstream, withStandIns(JwarpStreamFields.get(original, downstream.getName()), true));
        }
        return copy;
    }

    private static void replace(Object lambda, Field field, Object captured) {
        JwarpStreamFields.UNSAFE.putReference(lambda, JwarpStreamFields.UNSAFE.objectFieldOffset(field), captured);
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
