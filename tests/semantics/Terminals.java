import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Each terminal operation, and Arrays.parallelPrefix. */
public final class Terminals {
    /** Several blocks of threads, and a part of one. */
    static final int N = 70_001;

    record Span(int first, int last, boolean isUnbroken) {
        Span then(Span next) { return new Span(first, next.last, isUnbroken && next.isUnbroken && last + 1 == next.first); }
    }

    /** The map x -> a x + b, with a in the high half. */
    static long affine(int seed) {
        return (long) (2 * seed + 1) << 32 | seed * 7 & 0xffffffffL;
    }

    /** Associative, but not commutative. */
    static long compose(long f, long g) {
        return (long) ((int) (f >> 32) * (int) (g >> 32)) << 32 | (int) f * (int) (g >> 32) + (int) g & 0xffffffffL;
    }

    static IntStream nothing() {
        return Cases.range(N).filter(i -> i * i == 2);
    }

    @Check.Offloads public static Object integerSumsWrapAndAveragesDoNot() {
        return new Object[] {
            Cases.range(N).map(i -> Integer.MAX_VALUE - i).sum(),
            Cases.range(N).map(i -> Integer.MAX_VALUE - i).average(),
            Cases.range(N).map(i -> Integer.MIN_VALUE + i).summaryStatistics(),
            Cases.range(N).mapToLong(i -> Long.MAX_VALUE - i).summaryStatistics(),
            LongStream.range(-5, N).parallel().map(v -> v << 20).average(),
        };
    }

    /** The sums are exact in any order. */
    @Check.Offloads public static Object doubleCorners() {
        double[][] inputs = {{0.0, -0.0, 0.0}, {-0.0, -0.0}, {1, Double.NaN, 2}, {0.25, -8, 3},
            {Double.POSITIVE_INFINITY, 1, Double.NEGATIVE_INFINITY}, {Double.MAX_VALUE, Double.MAX_VALUE}};
        List<Object> results = new ArrayList<>();
        for (double[] input : inputs) {
            results.add(Arrays.stream(input).parallel().min());
            results.add(Arrays.stream(input).parallel().max());
            results.add(Arrays.stream(input).parallel().sum());
            results.add(Arrays.stream(input).parallel().average());
            results.add(Arrays.stream(input).parallel().summaryStatistics());
        }
        return results;
    }

    @Check.Offloads public static Object nothingPassesTheFilter() {
        return new Object[] {
            nothing().reduce((a, b) -> a), nothing().reduce(1, (a, b) -> a * b), nothing().average(),
            nothing().asDoubleStream().summaryStatistics(), nothing().findAny(), nothing().allMatch(i -> false),
            nothing().boxed().toList(),
        };
    }

    @Check.Offloads public static Object reduceInEachForm() {
        return new Object[] {
            Cases.range(N).filter(i -> i % 1000 > 900).reduce((a, b) -> a),
            Cases.range(N).filter(i -> i % 1000 > 900).asDoubleStream().reduce((a, b) -> b),
            Cases.range(N).mapToObj(i -> new Span(i, i, true)).reduce(Span::then),
            Cases.range(N).boxed().reduce(1L << 32, (f, i) -> compose(f, affine(i)), Terminals::compose),
        };
    }

    /** Of equal elements, min and max keep the first. */
    @Check.Offloads public static Object objectsAreChosenNotCopied() {
        ObjectGraphs.Body[] bodies = ObjectGraphs.bodies(Cases.N);
        Comparator<ObjectGraphs.Body> byLastDigit = Comparator.comparingInt(body -> body.id % 10);
        return new Object[] {
            Arrays.stream(bodies).parallel().min(byLastDigit).get() == bodies[0],
            Arrays.stream(bodies).parallel().max(byLastDigit).get() == bodies[9],
            Arrays.stream(bodies).parallel().filter(body -> body.id > 3000).findFirst().get() == bodies[3001],
            Arrays.stream(bodies).parallel().filter(body -> body.id % 2 == 1).toList().get(5) == bodies[11],
        };
    }

    @Check.Offloads public static Object listsAndArraysHaveTheirUsualTypes() {
        List<Integer> fixed = Cases.range(Cases.N).mapToObj(i -> i % 9 == 0 ? null : Integer.valueOf(i)).toList();
        List<Double> growable = Cases.range(Cases.N).filter(i -> i % 3 == 0).mapToObj(i -> i / 2.0).collect(Collectors.toList());
        growable.add(-1.0);
        Object[] plain = Cases.range(Cases.N).boxed().toArray();
        Number[] typed = Cases.range(Cases.N).mapToObj(i -> (long) i).toArray(Number[]::new);
        return new Object[] {
            Cases.thrownBy(() -> fixed.set(0, 1)), fixed.contains(null), fixed.getClass(), growable.getClass(),
            plain.getClass(), typed.getClass(), typed[1].getClass(), fixed, growable, plain, typed,
        };
    }

    public static Object badResultsThrow() {
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(N).boxed().toArray(String[]::new)),
            Cases.thrownBy(() -> Cases.range(N).boxed().toArray(size -> new Integer[size - 1])),
            Cases.thrownBy(() -> Cases.range(N).mapToObj(i -> i == 0 ? null : Integer.valueOf(i)).findFirst()),
            Cases.thrownBy(() -> Cases.range(N).mapToObj(i -> (Integer) null).reduce((a, b) -> a)),
            Cases.thrownBy(() -> LongStream.range(0, 1L << 40).parallel().map(v -> v + 1).toArray()),
        };
    }

    @Check.Offloads public static Object searchesLookAtEverything() {
        int[] data = Cases.randomInts(N, 1000);
        data[N - 1] = -1;
        return new Object[] {
            Arrays.stream(data).parallel().anyMatch(v -> v < 0),
            Arrays.stream(data).parallel().allMatch(v -> v >= 0),
            Arrays.stream(data).parallel().asDoubleStream().noneMatch(v -> v > 1000),
            Cases.range(N).filter(i -> data[i] < 0).findAny(),
            Cases.range(N).filter(i -> data[i] == 999).findFirst(),
        };
    }

    /** Matches recur, so that each of the JVM's threads soon finds one, wherever it starts. */
    @Check.Offloads public static Object searchesStopEarlyOnAHugeRange() {
        long end = 1L << 60, period = 1_000_003;
        return new Object[] {
            LongStream.range(1, end).parallel().anyMatch(v -> v % period == 0),
            LongStream.range(1, end).parallel().allMatch(v -> v % period != 0),
            LongStream.range(1, end).parallel().noneMatch(v -> v % period == 0),
            LongStream.rangeClosed(1, Long.MAX_VALUE).parallel().filter(v -> v % period == 0).findFirst(),
            LongStream.range(1, end).parallel().filter(v -> v % period == 0).findAny().getAsLong() % period,
        };
    }

    @Check.Offloads public static Object prefixesKeepOrderAndRange() {
        int[] ints = Cases.randomInts(N, Integer.MAX_VALUE);
        long[] maps = IntStream.range(0, N).mapToLong(Terminals::affine).toArray();
        double[] doubles = Arrays.stream(ints).asDoubleStream().toArray();
        Arrays.parallelPrefix(ints, Integer::sum);
        Arrays.parallelPrefix(maps, 13, N - 100, Terminals::compose);
        Arrays.parallelPrefix(doubles, Math::max);
        return new Object[] {ints, maps, doubles};
    }

    public static Object prefixCorners() {
        int[] one = {5}, large = Cases.randomInts(N, Integer.MAX_VALUE);
        String[] words = {"a", "b", "c"};
        Arrays.parallelPrefix(one, Integer::sum);
        Arrays.parallelPrefix(new long[0], Long::sum);
        Arrays.parallelPrefix(words, String::concat);
        return new Object[] {
            one, words,
            Cases.thrownBy(() -> Arrays.parallelPrefix(large, 5, N + 1, Integer::sum)),
            Cases.thrownBy(() -> Arrays.parallelPrefix(large, null)),
            Cases.thrownBy(() -> Arrays.parallelPrefix(large, Math::addExact)),
        };
    }
}
