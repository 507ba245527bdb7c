import java.util.Arrays;
import java.util.stream.LongStream;

/** Loops inside an element: those that may be spread over threads, and those that only look so. */
public final class Loops {
    static final int ROWS = 24, WIDTH = 301;

    static int[] grid() {
        return Cases.randomInts(ROWS * WIDTH, 1000);
    }

    @Check.Offloads public static Object independentIterations() {
        int[] in = grid(), backwards = new int[in.length], strided = grid(), triangle = grid(), channels = new int[3 * in.length];
        Cases.range(ROWS).forEach(y -> {
            for (int x = WIDTH - 1; x >= 0; x--) backwards[y * WIDTH + x] = in[y * WIDTH + WIDTH - 1 - x];
            for (int x = 2; x <= WIDTH - 1; x += 7) strided[x * ROWS + y] *= x;
            for (int x = 0; x < 13 * y - 20; x++) triangle[y * WIDTH + x] -= y;
        });
        Cases.range(ROWS).forEach(y -> {
            for (int x = 0; x < WIDTH; x++) {
                for (int c = 0; c < 3; c++) channels[(y * WIDTH + x) * 3 + c] += in[y * WIDTH + x] >> c;
            }
        });
        return new Object[] {backwards, strided, triangle, channels};
    }

    @Check.Offloads public static Object dependentIterationsKeepTheirOrder() {
        int[] prefix = grid(), shifted = grid(), overlapping = new int[ROWS * WIDTH], twoPasses = grid(), mirrored = grid();
        Cases.range(ROWS).forEach(y -> {
            for (int x = 1; x < WIDTH; x++) prefix[y * WIDTH + x] += prefix[y * WIDTH + x - 1];
        });
        Cases.range(ROWS).forEach(y -> {
            for (int x = 0; x < WIDTH - 33; x++) shifted[y * WIDTH + x] = shifted[y * WIDTH + x + 33];
        });
        Cases.range(ROWS).forEach(y -> {
            for (int x = 0; x < 100; x++) {
                for (int k = 0; k < 3; k++) overlapping[y * WIDTH + 2 * x + k] = 10 * x + k;
            }
        });
        Cases.range(ROWS).forEach(y -> {
            for (int x = 0; x < WIDTH; x++) twoPasses[y * WIDTH + x] += x;
            for (int x = 0; x < WIDTH; x++) mirrored[y * WIDTH + x] = twoPasses[y * WIDTH + WIDTH - 1 - x];
        });
        return new Object[] {prefix, shifted, overlapping, twoPasses, mirrored};
    }

    /** The same lambda is independent in one call, and not in the next. */
    @Check.Offloads public static Object independenceIsCheckedOnEachCall() {
        int[] a = grid(), b = grid();
        for (int[] call : new int[][] {{1, 0, 0}, {0, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}}) {
            int stride = call[0], ahead = call[1];
            int[] to = call[2] == 0 ? b : a;
            Cases.range(ROWS).forEach(y -> {
                for (int x = 0; x < WIDTH - 1; x++) to[y * WIDTH + x * stride + ahead] += 3 * a[y * WIDTH + x];
            });
        }
        return new Object[] {a, b};
    }

    @Check.Offloads public static Object valuesCarriedOutOfALoop() {
        int[] in = grid(), firstLarge = new int[ROWS];
        float[] sums = new float[ROWS];
        long[] fibonacci = new long[ROWS];
        Cases.range(ROWS).forEach(y -> {
            for (int x = 0; x < WIDTH; x++) sums[y] += 1f / (in[y * WIDTH + x] + 0.01f);
            int at = 0;
            while (at < WIDTH && in[y * WIDTH + at] < 995) at++;
            firstLarge[y] = at;
            long a = 0, b = 1;
            int left = 5 * y;
            do {
                long next = a + b;
                a = b;
                b = next;
            } while (--left > 0);
            fibonacci[y] = a;
        });
        return new Object[] {sums, firstLarge, fibonacci};
    }

    @Check.Offloads public static Object countersAndIndexesWrap() {
        int[] nearTheTop = new int[ROWS * 100], wrapped = new int[ROWS];
        long[] far = new long[Cases.N];
        Cases.range(ROWS).forEach(y -> {
            for (int x = Integer.MAX_VALUE - 100; x < Integer.MAX_VALUE; x++) nearTheTop[y * 100 + (Integer.MAX_VALUE - 1 - x)] = x;
        });
        Cases.range(ROWS).forEach(y -> {
            for (int x = Integer.MAX_VALUE - y; x > 0; x++) wrapped[y + Integer.MIN_VALUE + Integer.MIN_VALUE]++;
            for (byte b = 120; b > 0; b++) wrapped[y] += b;
        });
        LongStream.rangeClosed(Long.MAX_VALUE - far.length + 1, Long.MAX_VALUE).parallel()
                .forEach(i -> far[(int) (Long.MAX_VALUE - i)] = i + 100);
        return new Object[] {nearTheTop, wrapped, far};
    }

    @Check.Offloads public static Object setAllOfEachType() {
        int[] ints = new int[Cases.N], one = new int[1];
        long[] longs = new long[Cases.N];
        double[] doubles = new double[Cases.N];
        Arrays.parallelSetAll(ints, Integer::reverse);
        Arrays.parallelSetAll(longs, i -> (long) ints[i] * i);
        Arrays.parallelSetAll(doubles, i -> doubles[i] + longs[doubles.length - 1 - i] / 3.0);
        Arrays.parallelSetAll(one, i -> 7);
        Arrays.parallelSetAll(new int[0], i -> 1 / i);
        return new Object[] {ints, longs, doubles, one};
    }
}
