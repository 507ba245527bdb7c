package probe;

import java.awt.image.BufferedImage;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntFunction;

/** What one object holds, as far as Java fixes it. */
final class Contents {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>(type.getSuperclass() == null ? List.of() : get(type.getSuperclass()));
            Arrays.stream(type.getDeclaredFields()).filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .sorted(Comparator.comparing(Field::getName)).forEach(fields::add);
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private Contents() {}

    /** Whether it has no identity to compare. The boxes' equals and toString treat all NaNs as one. */
    static boolean isValue(Object it) {
        return it == null || it instanceof Number || it instanceof Character || it instanceof Boolean || it instanceof String || it instanceof Enum;
    }

    static String kindOf(Object it) {
        return it instanceof List ? "List" : it.getClass().getSimpleName();
    }

    static List<?> of(Object it) {
        if (it.getClass().isArray()) return items(Array.getLength(it), i -> Array.get(it, i));
        if (it instanceof List<?> list) return list;
        if (it instanceof Queue<?> queue) return queue.stream().sorted().toList();
        if (it instanceof Buffer buffer) return items(buffer.limit(), i -> item(buffer, i));
        if (it instanceof AtomicIntegerArray array) return items(array.length(), array::get);
        if (it instanceof AtomicLongArray array) return items(array.length(), array::get);
        if (it instanceof Optional<?> optional) return optional.stream().toList();
        if (it instanceof OptionalInt || it instanceof OptionalLong || it instanceof OptionalDouble) return List.of(it.toString());
        if (it instanceof IntSummaryStatistics s) return List.of(s.getCount(), s.getSum(), s.getMin(), s.getMax());
        if (it instanceof LongSummaryStatistics s) return List.of(s.getCount(), s.getSum(), s.getMin(), s.getMax());
        if (it instanceof DoubleSummaryStatistics s) return List.of(s.getCount(), s.getSum(), s.getMin(), s.getMax());
        if (it instanceof BufferedImage image) return of(image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (int[]) null));
        List<Field> fields = FIELDS.get(it.getClass());
        return items(fields.size(), i -> read(fields.get(i), it));
    }

    private static List<Object> items(int count, IntFunction<Object> item) {
        Object[] items = new Object[count];
        Arrays.setAll(items, item);
        return Arrays.asList(items);
    }

    private static Object item(Buffer buffer, int i) {
        if (buffer instanceof ByteBuffer bytes) return bytes.get(i);
        if (buffer instanceof ShortBuffer shorts) return shorts.get(i);
        if (buffer instanceof CharBuffer chars) return chars.get(i);
        if (buffer instanceof IntBuffer ints) return ints.get(i);
        if (buffer instanceof LongBuffer longs) return longs.get(i);
        if (buffer instanceof FloatBuffer floats) return floats.get(i);
        return ((DoubleBuffer) buffer).get(i);
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
