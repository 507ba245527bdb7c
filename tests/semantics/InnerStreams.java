import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Streams that an element makes and runs. */
public final class InnerStreams {
    static final int N = 512;

    static int[][] jagged() {
        int[][] rows = new int[N][];
        Arrays.setAll(rows, i -> Cases.randomInts(i % 40, 1000));
        return rows;
    }

    @Check.Offloads public static Object reductionsAndSearches() {
        int[][] rows = jagged();
        List<Integer> primes = List.of(2, 3, 5, 7, 11);
        return new Object[] {
            Cases.range(N).mapToDouble(i -> Arrays.stream(rows[i]).max().orElse(-1) + Arrays.stream(rows[i]).average().orElse(0.5)
                    + Arrays.stream(rows[i]).mapToLong(Terminals::affine).reduce(1L << 32, Terminals::compose) % 1000).toArray(),
            Cases.range(N).filter(i -> IntStream.rangeClosed(2, i / 2).noneMatch(d -> i % d == 0)).toArray(),
            Cases.range(N).mapToLong(i -> primes.stream().filter(p -> i % p == 0).count()).toArray(),
        };
    }

    /** A sequential stream takes one element at a time through all its stages, and stops at the first match. */
    @Check.Offloads public static Object sequentialStreamsAreLazyAndOrdered() {
        int[] trace = new int[N], found = new int[N];
        Cases.range(N).forEach(i -> {
            found[i] = IntStream.range(0, Integer.MAX_VALUE).map(j -> {
                trace[i] = 31 * trace[i] + j;
                return j * j;
            }).filter(square -> (trace[i] ^= square) != 1 && square > i).findFirst().getAsInt();
            IntStream.range(0, i % 9).forEach(j -> trace[i] = 7 * trace[i] + j);
        });
        return new Object[] {trace, found};
    }

    /** A plain sum would lose the small terms. */
    @Check.Offloads public static Object innerSumsAreCompensated() {
        return Cases.range(N).filter(i -> {
            double sum = IntStream.rangeClosed(0, 1024).mapToDouble(j -> j == 0 ? 1 + i / 1024.0 : 0x1p-55).sum();
            return Math.abs(sum - (1 + i / 1024.0 + 0x1p-45)) <= 0x1p-51;
        }).count();
    }

    @Check.Offloads public static Object parallelInsideParallel() {
        int[][] rows = jagged(), products = new int[N][20];
        Cases.range(N).forEach(i -> IntStream.range(0, 20).parallel()
                .forEach(j -> products[i][j] = IntStream.range(0, rows[i].length).map(k -> rows[i][k] * (j + k)).sum()));
        return new Object[] {
            products,
            Arrays.stream(rows).parallel().map(row -> Arrays.stream(row).parallel().filter(v -> v % 2 == 0).toArray()).toArray(int[][]::new),
        };
    }

    public static Object misusedStreamsThrow() {
        int[][] rows = jagged();
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(N).map(i -> Arrays.stream(rows[i]).min().getAsInt()).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> Arrays.stream(rows[39], 0, i == 77 ? 40 : 39).sum()).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> {
                IntStream once = IntStream.range(0, i);
                return once.sum() + (i == 77 ? once.sum() : 0);
            }).sum()),
        };
    }
}
