import java.util.Comparator;
import java.util.stream.LongStream;

/** The longest Collatz chain that starts below each of several limits, a block at a time. */
final class CollatzRecords implements Workload {
    private static final int BLOCKS = 10;

    record Chain(long start, int steps, long peak) {}

    private final long blockSize;
    private final Chain[] longest = new Chain[BLOCKS];

    CollatzRecords(double scale) {
        blockSize = Workload.side(3_200_000, scale, 1);
    }

    static Chain follow(long start) {
        long n = start;
        long peak = start;
        int steps = 0;
        while (n != 1) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            peak = Math.max(peak, n);
            steps++;
        }
        return new Chain(start, steps, peak);
    }

    @Override
    public void run() {
        Comparator<Chain> byLength = Comparator.comparingInt(Chain::steps).thenComparingLong(c -> -c.start());
        for (int b = 0; b < BLOCKS; b++) {
            Chain best = LongStream.rangeClosed(b * blockSize + 1, (b + 1) * blockSize)
                    .parallel()
                    .mapToObj(CollatzRecords::follow)
                    .max(byLength)
                    .orElseThrow();
            longest[b] = b == 0 || best.steps() > longest[b - 1].steps() ? best : longest[b - 1];
        }
    }

    @Override
    public String result() {
        long[][] table = new long[BLOCKS][];
        for (int b = 0; b < BLOCKS; b++) {
            table[b] = new long[] {longest[b].start(), longest[b].steps(), longest[b].peak()};
        }
        return Workload.exact(table);
    }
}
