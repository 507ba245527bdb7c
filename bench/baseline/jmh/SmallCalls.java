package smallcalls;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Calls that are far too small for a GPU. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class SmallCalls {
    /** A stream of one element is not split. Waking the pool's threads would bury a few ns in microseconds of noise. */
    private final int[] single = {1};
    private final int[] unsorted = new SplittableRandom(1).ints(16).toArray(), keys = new int[unsorted.length];

    @Benchmark
    public void forEach() {
        IntStream.range(0, single.length).parallel().forEach(i -> single[i]++);
    }

    @Benchmark
    public int sum() {
        return IntStream.range(0, single.length).parallel().map(i -> 3 * single[i]).sum();
    }

    @Benchmark
    public int[] sort() {
        System.arraycopy(unsorted, 0, keys, 0, keys.length);
        Arrays.sort(keys);
        return keys;
    }
}
