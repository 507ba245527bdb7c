import java.util.Arrays;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Paths that few elements take keep their effect, once, and do not keep the others off the device. */
public final class RarePaths {
    static final int N = 20_000;
    static final Queue<String> LOG = new ConcurrentLinkedQueue<>();

    /** Only the JVM can take the lock. The first and the last element are among those that do. */
    static int logged(int i) {
        if (i % 5000 == 0 || i == N - 1) {
            synchronized (LOG) {
                LOG.add("at " + i);
            }
            return -i - 1;
        }
        return i;
    }

    static String drainLog() {
        String lines = LOG.size() + " " + new TreeSet<>(LOG);
        LOG.clear();
        return lines;
    }

    static int checked(int i, int bad) {
        if (i == bad) throw new IllegalArgumentException(String.format("element %d is bad", i));
        return i;
    }

    static IntStream withRarePaths() {
        return Cases.range(N).map(RarePaths::logged);
    }

    @Check.Offloads public static Object progressLineIsPrintedOnce() {
        int[] runs = new int[N];
        Cases.range(N).forEach(i -> {
            runs[i]++;
            if (i == 12_345) System.out.printf("%d of %d%n", i, N);
            if (runs[i] > 1) System.err.println("element " + i + " ran twice");
            runs[i] += 10 * logged(i);
        });
        return new Object[] {drainLog(), runs};
    }

    @Check.Offloads public static Object exceptionsComeFromTheirLine() {
        int[] out = new int[N], rows = new int[N];
        String[] origins = new String[4];
        for (int round = 0; round < 2; round++) {
            int bad = round == 0 ? -1 : 777;
            origins[round] = Cases.originOf(() -> Cases.range(N).forEach(i -> out[i] = checked(i, bad)));
        }
        origins[2] = Cases.originOf(() -> Cases.range(N).forEach(i -> out[i] = Math.addExact(i, Integer.MAX_VALUE - N + 2)));
        origins[3] = Cases.originOf(() -> Cases.range(20).forEach(y -> {
            for (int x = 0; x < 1000; x++) rows[y * 1000 + x + 1] = x;
        }));
        return origins;
    }

    @Check.Offloads public static Object handlersSeeTheWritesBeforeTheThrow() {
        int[] out = new int[N];
        Cases.range(N).forEach(i -> {
            try {
                out[i] += 1;
                out[i] += 1000 / (i % 4001);
            } catch (ArithmeticException e) {
                out[i] *= -7;
            } finally {
                out[i] += 100;
            }
        });
        return out;
    }

    @Check.Offloads public static Object underReductions() {
        return new Object[] {
            withRarePaths().sum(), drainLog(),
            withRarePaths().filter(v -> v < 10).count(), drainLog(),
            withRarePaths().min(), drainLog(),
            withRarePaths().asDoubleStream().summaryStatistics(), drainLog(),
            withRarePaths().mapToLong(Terminals::affine).reduce(Terminals::compose), drainLog(),
        };
    }

    @Check.Offloads public static Object underCollectingTerminals() {
        return new Object[] {
            withRarePaths().toArray(), drainLog(),
            withRarePaths().filter(v -> v % 3 != 0).toArray(), drainLog(),
            withRarePaths().sorted().toArray(), drainLog(),
            withRarePaths().filter(v -> v % 7 != 0).boxed().collect(Collectors.toList()), drainLog(),
            withRarePaths().mapToObj(v -> new int[] {v}).toArray(int[][]::new), drainLog(),
        };
    }

    /** How many elements a search looks at is not fixed, so the log is left out. */
    @Check.Offloads public static Object underSearches() {
        return new Object[] {
            withRarePaths().filter(v -> v == -5001 || v > 7000).findFirst(),
            withRarePaths().filter(v -> v == -10_001 || v > 7000).findFirst(),
            withRarePaths().anyMatch(v -> v == -N),
            withRarePaths().allMatch(v -> v >= -N),
        };
    }

    @Check.Offloads public static Object accumulatorsAndFieldsCountOnce() {
        LongAdder before = new LongAdder();
        AtomicLong after = new AtomicLong();
        ObjectGraphs.Body[] bodies = ObjectGraphs.bodies(N);
        Cases.range(N).forEach(i -> {
            before.increment();
            bodies[i].steps++;
            after.addAndGet(logged(i));
        });
        return new Object[] {before, after, drainLog(), bodies};
    }

    @Check.Offloads public static Object exceptionsUnderEachTerminal() {
        int[] data = Cases.range(N).map(i -> checked(i, -1)).toArray();
        return new Object[] {
            Cases.originOf(() -> Cases.range(N).map(i -> checked(i, 9)).sum()),
            Cases.originOf(() -> Cases.range(N).filter(i -> checked(i, N - 1) > 5).toArray()),
            Cases.originOf(() -> Cases.range(N).mapToObj(i -> checked(i, 0)).toList()),
            Cases.originOf(() -> Cases.range(N).anyMatch(i -> checked(i, 4000) < 0)),
            Cases.originOf(() -> Arrays.stream(data).parallel().reduce((a, b) -> Math.max(checked(a, 50), checked(b, 50)))),
        };
    }

    /** Too common to be rare, and in the operator itself. */
    public static Object commonPathsStillHaveTheirEffect() {
        StringBuffer text = new StringBuffer();
        int[] runs = new int[N];
        Cases.range(N).forEach(i -> {
            runs[i]++;
            if (i % 2 == 0) text.append('x');
        });
        int sum = Cases.range(N).reduce(0, (a, b) -> a + (b % 1000 == 0 ? Integer.parseInt(Integer.toString(b)) : b));
        return new Object[] {text.length(), sum, runs};
    }

    public static Object aRareElementHasSeveralOutputs() {
        IntStream.IntMapMultiConsumer twice = (i, next) -> {
            next.accept(i);
            if (i % 1000 == 999 && System.nanoTime() != 0) next.accept(-3 * i);
        };
        return new Object[] {
            Cases.range(Cases.N).mapMulti(twice).toArray(), Cases.range(Cases.N).mapMulti(twice).sum(),
            Cases.range(20).filter(i -> i % 7 == 0).flatMap(i -> IntStream.of(i, i)).toArray(),
        };
    }
}
