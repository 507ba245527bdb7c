import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A small program with one sort and one parallel loop, each called CALLS times. It prints the lines that they are on,
 * a checksum and its arguments, and exits with the status -Dstatus.
 */
public final class Sample {
    static final int SIZE = 2000, CALLS = 3;
    static int sortLine, loopLine;

    public static void main(String[] args) {
        int[] keys = new SplittableRandom(1).ints(SIZE).toArray();
        for (int call = 0; call < CALLS; call++) {
            sort(keys, SIZE);
            keys = scramble(keys);
        }
        sort(keys, 0);
        scramble(new int[0]);
        System.out.println("sort " + sortLine + " loop " + loopLine + " checksum " + Arrays.hashCode(keys));
        System.out.println("arguments " + Arrays.toString(args));
        System.exit(Integer.getInteger("status", 0));
    }

    static void sort(int[] keys, int count) {
        sortLine = nextLine();
        Arrays.sort(keys, 0, count);
    }

    static int[] scramble(int[] in) {
        int[] out = new int[in.length];
        loopLine = nextLine();
        IntStream.range(0, in.length).parallel().forEach(i -> out[i] = in[i] * 1103515245 + i);
        return out;
    }

    static int nextLine() {
        return new Throwable().getStackTrace()[1].getLineNumber() + 1;
    }
}
