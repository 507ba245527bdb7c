import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Kernels whose blocks load rows into shared memory together. The sizes leave blocks and tiles partly full. */
public final class Tiles {
    private static final String OF_LANES = "at(copies.lane_row(copy)", OF_ELEMENTS = "at(copies.element_row(copy)", COMMON = "at(0, tile_round)";

    private static double[][] noise(int rows, int columns) {
        java.util.SplittableRandom random = new java.util.SplittableRandom(rows * 1000L + columns);
        double[][] matrix = new double[rows][];
        Arrays.setAll(matrix, row -> random.doubles(columns, -1, 1).toArray());
        return matrix;
    }

    private static double dot(double[] x, double[] y) {
        double sum = 0;
        for (int k = 0; k < x.length; k++) sum += x[k] * y[k];
        return sum;
    }

    private static double[][] dots(double[][] a, double[][] b) {
        double[][] c = new double[a.length][b.length];
        Cases.range(a.length).forEach(i -> {
            for (int j = 0; j < b.length; j++) c[i][j] += dot(a[i], b[j]);
        });
        return c;
    }

    @Tuned(OF_LANES) @Check.Offloads public static Object rowsTimesRowsOfEverySize() {
        List<Object> all = new ArrayList<>();
        for (int[] size : new int[][] {{70, 131, 150}, {32, 128, 160}, {33, 129, 161}, {1, 32, 1}, {67, 257, 31}, {40, 50, 0}}) {
            all.add(dots(noise(size[0], size[2]), noise(size[1], size[2])));
        }
        return all.toArray();
    }

    @Tuned("even_limits[0]") @Check.Offloads public static Object rowsThatStopBeingEquallyLong() {
        double[][] a = noise(70, 150), b = noise(131, 150), even = dots(a, b);
        for (int i = 0; i < a.length; i += 3) a[i] = Arrays.copyOf(a[i], 150 - i);
        return new Object[] {even, dots(a, b)};
    }

    @Tuned(OF_LANES) public static Object aShortRowStillThrows() {
        double[][] a = noise(70, 150), b = noise(131, 150), even = dots(a, b);
        b[77] = new double[149];
        return new Object[] {even, Cases.originOf(() -> dots(a, b))};
    }

    @Tuned(OF_LANES) @Check.Offloads public static Object rowsThatRepeatOrLieInNoOrder() {
        double[][] a = noise(70, 150), b = noise(131, 150), few = noise(7, 150);
        for (int j = 0; j < b.length; j += 2) b[j] = few[j % 7];
        for (int i = 0; i < a.length; i += 3) a[i] = a[i / 2];
        return dots(a, b);
    }

    @Tuned(OF_ELEMENTS) @Check.Offloads public static Object entriesAreAddedToOnce() {
        double[][] a = noise(75, 141), b = noise(141, 133), c = noise(75, 133);
        Cases.range(75).forEach(i -> {
            for (int k = 0; k < 141; k++) {
                for (int j = 0; j < 133; j++) c[i][j] += a[i][k] * b[k][j];
            }
        });
        return c;
    }

    @Tuned(OF_ELEMENTS) @Check.Offloads public static Object columnsTimesColumnsOfNarrowTypes() {
        int n = 139, depth = 170;
        byte[] a = new byte[depth * n];
        char[] b = new char[depth * n];
        int[] noise = Cases.randomInts(depth * n, 1 << 16);
        for (int at = 0; at < noise.length; at++) {
            a[at] = (byte) noise[at];
            b[at] = (char) (noise[at] * 7);
        }
        long[] c = new long[n * n];
        java.util.stream.LongStream.range(3, n).parallel().forEach(i -> {
            for (int j = 5; j < n; j++) {
                long sum = 0;
                for (int k = 0; k < depth; k++) sum = sum * 3 + a[k * n + (int) i] * b[k * n + j];
                c[(int) i * n + j] = sum;
            }
        });
        return c;
    }

    @Tuned(OF_LANES) @Check.Offloads public static Object countersFallSkipAndIncludeTheirLimits() {
        double[][] a = noise(70, 200), b = noise(100, 200), falling = new double[70][100], rising = new double[70][100];
        Cases.range(70).forEach(i -> {
            for (int j = 0; j < 100; j++) {
                double sum = 0;
                int k = 199;
                for (; k >= 4; k -= 3) sum = sum / 2 + a[i][k] * b[j][k - 1];
                falling[i][j] = sum + k;
            }
        });
        Cases.range(70).forEach(i -> {
            for (int j = 0; j < 100; j++) {
                double sum = 0;
                int k = 7;
                for (; k <= 199; k += 2) sum = sum / 2 + a[i][k] * b[j][206 - k];
                rising[i][j] = sum + k;
            }
        });
        return new Object[] {falling, rising};
    }

    @Tuned(OF_LANES) @Check.Offloads public static Object onlySomeResultsAreStored() {
        double[][] a = noise(70, 150), b = noise(131, 150), c = noise(70, 131);
        Cases.range(70).forEach(i -> {
            for (int j = 0; j < 131; j++) {
                double product = dot(a[i], b[j]);
                if (product > 0) c[i][j] += product;
            }
        });
        return c;
    }

    @Tuned(OF_LANES) @Check.Offloads public static Object anOuterLoopFillsThemAgain() {
        double[][] a = noise(70, 450), b = noise(131, 450), c = new double[70][131];
        Cases.range(70).forEach(i -> {
            for (int j = 0; j < 131; j++) {
                double total = 0;
                for (int part = 0; part < 3; part++) {
                    double sum = 0;
                    for (int k = 0; k < 100 + 25 * part; k++) sum += Math.abs(a[i][150 * part + k] - b[j][150 * part + k]);
                    total = total * 2 + sum;
                }
                c[i][j] = total;
            }
        });
        return c;
    }

    @Tuned(COMMON) @Check.Offloads public static Object allPairsAreMapped() {
        double[] x = noise(1, 777)[0], y = noise(2, 777)[1];
        List<Object> all = new ArrayList<>();
        for (int count : new int[] {777, 1, 128, 129}) {
            all.add(Cases.range(count).map(i -> {
                int near = 0;
                for (int j = 0; j < x.length; j++) near += Math.abs(x[i] - x[j]) < y[j] ? 1 : 0;
                return near;
            }).toArray());
        }
        return all.toArray();
    }

    @Tuned("jw_team<4, 1>") @Check.Offloads public static Object aThreadHasSeveralElementsOfMany() {
        int[] keys = Cases.randomInts(300_001, 1000), table = Cases.randomInts(300, 1000), sums = Cases.randomInts(300_001, 9);
        Cases.range(keys.length).forEach(i -> {
            for (int entry : table) sums[i] += entry ^ keys[i];
        });
        return sums;
    }

    @Tuned(OF_ELEMENTS) @Check.Offloads public static Object anElementWalksItsOwnRowAgainAndAgain() {
        double[][] points = noise(333, 200), centres = noise(20, 200);
        return Cases.range(333).map(i -> {
            int best = -1;
            double most = Double.NEGATIVE_INFINITY;
            for (int c = 0; c < centres.length; c++) {
                double product = dot(points[i], centres[c]);
                if (product > most) {
                    most = product;
                    best = c;
                }
            }
            return best;
        }).toArray();
    }

    private static double pullOn(double[] x, double[] mass, int i) {
        double pull = 0;
        for (int j = 0; j < x.length; j++) {
            double distance = x[j] - x[i], square = distance * distance * x[x.length - 1 - j] * x[x.length - 1 - j];
            pull += mass[j] / Math.sqrt(square + mass[i] * (1 + mass[x.length - 1 - j]));
        }
        return pull;
    }

    /** One element meets an extreme operand, and then all do, since the kernel no longer tries. */
    @Tuned("jw_each_in_haste") @Check.Offloads public static Object anElementDoubtsWhileItsBlockGoesOn() {
        double[] x = noise(1, 555)[0], mass = new double[555], added = new double[555];
        Arrays.setAll(mass, i -> 1 + i % 7);
        List<Object> all = new ArrayList<>();
        for (int call = 0; call < 3; call++) {
            Cases.range(555).forEach(i -> added[i] += pullOn(x, mass, i));
            all.add(Cases.range(555).mapToDouble(i -> pullOn(x, mass, i)).toArray());
            mass[300] = 0;
        }
        all.add(added);
        return all.toArray();
    }

    @Tuned("jw_each_in_haste") @Check.Offloads public static Object aDoubtedSumIsNotKeptInAnEntry() {
        int n = 555;
        double[] x = noise(1, n)[0], y = noise(2, n)[1], mass = noise(3, n)[2], weights = {1, 2, 3}, sums = new double[n];
        x[300] = 1e200;
        Cases.range(n).forEach(i -> {
            double pull = 0;
            for (int j = 0; j < n; j++) pull += mass[j] * y[n - 1 - j] * mass[n - 1 - j] / (x[i] + y[j]);
            for (int k = 0; k < 3; k++) sums[i] += pull * weights[k];
        });
        return sums;
    }
}
