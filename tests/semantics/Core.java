import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Arithmetic, control flow, flat arrays, exceptions and sorting. */
@SuppressWarnings({"fallthrough", "lossy-conversions"}) // Both are under test.
public final class Core {
    static final int N = 4096;
    static final int[] INTS = {0, 1, -1, 7, -7, 31, 32, 33, 64, 46341, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 0.5, -0.5, 0.49999999999999994, 2.5, -2.5, 1e-40, 4.9e-324, 3e9, -1e19,
        1e300, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static int factor;

    static void each(int n, IntConsumer body) {
        IntStream.range(0, n).parallel().forEach(body);
    }

    @Check.Offloads public static Object integersWrap() {
        int n = INTS.length;
        long[] out = new long[n * n * 8];
        each(n * n, i -> {
            int a = INTS[i / n], b = INTS[i % n], at = i * 8;
            out[at] = a * a >> 20;
            out[at + 1] = (a << b) ^ (a >> b) + (a >>> b);
            out[at + 2] = ((long) a << b) ^ ((long) a >>> b);
            out[at + 3] = b == 0 ? 0 : a / b;
            out[at + 4] = b == 0 ? 0 : a % b + 31L * Math.floorMod(a, b);
            out[at + 5] = (long) a * 100 + Math.abs(a) + -a;
            out[at + 6] = a + 1 > a ? 1 : 0;
            out[at + 7] = Integer.bitCount(a) + 64 * Integer.numberOfLeadingZeros(a) + 4096L * Integer.rotateLeft(a, b);
        });
        return out;
    }

    @Check.Offloads public static Object conversionsSaturate() {
        long[] out = new long[DOUBLES.length * 6];
        each(DOUBLES.length, i -> {
            double d = DOUBLES[i];
            out[6 * i] = (int) d;
            out[6 * i + 1] = (long) d;
            out[6 * i + 2] = (byte) d + (char) d + (short) d;
            out[6 * i + 3] = Math.round(d);
            out[6 * i + 4] = Math.round((float) d);
            out[6 * i + 5] = Float.floatToIntBits((float) d);
        });
        return out;
    }

    @Check.Offloads public static Object floatingPointCorners() {
        int n = DOUBLES.length;
        double[] out = new double[n * n * 7];
        each(n * n, i -> {
            double a = DOUBLES[i / n], b = DOUBLES[i % n];
            int at = 7 * i;
            out[at] = Math.min(a, b);
            out[at + 1] = Math.max((float) a, (float) b);
            out[at + 2] = a % b;
            out[at + 3] = (a < b ? 1 : 0) + (a >= b ? 2 : 0) + (!(a > b) ? 4 : 0) + (a != b ? 8 : 0) + 16 * Double.compare(a, b);
            out[at + 4] = (float) a * (float) b;
            out[at + 5] = Math.signum(a) * Math.rint(b);
            out[at + 6] = 1 / Math.sqrt(a) + Math.floor(b);
        });
        return out;
    }

    @Check.Offloads public static Object multiplyAddIsNotFused() {
        double[] in = new SplittableRandom(1).doubles(N + 3).toArray(), out = new double[3 * N];
        each(N, i -> {
            out[3 * i] = in[i] * in[i + 1] - in[i + 2] * in[i + 3];
            out[3 * i + 1] = (float) in[i] * (float) in[i + 1] + (float) in[i + 2];
            out[3 * i + 2] = Math.fma(in[i], in[i + 1], -in[i + 2]);
        });
        return out;
    }

    /** Two results that are each within 1 ulp of the truth are equal or neighbours. Returns the functions that stray. */
    @Check.Offloads public static Object mathStaysWithinOneUlp() {
        DoubleUnaryOperator[][] pairs = {{Math::sin, StrictMath::sin}, {Math::cos, StrictMath::cos},
            {Math::exp, StrictMath::exp}, {Math::log, StrictMath::log},
            {Math::asin, StrictMath::asin}, {Math::atan, StrictMath::atan}, {Math::cbrt, StrictMath::cbrt},
            {x -> Math.pow(x, 2.7), x -> StrictMath.pow(x, 2.7)}, {x -> Math.pow(1, x), x -> StrictMath.pow(1, x)}};
        SplittableRandom random = new SplittableRandom(6);
        double[] in = new double[1 << 18], out = new double[in.length];
        Arrays.setAll(in, i -> i < DOUBLES.length ? DOUBLES[i] : Math.scalb(random.nextDouble(-1, 1), i % 64 == 0 ? i % 1009 : i % 16 - 5));
        StringBuilder strays = new StringBuilder("strays:");
        for (int f = 0; f < pairs.length; f++) {
            DoubleUnaryOperator function = pairs[f][0];
            each(in.length, i -> out[i] = function.applyAsDouble(in[i]));
            for (int i = 0; i < in.length; i++) {
                double reference = pairs[f][1].applyAsDouble(in[i]);
                if (Double.compare(out[i], reference) == 0 || Math.nextAfter(out[i], reference) == reference) continue;
                strays.append(' ').append(f);
                break;
            }
        }
        return strays;
    }

    @Check.Offloads public static Object narrowTypes() {
        byte[] bytes = new byte[N];
        new SplittableRandom(2).nextBytes(bytes);
        char[] chars = new char[N];
        short[] shorts = new short[N];
        boolean[] flags = new boolean[N];
        float[] floats = new float[N];
        each(N, i -> {
            floats[i] = ((bytes[i] & 0xff) >> 4) - 8;
            chars[i] = (char) (bytes[i] * 3 & 0x3fff);
            shorts[i] = (short) ((char) bytes[i] + 40000);
            flags[i] = bytes[i] < 0;
            bytes[i] += 200;
        });
        return new Object[] {bytes, chars, shorts, flags, floats};
    }

    @Check.Offloads public static Object controlFlow() {
        int[] out = new int[N];
        each(N, i -> {
            int v = i - 100, k = 0, r, t;
            rows:
            for (; k < i % 9; k++) {
                for (int j = 0; ; j++) {
                    if (j > k) continue rows;
                    if (j * k == 12) break rows;
                }
            }
            switch (v) {
                case -100: case 3: r = t = 5; break;
                case 1000: k++;
                case 3000: r = t = k; break;
                default: r = t = v >= 0 && v <= 1 ? 9 : -k;
            }
            out[i] = r * 31 + t + k + switch (i % 4) { case 0 -> 1; case 1 -> 10; case 2 -> 100; default -> 1000; };
        });
        return out;
    }

    @Check.Offloads public static Object oneArrayUnderTwoNames() {
        int[] a = IntStream.range(0, N).toArray(), b = a;
        each(N / 2, i -> {
            int first = a[2 * i];
            b[2 * i] = b[2 * i + 1] * 10;
            a[2 * i + 1] = first + a[2 * i];
        });
        return a;
    }

    @Check.Offloads public static Object unwrittenElementsSurvive() {
        int[] out = new int[N];
        Arrays.fill(out, -5);
        each(N / 2, i -> {
            if (i % 3 == 0) out[i * 7 % (N / 2) + 100] = i;
        });
        return out;
    }

    /** Another thread owns the odd bytes while streams write the even ones: none of its writes may be undone. */
    @Check.Offloads public static Object neighbourKeepsItsWrites() throws InterruptedException {
        byte[] data = new byte[1 << 20];
        AtomicBoolean stop = new AtomicBoolean(), lost = new AtomicBoolean();
        Thread neighbour = new Thread(() -> {
            for (byte round = 0; !stop.get(); round++) {
                for (int i = 1; i < data.length; i += 2) {
                    if (data[i] != round) lost.set(true);
                    data[i] = (byte) (round + 1);
                }
            }
        });
        neighbour.start();
        for (int round = 0; round < 50; round++) each(data.length / 2, i -> data[2 * i]++);
        stop.set(true);
        neighbour.join();
        return lost.get() + " " + data[0] + " " + data[data.length - 2];
    }

    @Check.Offloads public static Object oneSiteSeesNewValuesAndClasses() {
        int[] out = new int[N];
        for (IntUnaryOperator op : new IntUnaryOperator[] {x -> x + 1, x -> x * x, Integer::reverse}) {
            for (int round = 1; round <= 3; round++) {
                int offset = round;
                factor = 2 * round;
                out[round] = -round;
                each(N, i -> out[i] += op.applyAsInt(i + offset) * factor);
            }
        }
        return out;
    }

    @Check.Offloads public static Object rangesAtTheEdges() {
        int[] out = new int[2 * N];
        IntStream.rangeClosed(Integer.MAX_VALUE - N + 1, Integer.MAX_VALUE).parallel().forEach(i -> out[Integer.MAX_VALUE - i] = i);
        IntStream.range(-N, 0).parallel().forEach(i -> out[2 * N + i] = i);
        IntStream.range(5, -5).parallel().forEach(i -> out[0] = 1);
        return out;
    }

    public static Object indexOutOfBounds() {
        int[] data = new int[N];
        each(N, i -> data[i + 1] = i);
        return data;
    }

    public static Object divisionByZero() {
        long[] data = new long[N];
        each(N, i -> data[i] = 100L / (i - 77));
        return data;
    }

    public static Object nullArray() {
        int[] missing = null, data = new int[N];
        each(N, i -> data[i] = i == 99 ? missing[0] : i);
        return data;
    }

    public static Object noElementRunsTwiceAfterAFault() {
        int[] runs = new int[1 << 24];
        try {
            each(runs.length, i -> runs[i] += 1 + 0 / (i - (runs.length - 9)));
            return "no exception";
        } catch (ArithmeticException e) {
            int most = 0;
            for (int count : runs) most = Math.max(most, count);
            return most <= 1;
        }
    }

    public static Object sideEffectsStillHappen() {
        StringBuffer text = new StringBuffer();
        int[] total = new int[1];
        each(N, i -> text.append('x'));
        each(N, i -> {
            synchronized (total) {
                total[0] += i;
            }
        });
        return text.length() + " " + total[0];
    }

    public static Object orderedStreamsKeepTheirOrder() {
        int[] a = new int[N], b = new int[N];
        IntStream.range(1, N).forEach(i -> a[i] = a[i - 1] + i);
        IntStream.range(1, N).parallel().forEachOrdered(i -> b[i] = b[i - 1] * 3 + i);
        return new Object[] {a, b};
    }

    @Check.Offloads public static Object sortOrdersZerosAndNaNs() {
        SplittableRandom random = new SplittableRandom(3);
        double[] doubles = new double[100_000];
        float[] floats = new float[doubles.length];
        for (int i = 0; i < doubles.length; i++) {
            doubles[i] = i % 50 == 0 ? Double.longBitsToDouble(0xfff8000000000000L + i) : DOUBLES[random.nextInt(DOUBLES.length)];
            floats[i] = (float) doubles[i];
        }
        Arrays.sort(doubles);
        Arrays.parallelSort(floats);
        long bits = 0;
        for (double d : doubles) bits += Double.doubleToRawLongBits(d);
        return new Object[] {bits, doubles, floats};
    }

    @Check.Offloads public static Object sortTouchesOnlyItsRange() {
        long[] longs = new SplittableRandom(4).longs(100_001).toArray();
        int[] ints = new SplittableRandom(5).ints(100_001).toArray();
        Arrays.sort(longs, 13, 99_000);
        Arrays.parallelSort(ints, 1, 100_000);
        return new Object[] {longs, ints};
    }

    public static Object sortRejectsABadRange() {
        Arrays.sort(new int[100_000], 5, 100_001);
        return "no exception";
    }
}
