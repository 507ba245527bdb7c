import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Usage: LargeCopies dense|types. Streams over arrays that are large enough for steps and bulk copies, while another thread makes
 * garbage and keeps writing the entries on either side.
 */
final class LargeCopies {
    static final int FIRST = 5, COUNT = 1_200_001, END = FIRST + COUNT;

    private static volatile boolean isOver;
    private static volatile Object garbage;

    private LargeCopies() {}

    public static void main(String[] args) throws InterruptedException {
        long[] longs = new SplittableRandom(1).longs(END + 1).toArray();
        long[] writes = new long[1];
        longs[FIRST - 1] = longs[END] = 0;
        Thread neighbour = new Thread(() -> {
            for (; !isOver; writes[0]++) {
                garbage = new byte[20_000];
                longs[FIRST - 1]++;
                longs[END]++;
            }
        });
        neighbour.start();
        try {
            IntStream.range(FIRST, END).parallel().forEach(i -> longs[i] = longs[i] * 3 + i);
            if (args[0].equals("types")) System.out.println(Arrays.deepHashCode(everyType(longs).toArray()));
        } finally {
            isOver = true;
        }
        neighbour.join();
        System.out.println(Arrays.hashCode(Arrays.copyOfRange(longs, FIRST, END)) + " lost " + (2 * writes[0] - longs[FIRST - 1] - longs[END]));
    }

    private static List<Object> everyType(long[] longs) {
        boolean[] flags = new boolean[END + 1];
        byte[] bytes = new byte[END + 1];
        char[] chars = new char[END + 1];
        short[] shorts = new short[END + 1];
        int[] ints = new int[END + 1];
        float[] floats = new float[END + 1];
        double[] doubles = new double[END + 1];
        for (int round = 0; round < 3; round++) {
            IntStream.range(FIRST + round, END - round).parallel().forEach(i -> {
                flags[i] ^= longs[i] < 0;
                bytes[i] += (byte) longs[i];
                chars[i] += (char) (longs[i] >> 8);
                shorts[i] += (short) (longs[i] >> 16);
                ints[i] += (int) (longs[i] >> 32);
                floats[i] += longs[i];
                doubles[i] += longs[i];
            });
            Arrays.parallelSort(ints, FIRST + round, END - round);
        }
        return List.of(flags, bytes, chars, shorts, ints, floats, doubles);
    }
}
