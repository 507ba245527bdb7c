import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Rows that are updated in place from one of their own entries, as in an elimination, with the rounds dealt out to lanes. */
public final class Pivots {
    private static final String WAITS = "jw_read_together", GUARDS = "jw_collides", SPREAD = "launch.lanes * 1";
    private static final int N = 70;

    private static double[][] system() {
        SplittableRandom random = new SplittableRandom(1);
        double[][] a = new double[N][];
        for (int i = 0; i < N; i++) (a[i] = random.doubles(N).toArray())[i] += N;
        return a;
    }

    private static int[][] roads(int least) {
        SplittableRandom random = new SplittableRandom(2);
        int[][] lengths = new int[N][];
        for (int i = 0; i < N; i++) lengths[i] = random.ints(N, least, 500).toArray();
        return lengths;
    }

    private static IntStream below(int k) {
        return IntStream.range(k + 1, N).parallel();
    }

    @Tuned(SPREAD) @Check.Offloads public static Object thePivotsColumnIsLeftAlone() {
        double[][] a = system();
        for (int step = 0; step < N - 1; step++) {
            int k = step;
            below(k).forEach(i -> {
                for (int j = k + 1; j < N; j++) a[i][j] -= a[i][k] / a[k][k] * a[k][j];
            });
        }
        return a;
    }

    @Tuned(WAITS) @Check.Offloads public static Object theLoopClearsThePivotsColumn() {
        double[][] a = system();
        double[] b = a[3].clone();
        for (int step = 0; step < N - 1; step++) {
            int k = step;
            below(k).forEach(i -> {
                double factor = a[i][k] / a[k][k];
                for (int j = k; j < N; j++) a[i][j] -= factor * a[k][j];
                b[i] -= factor * b[k];
            });
        }
        return new Object[] {a, b};
    }

    @Tuned(WAITS) @Check.Offloads public static Object theFactorIsStoredAndReadBack() {
        double[] a = new SplittableRandom(3).doubles(N * N).toArray();
        for (int step = 0; step < N - 1; step++) {
            int k = step;
            below(k).forEach(i -> {
                a[i * N + k] /= a[k * N + k];
                for (int j = k + 1; j < N; j++) a[i * N + j] -= a[i * N + k] * a[k * N + j];
            });
        }
        return a;
    }

    @Tuned(WAITS) @Check.Offloads public static Object allOtherRowsAreEliminated() {
        double[][] a = system();
        for (int step = 0; step < N; step++) {
            int k = step;
            Cases.range(N).filter(i -> i != k).forEach(i -> {
                double factor = a[i][k] / a[k][k];
                for (int j = 0; j < N; j++) a[i][j] -= factor * a[k][j];
            });
        }
        return a;
    }

    @Tuned(GUARDS) @Check.Offloads public static Object shortestPaths() {
        int[][] d = roads(1), next = roads(0);
        for (int step = 0; step < N; step++) {
            int k = step;
            Cases.range(N).forEach(i -> {
                for (int j = 0; j < N; j++) {
                    if (d[i][k] + d[k][j] >= d[i][j]) continue;
                    d[i][j] = d[i][k] + d[k][j];
                    next[i][j] = next[i][k];
                }
            });
        }
        return new Object[] {d, next};
    }

    /** From the 40th step on, the entry that all rounds read is written too, and later rounds must see that. */
    @Tuned(GUARDS) @Check.Offloads public static Object theGuessFailsInALateStep() {
        int[][] d = roads(1);
        for (int step = 0; step < N; step++) {
            int k = step, toll = step < 40 ? 2 : -2;
            Cases.range(N).forEach(i -> {
                for (int j = 0; j < N; j++) {
                    if (d[i][k] + toll < d[i][j]) d[i][j] = d[i][k] + toll + j % 2;
                }
            });
        }
        return d;
    }

    @Tuned(GUARDS) @Check.Offloads public static Object theGuessFailsAtOnce() {
        double[][] a = system();
        Cases.range(N).forEach(i -> {
            for (int j = 0; j < N; j++) {
                if (a[i][j] > 0.2) a[i][j] /= a[i][9];
            }
        });
        return a;
    }

    /** In each of these a round depends on an earlier one, or on the order of the stores. */
    @Check.Offloads public static Object roundsThatMustKeepTheirOrder() {
        double[][] a = system(), b = system(), c = system(), d = system(), e = system();
        Cases.range(N).forEach(i -> {
            for (int j = 0; j < N; j++) a[i][j] /= a[i][20];
        });
        Cases.range(N).forEach(i -> {
            b[i][30] = 1;
            for (int j = 0; j < N; j++) b[i][j] += j;
        });
        Cases.range(N).forEach(i -> {
            for (int j = 1; j < N; j++) c[i][j] *= 2;
            c[i][0] += c[i][N - 1];
        });
        Cases.range(N).forEach(i -> {
            d[i][0] += 1;
            for (int j = 1; j < N; j++) d[i][j] += d[i][0];
            d[i][0] += 1;
        });
        Cases.range(N).forEach(i -> {
            for (int k = 0; k < 5; k++) {
                for (int j = 0; j < N; j++) {
                    if (j != k) e[i][j] += e[i][k];
                }
            }
        });
        return new Object[] {a, b, c, d, e};
    }

    @Check.Offloads public static Object rowsOfDifferentLengths() {
        double[][] a = new double[N][];
        for (int i = 0; i < N; i++) a[i] = new SplittableRandom(i).doubles(N + i).toArray();
        below(4).forEach(i -> {
            double factor = a[i][4];
            for (int j = 0; j < N; j++) a[i][j] -= factor * a[4][j];
        });
        return a;
    }

    public static Object aLaneThrows() {
        double[][] a = system();
        int[] columns = IntStream.range(0, N).map(j -> j == 32 ? -1 : j).toArray();
        double[] weights = a[0].clone();
        return Cases.originOf(() -> Cases.range(N).forEach(i -> {
            double first = a[i][0];
            for (int j = 0; j < N; j++) a[i][j] -= first * weights[i == 50 ? columns[j] : j];
        }));
    }
}
