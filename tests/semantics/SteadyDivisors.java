import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Longs that a loop divides by one number, which a kernel does by its reciprocal. */
public final class SteadyDivisors {
    private static final long[] VALUES = LongStream.concat(
            LongStream.range(0, 64).flatMap(bit -> LongStream.of(1L << bit, (1L << bit) - 1, (1L << bit) + 1, -1L << bit, ~(1L << bit))),
            new SplittableRandom(1).longs(300).map(bits -> bits >> bits)).toArray();

    @Tuned("jw_div_by_steady") @Check.Offloads public static Object quotients() {
        return Cases.range(VALUES.length).filter(i -> VALUES[i] != 0).mapToLong(i -> {
            long divisor = VALUES[i], hash = 0;
            for (long value : VALUES) hash = (hash * 31 + value / divisor) * 31 + (value * divisor - 1) / divisor;
            return hash;
        }).toArray();
    }

    @Tuned("jw_rem_by_steady") @Check.Offloads public static Object remainders() {
        return Cases.range(VALUES.length).filter(i -> VALUES[i] != 0).mapToLong(i -> {
            long divisor = VALUES[i], hash = 0;
            for (long value : VALUES) hash = (hash * 31 + value % divisor) * 31 + value * divisor % divisor;
            return hash;
        }).toArray();
    }

    public static Object zeroThrows() {
        return Cases.originOf(() -> Cases.range(VALUES.length).mapToLong(i -> {
            long divisor = VALUES[i], hash = 0;
            for (long value : VALUES) hash += value % divisor;
            return hash;
        }).sum());
    }
}
