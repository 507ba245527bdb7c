import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Calls that write a range without gaps need no marks. Those that only seem to must leave the gaps as they were. */
public final class DenseWrites {
    private static final int ROWS = 211, WIDTH = 13;

    private static int[] filled() {
        int[] values = new int[ROWS * WIDTH + 70];
        Arrays.fill(values, -7);
        return values;
    }

    private static void eachRow(IntConsumer action) {
        IntStream.range(3, ROWS).parallel().forEach(action);
    }

    @Check.Offloads public static Object withoutGaps() {
        int[] rows = filled(), backwards = filled(), columns = filled(), triples = filled(), longs = filled();
        eachRow(y -> {
            for (int x = 0; x < WIDTH; x++) rows[y * WIDTH + x + 5] = x ^ y;
        });
        eachRow(y -> {
            for (int x = WIDTH; x >= 1; x--) backwards[(ROWS - y) * WIDTH - x] += x * y;
        });
        eachRow(y -> {
            for (int x = 0; x < 2 * WIDTH - 1; x += 2) columns[x / 2 * (ROWS - 3) + y] = x - y;
        });
        eachRow(y -> {
            triples[3 * y + 2] = y;
            triples[3 * y] = -y;
            triples[3 * y + 1] = 1;
        });
        LongStream.range((1L << 32) - 100, (1L << 32) + 100).parallel().forEach(i -> longs[(int) (i + 107)] = (int) i);
        return new Object[] {rows, backwards, columns, triples, longs};
    }

    @Check.Offloads public static Object storesThatMayNotHappen() {
        int[] chances = Cases.randomInts(ROWS * WIDTH, 4), guarded = filled(), returned = filled(), filtered = filled(), skipped = filled(),
            broken = filled(), left = filled(), halves = filled();
        eachRow(y -> {
            if (chances[y] > 0) guarded[y] = y;
        });
        eachRow(y -> {
            if (y == 100) return;
            for (int x = 0; x < WIDTH; x++) returned[y * WIDTH + x] = x;
        });
        IntStream.range(3, ROWS).parallel().filter(y -> y != 100).forEach(y -> filtered[y] = y);
        eachRow(y -> {
            for (int x = 0; x < WIDTH; x++) {
                if (chances[y * WIDTH + x] == 0) continue;
                skipped[y * WIDTH + x] = x;
            }
        });
        eachRow(y -> {
            for (int x = 0; x < WIDTH; x++) {
                broken[y * WIDTH + x] = x;
                if (chances[y * WIDTH + x] == 0) break;
            }
        });
        eachRow(y -> {
            for (int x = 0; x < 4; x++) {
                for (int z = 0; z < 3; z++) {
                    left[y * 12 + x * 3 + z] = z;
                    if (y == 100 && z == 1) return;
                }
            }
        });
        eachRow(y -> {
            halves[2 * y] = y;
            if (chances[y] > 0) halves[2 * y + 1] = y;
        });
        return new Object[] {guarded, returned, filtered, skipped, broken, left, halves};
    }

    private static int[] rounds(int from, int to, int repeats) {
        int[] values = filled();
        eachRow(y -> {
            values[y * WIDTH] = y;
            for (int round = 0; round < repeats; round++) {
                for (int x = from; x < to; x++) values[y * WIDTH + x] = x + round;
            }
        });
        return values;
    }

    @Check.Offloads public static Object loopsThatFallShort() {
        int[] strided = filled(), ragged = filled(), pairs = filled();
        eachRow(y -> {
            for (int x = WIDTH - 1; x >= 0; x -= 2) strided[y * WIDTH + x] = x;
        });
        eachRow(y -> {
            for (int x = y % 2; x < WIDTH; x++) ragged[y * WIDTH + x] = x;
        });
        eachRow(y -> {
            for (int x = 0; x < 6; x++) pairs[y * 12 + 2 * x] = x;
            for (int x = 0; x < 5; x++) pairs[y * 12 + 2 * x + 1] = y;
        });
        return new Object[] {strided, ragged, pairs, rounds(0, WIDTH, 1), rounds(0, WIDTH, 0), rounds(0, WIDTH - 1, 2), rounds(2, WIDTH, 1), rounds(5, 5, 1)};
    }

    private static void fill(int[] values, int at, int depth) {
        if (depth == 0) return;
        fill(values, at, depth - 1);
        values[at] = depth;
    }

    private static int[] pairs(int[] even, int[] odd) {
        eachRow(y -> {
            even[2 * y] = y;
            odd[2 * y + 1] = -y;
        });
        return even;
    }

    @Check.Offloads public static Object callsAndAliases() {
        int[] recursed = filled(), same = filled(), other = filled(), first = filled(), second = filled();
        eachRow(y -> fill(recursed, y, y % 11));
        eachRow(y -> (y % 3 == 0 ? first : second)[y] = y);
        return new Object[] {recursed, pairs(same, same), pairs(filled(), other), other, first, second};
    }

    private static int[][] rowsOf(int[][] matrix, int width) {
        eachRow(y -> {
            for (int x = 0; x < width; x++) matrix[y][x] = x + y;
        });
        return matrix;
    }

    @Check.Offloads public static Object rowsOfAMatrix() {
        int[][] even = new int[ROWS][WIDTH], wide = new int[ROWS][WIDTH + 1], ragged = new int[ROWS][];
        Arrays.setAll(ragged, y -> new int[WIDTH + y % 2]);
        for (int[][] matrix : new int[][][] {even, wide, ragged}) {
            for (int[] row : matrix) Arrays.fill(row, -7);
        }
        return new Object[] {rowsOf(even, WIDTH), rowsOf(wide, WIDTH), rowsOf(ragged, WIDTH)};
    }

    /** A step may go without marks only if an earlier one has set the same. */
    @Check.Offloads public static Object stepsThatWriteOtherEntries() {
        int[] guarded = filled(), widening = filled(), turning = filled();
        for (int step = 0; step < 9; step++) {
            int turn = step;
            eachRow(y -> {
                if (y % 10 == turn) guarded[y] = turn;
            });
        }
        for (int step = 0; step < 9; step++) {
            int width = step / 2, turn = step;
            eachRow(y -> {
                for (int x = 0; x < width; x++) widening[y * WIDTH + x] += turn;
            });
        }
        for (int step = 0; step < 9; step++) {
            int turn = step;
            eachRow(y -> {
                turning[3 * y] += turn;
                if (turn == 5) turning[3 * y + 1] = y;
            });
        }
        return new Object[] {guarded, widening, turning};
    }

    /** The JVM runs one element, and the device all around it. */
    public static Object anElementThatExits() {
        int[] values = filled();
        for (int step = 0; step < 4; step++) {
            int turn = step;
            eachRow(y -> values[y] += y == 100 + turn / 2 ? Thread.currentThread().getName().substring(0, 0).length() + 5 : y);
        }
        return values;
    }
}
