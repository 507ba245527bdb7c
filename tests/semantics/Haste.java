import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;

/** Square roots and divisions in the loops of few elements, which a kernel does without looking for extreme operands. */
public final class Haste {
    private static final String HASTE = "jw_hasty_";
    private static final int FEW = 250, EACH = 400, ALL = FEW * EACH;
    private static final double[] EXTREMES = {0.0, -0.0, 1, -3, Double.MIN_VALUE, -Double.MIN_NORMAL, 0x1.8p-1030, 1e-300, 0x1p-480,
        0x1.fffffffffffffp-481, 0x1p480, 0x1.fffffffffffffp479, -1e300, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

    private static long mix(long hash, double value) {
        return hash * 0x9e3779b97f4a7c15L + Double.doubleToLongBits(value);
    }

    private static long[] quotients(double[] a, double[] b, int each) {
        return Cases.range(a.length / each).mapToLong(i -> {
            long hash = 0;
            for (int at = i * each; at < (i + 1) * each; at++) hash = mix(mix(hash, a[at] / b[at]), a[at] / 9e4);
            return hash;
        }).toArray();
    }

    private static long[] roots(double[] x, int each) {
        return Cases.range(x.length / each).mapToLong(i -> {
            long hash = 0;
            for (int at = i * each; at < (i + 1) * each; at++) hash = mix(hash, Math.sqrt(x[at]));
            return hash;
        }).toArray();
    }

    /** (a * b - rest) / 2^54, which must be whole. */
    private static double topOfProduct(long a, long b, long rest) {
        return Math.multiplyHigh(a, b) * 1024 + (a * b - rest >>> 54);
    }

    /** A quotient is hardest to round when the divisor times a number of 54 bits all but equals the dividend. */
    @Tuned(HASTE) @Check.Offloads public static Object quotientsThatAreHardToRound() {
        SplittableRandom random = new SplittableRandom(1);
        double[] a = new double[ALL], b = new double[ALL];
        for (int at = 0; at < ALL; at++) {
            long divisor = at % 4 == 0 ? (1L << 53) - 1 - at / 8 * 2 : random.nextLong(1L << 52, 1L << 53) | 1, inverse = divisor;
            for (int step = 0; step < 5; step++) inverse *= 2 - divisor * inverse;
            long rest = at % 8 < 4 ? 1 : -1, halfway = inverse * rest & (1L << 54) - 1;
            a[at] = at % 97 == 0 ? (at % 2 - 0.5) * 0 : Math.scalb(topOfProduct(halfway, divisor, rest), random.nextInt(-400, 400));
            b[at] = Math.scalb(random.nextBoolean() ? (double) divisor : -divisor, random.nextInt(-400, 400));
        }
        return quotients(a, b, EACH);
    }

    /** So is a root when the square of such a number does. */
    @Tuned(HASTE) @Check.Offloads public static Object rootsThatAreHardToRound() {
        SplittableRandom random = new SplittableRandom(2);
        double[] x = new double[ALL];
        for (int at = 0; at < ALL; at++) {
            long rest = 1 + 8 * random.nextLong(-1 - at / 50, 1 + at / 50), root = 1;
            for (int bit = 3; bit < 55; bit++) root += (root * root - rest >>> bit & 1) << bit - 1;
            root = Math.max(root, (1L << 54) - root);
            x[at] = at % 97 == 0 ? 0 : Math.scalb(topOfProduct(root, root, rest), 2 * random.nextInt(-200, 200));
        }
        return roots(x, EACH);
    }

    /** After its first doubt a kernel takes care with all elements, so this reaches both ways. */
    @Tuned(HASTE) @Check.Offloads public static Object extremeOperands() {
        int count = EXTREMES.length * EXTREMES.length;
        double[] a = new double[count * 130], b = new double[a.length];
        java.util.Arrays.fill(a, 3);
        java.util.Arrays.fill(b, 7);
        Object[] usual = {quotients(a, b, 130), roots(a, 130)};
        for (int pair = 0; pair < count; pair++) {
            a[pair * 130 + pair % 130] = EXTREMES[pair / EXTREMES.length];
            b[pair * 130 + pair % 130] = EXTREMES[pair % EXTREMES.length];
        }
        return new Object[] {usual, quotients(a, b, 130), roots(a, 130), quotients(b, a, 130)};
    }

    /** One extreme operand, whose quotient is ordinary. */
    private static double[] tinyAt(int place) {
        double[] values = Cases.matrix(1, FEW)[0];
        for (int i = 0; i < FEW; i++) values[i] = i == place ? 0x1p-1040 : values[i] + 1;
        return values;
    }

    private static double halfOfRounds(double value, int rounds) {
        double sum = 0;
        for (int round = 0; round < rounds; round++) sum += value * (round + 1) / (value * (2 * round + 2));
        return sum;
    }

    @Tuned(HASTE) @Check.Offloads public static Object effectsHappenOnce() {
        double[] values = tinyAt(100), totals = new double[FEW];
        LongAdder sum = new LongAdder();
        Cases.range(FEW).forEach(i -> {
            double half = halfOfRounds(values[i], 150);
            totals[i] += half;
            sum.add((long) half);
            totals[i] += halfOfRounds(values[i], 140);
        });
        return new Object[] {totals, sum.sum()};
    }

    @Tuned(HASTE) @Check.Offloads public static Object aDoubtTakesNoExitAndGivesNoOutput() {
        double[] values = tinyAt(7);
        int[] table = Cases.randomInts(100, 1000), none = Cases.range(FEW).filter(i -> halfOfRounds(values[i], 150) > 100).toArray();
        return new Object[] {none, Cases.range(FEW).map(i -> table[(int) halfOfRounds(values[i], 150)]).toArray()};
    }

    @Tuned(HASTE) @Check.Offloads public static Object aDoubtEndsLoops() {
        double[] values = tinyAt(0);
        return Cases.range(FEW).mapToLong(i -> {
            long rounds = 0;
            for (double left = 64; left > 1; rounds++) left = left * values[i] / (2 * values[i]);
            for (long round = 0, end = (long) halfOfRounds(values[i], 150); round < end; round++) rounds = rounds * 31 + round;
            return rounds;
        }).toArray();
    }

    @Tuned(HASTE) @Check.Offloads public static Object aDoubtEndsALoopThatOnlyCountsItsRounds() {
        double[] values = Cases.matrix(1, FEW)[0];
        values[0] = 1e-200;
        return Cases.range(FEW).mapToLong(i -> {
            double root = 1;
            for (long round = 0; round < Long.MAX_VALUE; round++) {
                root = (root + values[i] / root) / 2;
                if (Math.abs(root * root - values[i]) <= 1e-12 * values[i]) return round;
            }
            return -1;
        }).toArray();
    }

    @Tuned(HASTE) public static Object aDoubtEndsALoopThatOnlyAnExceptionEnds() {
        double[] values = tinyAt(0);
        return Cases.thrownBy(() -> Cases.range(FEW).mapToDouble(i -> {
            double sum = 0;
            for (long round = 0, end = i == 0 ? Long.MAX_VALUE : 150; round < end; round++) {
                double half = values[i] * (round + 1) / (values[i] * (2 * round + 2));
                if (round > 200 && half < 1) throw new ArithmeticException();
                sum += half;
            }
            return sum;
        }).toArray());
    }

    /** Their registers leave room for few at a time. */
    @Tuned(HASTE) @Check.Offloads public static Object manyElementsWithLargeScratchArrays() {
        double[] values = tinyAt(7);
        return Cases.range(100_000).mapToDouble(i -> {
            double[] state = new double[70];
            for (int round = 0; round < 3 + i % 5; round++) {
                double carried = values[i % FEW];
                for (int at = 0; at < state.length; at++) carried = state[at] += carried / (at + round + 1);
            }
            return state[0] + state[69];
        }).toArray();
    }

    @Tuned(HASTE) @Check.Offloads public static Object scratchArraysStartAfresh() {
        double[] values = tinyAt(249);
        return Cases.range(FEW).mapToDouble(i -> {
            double[] sums = new double[4];
            for (int round = 1; round < 200; round++) sums[round % 4] += values[i] * round / (values[i] * 8);
            return sums[0] - sums[1] * sums[2] + sums[3];
        }).toArray();
    }
}
