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
    // In the collector's order. Each may be null; there is at most one test, and one of the last three.
    Predicate<Object> testBefore;
    Function<Object, Object> first;
    Predicate<Object> testBetween;
    Function<Object, Object> second;
    Predicate<Object> testAfter;
    ToIntFunction<Object> toInt;
    ToLongFunction<Object> toLong;
    ToDoubleFunction<Object> toDouble;

    // A classifier's null makes the collector throw before it applies the rest.
    boolean firstClassifies, secondClassifies;

    /** Returns whether there was a place for it. */
    @SuppressWarnings("unchecked")
    boolean add(Class<?> kind, Object function, boolean classifies) {
        if (kind == Predicate.class) {
            if (testBefore != null || testBetween != null || testAfter != null) return false;
            if (first == null) testBefore = (Predicate<Object>) function;
            else if (second == null) testBetween = (Predicate<Object>) function;
            else testAfter = (Predicate<Object>) function;
        } else if (kind == Function.class && first == null) {
            first = (Function<Object, Object>) function;
            firstClassifies = classifies;
        } else if (kind == Function.class && second == null) {
            second = (Function<Object, Object>) function;
            secondClassifies = classifies;
        } else if (kind == ToIntFunction.class) {
            toInt = (ToIntFunction<Object>) function;
        } else if (kind == ToLongFunction.class) {
            toLong = (ToLongFunction<Object>) function;
        } else if (kind == ToDoubleFunction.class) {
            toDouble = (ToDoubleFunction<Object>) function;
        } else {
            return false;
        }
        return true;
    }

    @Hidden
    @Override
    public Object apply(Object value) {
        JwarpStreamRow row = new JwarpStreamRow();
        row.value = value;
        if (testBefore != null) row.passes = testBefore.test(value);
        if (first != null && (row.first = first.apply(value)) == null && firstClassifies) return row;
        if (testBetween != null) row.passes = testBetween.test(value);
        if (second != null && (row.second = second.apply(value)) == null && secondClassifies) return row;
        if (testAfter != null) row.passes = testAfter.test(value);
        if (toInt != null) row.word = toInt.applyAsInt(value);
        if (toLong != null) row.word = toLong.applyAsLong(value);
        if (toDouble != null) row.word = Double.doubleToRawLongBits(toDouble.applyAsDouble(value));
        return row;
    }
}
