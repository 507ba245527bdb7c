import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Rows that an element makes and keeps, halves of a matrix and second counters, with the rounds dealt out to lanes. */
public final class MadeRows {
    private static final String TOGETHER = "jw_keep_together", SPREAD = "launch.lanes * 1";
    private static final int N = 75;

    record Profile(int id, long[] values, double scale) {}

    @Tuned(TOGETHER) @Check.Offloads public static Object aRowIsReturned() {
        return Cases.range(N).mapToObj(i -> {
            double[] row = new double[N + i];
            for (int j = 3; j < row.length; j++) row[j] += Math.sqrt(i * j);
            return row;
        }).toArray(double[][]::new);
    }

    @Tuned(TOGETHER) @Check.Offloads public static Object anInnerStreamMakesIt() {
        double[][] a = Cases.matrix(N, N);
        return Arrays.stream(a).parallel().map(row -> IntStream.range(5, N).mapToDouble(j -> {
            double sum = 0;
            for (int k = 0; k < N; k++) sum += row[k] * a[k][j];
            return sum;
        }).toArray()).toList().toArray();
    }

    @Tuned(TOGETHER) @Check.Offloads public static Object itIsHeldByARecordAndMayBeDropped() {
        List<Profile> profiles = Cases.range(N).filter(i -> i % 3 > 0).mapToObj(i -> {
            long[] values = new long[N];
            values[0] = -i;
            for (int j = 1; j < N; j++) values[j] = (long) i << j % 40;
            return new Profile(i, values, i / 4.0);
        }).filter(profile -> profile.id() != 10).toList();
        return profiles.stream().map(profile -> new Object[] {profile.id(), profile.values(), profile.scale()}).toArray();
    }

    @Check.Offloads public static Object roundsOfAMadeRowThatMustKeepTheirOrder() {
        return new Object[] {
            Cases.range(N).mapToObj(i -> {
                int[] sums = new int[N];
                for (int j = 1; j < N; j++) sums[j] = sums[j - 1] + i * j;
                return sums;
            }).toArray(),
            Cases.range(N).mapToObj(i -> {
                int[] counts = new int[8];
                for (int j = 0; j < N; j++) counts[i * j % 8]++;
                return counts;
            }).toArray(),
            Cases.range(N).mapToObj(i -> {
                int[] row = new int[N + 1];
                for (int j = 0; j < N; j++) row[j] = i + j;
                row[N] = row[i] + row[N - 1];
                return row;
            }).toArray(),
        };
    }

    @Tuned(SPREAD) @Check.Offloads public static Object theUpperHalfIsMirrored() {
        int[][] m = new int[N][N];
        Cases.range(N).forEach(i -> {
            m[i][i] = -1;
            for (int j = i + 1; j < N; j++) m[i][j] = m[j][i] = 100 * i + j;
        });
        return m;
    }

    @Tuned(SPREAD) @Check.Offloads public static Object theLowerHalfWithItsDiagonal() {
        int[] m = new int[N * N];
        Cases.range(N).forEach(i -> {
            for (int j = 0; j <= i; j++) {
                m[i * N + j] += 100 * i + j;
                m[j * N + i] += 7;
            }
        });
        return m;
    }

    /** Here the two do meet in different rounds. */
    @Check.Offloads public static Object mirrorsThatOverlap() {
        int[][] a = new int[N][N], b = new int[N][N + 1];
        Cases.range(N).forEach(i -> {
            for (int j = 0; j < N; j++) {
                a[i][j] += j;
                a[i][N - 1 - j] *= 3;
            }
        });
        Cases.range(N).forEach(i -> {
            for (int j = i; j < N; j++) b[i][j + 1] = b[i][j] + 1;
        });
        return new Object[] {a, b};
    }

    @Tuned(SPREAD) @Check.Offloads public static Object aSecondCounter() {
        int[] pixels = new int[3 * N * N];
        Cases.range(N).forEach(y -> {
            int at = 3 * N * y;
            long falling = Long.MIN_VALUE + 20;
            for (int x = 2; x < N; x++, at += 3) pixels[at] = (int) (falling-- >> 58) * x + y;
        });
        return pixels;
    }

    @Check.Offloads public static Object secondCountersThatWrapOrOutliveTheLoop() {
        return Cases.range(N).mapToLong(i -> {
            long hash = 0, wide = i;
            int wrapping = Integer.MAX_VALUE - 9, kept = 0, old = 0;
            for (int x = i; x > -20; x--, wrapping += 1 << 29) {
                hash = hash * 31 + wrapping + wide++ + old;
                old = kept++;
            }
            int rounds = 0;
            for (int x = Integer.MAX_VALUE - 3; x <= Integer.MAX_VALUE; x++, rounds++) {
                hash += wide += 5;
                if (rounds == 9) break;
            }
            for (long x = (1L << 32) - 5; x < (1L << 32) + i; x++) hash += rounds++;
            return hash + kept;
        }).toArray();
    }
}
