package java.util.stream;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import jdk.internal.vm.annotation.Hidden;

/**
 * The functions that a collector applies to each value, such as the classifier of groupingBy. A kernel calls
 * {@link #apply}, and so hands each value over with their results.
 */
final class JwarpStreamKeys implements Function<Object, Object> {
    // Each may be null, and at least two of the last three are.
    Function<Object, Object> first, second;
    Predicate<Object> test;
    ToIntFunction<Object> toInt;
    ToLongFunction<Object> toLong;
    ToDoubleFunction<Object> toDouble;

    boolean isEmpty() {
        return first == null && test == null && toInt == null && toLong == null && toDouble == null;
    }

    @Hidden
    @Override
    public Object apply(Object value) {
        JwarpStreamRow row = new JwarpStreamRow();
        row.value = value;
        if (first != null) row.first = first.apply(value);
        if (second != null) row.second = second.apply(value);
        if (test != null) row.passes = test.test(value);
        if (toInt != null) row.word = toInt.applyAsInt(value);
        if (toLong != null) row.word = toLong.applyAsLong(value);
        if (toDouble != null) row.word = Double.doubleToRawLongBits(toDouble.applyAsDouble(value));
        return row;
    }
}
