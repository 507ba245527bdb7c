import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Where the elements come from. */
public final class Sources {
    static final int N = Cases.N;

    static ArrayList<Integer> numbers() {
        ArrayList<Integer> list = new ArrayList<>(2 * N);
        for (int value : Cases.randomInts(N, 100_000)) list.add(value);
        return list;
    }

    static int[] tripled(List<Integer> list) {
        return list.parallelStream().mapToInt(v -> v == null ? -1 : 3 * v).toArray();
    }

    @Check.Offloads public static Object arraysWholeAndInPart() {
        int[] ints = Cases.randomInts(N, 1000);
        long[] longs = Arrays.stream(ints).asLongStream().toArray();
        double[] doubles = Arrays.stream(ints).asDoubleStream().toArray();
        String[] words = {"skipped", "a", null, "three", "", "skipped"};
        return new Object[] {
            IntStream.of(ints).parallel().map(v -> v + 1).toArray(),
            IntStream.of(5, -3, 8).parallel().map(v -> v * v).toArray(),
            Arrays.stream(longs, 65, N - 1).parallel().map(v -> v << 40).toArray(),
            Arrays.stream(doubles, 1, 2).parallel().map(v -> v / 3).toArray(),
            Arrays.stream(words, 1, 5).parallel().mapToInt(word -> word == null ? -1 : word.length()).toArray(),
        };
    }

    @Check.Offloads public static Object listsAndTheirSubLists() {
        ArrayList<Integer> list = numbers();
        List<Integer> immutable = List.of(list.toArray(new Integer[0]));
        list.set(100, null);
        List<Integer> fixed = Arrays.asList(list.toArray(new Integer[0]));
        List<int[]> results = new ArrayList<>();
        for (List<Integer> source : List.of(list, fixed, immutable)) {
            results.add(tripled(source));
            results.add(tripled(source.subList(7, N - 9)));
            results.add(tripled(source.subList(7, N - 9).subList(90, 1000)));
        }
        return results.toArray();
    }

    /** A list's stream takes its size when the terminal operation starts. */
    @Check.Offloads public static Object listsBindLate() {
        ArrayList<Integer> list = numbers();
        Stream<Integer> stream = list.parallelStream();
        list.remove(0);
        list.addAll(List.of(1, 2, 3));
        return stream.mapToInt(v -> v + 1).toArray();
    }

    @Check.Offloads public static Object insideACustomPool() {
        ForkJoinPool pool = new ForkJoinPool(3);
        int[] out = new int[N];
        boolean[] inPool = new boolean[1];
        pool.submit(() -> Cases.range(N).forEach(i -> {
            out[i] = i * i;
            if (i == 99) inPool[0] = ForkJoinTask.getPool() == pool;
        })).join();
        long sum = pool.submit(() -> numbers().parallelStream().mapToLong(v -> 2L * v).sum()).join();
        pool.shutdown();
        return new Object[] {inPool, sum, out};
    }

    @Check.Offloads public static Object oneSiteInSeveralThreads() throws InterruptedException {
        int[][] outs = new int[4][N];
        List<Thread> threads = new ArrayList<>();
        for (int[] out : outs) {
            int factor = threads.size() + 2;
            threads.add(new Thread(() -> {
                for (int round = 0; round < 20; round++) Cases.range(N).forEach(i -> out[i] = out[i] * factor + i);
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        return outs;
    }

    public static Object emptyAndSingleSources() {
        return new Object[] {
            tripled(List.of()), tripled(List.of(4)), tripled(List.of(4, 5)), tripled(new ArrayList<>()),
            tripled(numbers().subList(5, 5)), tripled(numbers().subList(5, 6)), tripled(Collections.singletonList(null)),
            IntStream.of(9).parallel().map(v -> -v).sum(),
            Arrays.stream(new long[0]).parallel().max(),
            DoubleStream.empty().parallel().average(),
            LongStream.rangeClosed(3, 2).parallel().allMatch(v -> false),
        };
    }

    public static Object otherSourcesKeepTheirOrder() {
        ArrayList<Integer> doubling = new ArrayList<>(numbers()) {
            private static final long serialVersionUID = 1;

            @Override public Integer get(int index) { return 2 * super.get(index); }
        };
        return new Object[] {
            tripled(new LinkedList<>(numbers())), tripled(doubling), tripled(doubling.subList(1, 50)),
            new TreeSet<>(numbers()).parallelStream().mapToInt(v -> v).toArray(),
            IntStream.concat(Cases.range(N), Cases.range(5)).map(i -> -i).toArray(),
            IntStream.iterate(1, i -> i * 3).parallel().limit(100).toArray(),
        };
    }

    public static Object changedListsAndUsedStreamsThrow() {
        ArrayList<Integer> changedInside = numbers(), parent = numbers();
        changedInside.set(0, -1);
        List<Integer> stale = parent.subList(0, 100);
        Stream<Integer> staleStream = stale.parallelStream();
        parent.add(1);
        IntStream used = Cases.range(N);
        used.sum();
        return new Object[] {
            Cases.thrownBy(() -> changedInside.parallelStream().forEach(v -> {
                if (v < 0) changedInside.add(5);
            })),
            Cases.thrownBy(() -> tripled(stale)),
            Cases.thrownBy(() -> staleStream.mapToInt(v -> v).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> stale.get(i % 100)).sum()),
            Cases.thrownBy(used::sum),
            Cases.thrownBy(() -> Arrays.asList(1, null, 3).parallelStream().mapToInt(v -> v).sum()),
        };
    }
}
