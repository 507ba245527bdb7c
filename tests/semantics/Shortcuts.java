import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Code for which a kernel has a quicker way than the plain one. */
public final class Shortcuts {
    record Hit(int at) {}

    private static double distance(int value) {
        return value % 3 == 0 ? -1 : value % 3 == 1 ? Double.NaN : value * 0.25;
    }

    private static int place(int[] values, int wanted) {
        for (int at = 0; at < values.length; at++) {
            if (values[at] == wanted) return at;
        }
        return -1;
    }

    @Check.Offloads public static Object constantsThatMeanNone() {
        int[] values = Cases.randomInts(150, 300);
        Hit[] hits = IntStream.range(0, 300).mapToObj(Hit::new).toArray(Hit[]::new);
        return Cases.range(300).mapToDouble(i -> {
            double sum = 0;
            for (int value : values) {
                double near = distance(value + i), far = distance(value * i);
                if (near > 1e-6) sum += near;
                if (!(distance(value - i) >= 0)) sum -= 1;
                if ((value > i ? -0.0f : i) == 0) sum += far < 0 ? far : 2;
                Hit hit = value < i ? null : hits[value];
                if (hit != null) sum += hit.at;
            }
            int at = place(values, i);
            return at < 0 ? sum + at : sum * at;
        }).toArray();
    }

    @Tuned("jw_byte_to_float") @Check.Offloads public static Object bytesOfAnInt() {
        int[] words = new java.util.SplittableRandom(1).ints(Cases.N).toArray();
        float[] bytes = new float[6 * Cases.N];
        words[0] = 0;
        words[1] = -1;
        Cases.range(Cases.N).forEach(i -> {
            bytes[6 * i] = words[i] & 255;
            bytes[6 * i + 1] = words[i] >> 8 & 255;
            bytes[6 * i + 2] = words[i] >>> 16 & 255;
            bytes[6 * i + 3] = words[i] >> 24 & 255;
            bytes[6 * i + 4] = words[i] >> 12 & 255;
            bytes[6 * i + 5] = words[i] >> 28 & 255;
        });
        return bytes;
    }

    /** A kernel takes the length of a scratch array for a constant, and does not work out what it came from. */
    @Check.Offloads public static Object aByteThatIsTakenForAConstant() {
        int[] header = new int[267];
        return Cases.range(300).mapToDouble(i -> {
            int count = header.length * 257 & 255;
            float[] samples = new float[count];
            for (int at = 0; at < count; at++) samples[at] = i * at;
            return samples[i % 7] / count;
        }).toArray();
    }

    private static float shade(int word, int depth) {
        int green = word * 77 >> 8 & 255;
        return depth == 0 ? 0 : shade(word + 1, depth - 1) / 2 + shade(word + 2, depth / 2) + green;
    }

    @Check.Offloads public static Object aByteOutlastsARecursiveCall() {
        return Cases.range(300).mapToDouble(i -> shade(i, i % 9)).toArray();
    }

    @Tuned("jw_word_to_double") @Check.Offloads public static Object halvesOfALong() {
        long[] words = new java.util.SplittableRandom(2).longs(Cases.N).toArray();
        double[] halves = new double[5 * Cases.N];
        words[0] = 0;
        words[1] = -1;
        Cases.range(Cases.N).forEach(i -> {
            halves[5 * i] = words[i] >>> 32;
            halves[5 * i + 1] = words[i] & 0xffffffffL;
            halves[5 * i + 2] = words[i] >>> 63;
            halves[5 * i + 3] = words[i] >>> 31;
            halves[5 * i + 4] = words[i] & 0x1ffffffffL;
        });
        return halves;
    }

    @Tuned(", 8, true>") @Check.Offloads public static Object foldsInRunsOfAnyLength() {
        return LongStream.of(1, 7, 8, 9, 65_535, 3_000_001).mapToObj(count -> LongStream.range(-5, count - 5).parallel()
                .filter(i -> i * 0x9e3779b97f4a7c15L < 0).count() + " " + LongStream.range(0, count).parallel().map(i -> i * i).sum()).toArray();
    }

    /** A step that marks no entries relies on an earlier one having marked the same. */
    @Check.Offloads public static Object stepsThatWriteOtherEntriesThanBefore() {
        int[] values = new int[2000];
        for (int step = 0; step < 12; step++) {
            int first = step / 3 * 150, stride = step < 9 ? 1 : 2, amount = step + 1;
            Cases.range(100 + step / 2).forEach(i -> values[first + stride * i] += amount * i + 1);
        }
        return values;
    }
}
