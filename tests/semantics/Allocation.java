import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;

/** Objects and arrays that an element makes, for a moment or to keep. */
public final class Allocation {
    static final int N = Cases.N;

    static final class Counter {
        int value = 1;

        Counter add(int amount) {
            value += amount;
            return this;
        }
    }

    static final class Node {
        final int value;
        final float[] weights;
        Node next;

        Node(int value, float[] weights) {
            this.value = value;
            this.weights = weights;
        }
    }

    static int distinctObjects(Object[] objects) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Collections.addAll(seen, objects);
        return seen.size();
    }

    static int sumOf(int... values) {
        int sum = 0;
        for (int value : values) sum = 3 * sum + value;
        return sum;
    }

    @Check.Offloads public static Object shortLivedObjectsKeepTheirIdentity() {
        return Cases.range(N).map(i -> {
            Counter a = new Counter(), b = i % 2 == 0 ? a : new Counter(), previous = a;
            b.add(i).add(a.value);
            for (int k = 0; k < i % 5; k++) {
                Counter fresh = new Counter().add(k);
                previous.add(fresh.value);
                previous = fresh;
            }
            Calls.Shape shape = i % 3 == 0 ? new Calls.Circle(i) : new Calls.Square(i);
            return sumOf(a.value, b.value, previous.value, a == b ? 1 : 0, previous == a ? 1 : 0, (int) shape.cost());
        }).toArray();
    }

    @Check.Offloads public static Object scratchArraysOfAnyShape() {
        return Cases.range(N).mapToLong(i -> {
            int size = i % 23;
            long[] current = new long[size + 1], next = new long[size + 1];
            boolean[][] seen = new boolean[3][size];
            current[0] = 1;
            for (int step = 0; step < size; step++) {
                for (int k = 0; k <= size; k++) next[k] = current[k] + (k > 0 ? current[k - 1] : 0);
                long[] swap = current;
                current = next;
                next = swap;
                seen[step % 3][step] = true;
            }
            return current[size / 2] + (size > 4 && seen[i % 3][4] ? 1000 : 0) + seen[2].length;
        }).toArray();
    }

    @Check.Offloads public static Object cloneFillAndCopy() {
        int[] template = {1, 2, 3, 4, 5, 6, 7, 8}, flat = new int[8 * N];
        int[][] rows = new int[N][8];
        Cases.range(N).forEach(i -> {
            int[] mine = template.clone();
            mine[i % 8] = i;
            System.arraycopy(mine, 0, mine, 1, 5);
            System.arraycopy(mine, 3, mine, 2, i % 6);
            System.arraycopy(mine, 8, mine, 0, 0);
            System.arraycopy(mine, 0, flat, 8 * i, 7);
            Arrays.fill(rows[i], -i);
            Arrays.fill(rows[i], 2, 2 + i % 5, Arrays.copyOf(mine, 10)[i % 10]);
        });
        return new Object[] {template, flat, rows};
    }

    @Check.Offloads public static Object keptObjectsKeepTheirLinks() {
        float[] shared = {1};
        Node[] nodes = new Node[N], again = new Node[N];
        Cases.range(N).forEach(i -> {
            Node node = new Node(i, i % 2 == 0 ? shared : new float[] {i, 0.5f});
            node.next = new Node(-i, node.weights);
            node.next.next = i % 3 == 0 ? node : null;
            nodes[i] = again[i] = node;
        });
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < N; i++) {
            Node node = nodes[i];
            text.append(List.of(node.value, node.next.value, Arrays.toString(node.weights), node == again[i], node.weights == shared,
                    node.weights == node.next.weights, node.next.next == node));
        }
        return new Object[] {distinctObjects(nodes), text};
    }

    @Check.Offloads public static Object keptArraysAndRecords() {
        int[][] empties = Cases.range(N).mapToObj(i -> new int[0]).toArray(int[][]::new);
        short[][][] blocks = new short[N][][];
        Arrays.parallelSetAll(blocks, i -> {
            short[][] block = new short[i % 3][i % 4];
            if (i % 12 == 11) block[1][2] = (short) -i;
            return block;
        });
        List<Calls.Shape> shapes = Cases.range(N).<Calls.Shape>mapToObj(i -> i % 2 == 0 ? new Calls.Circle(i) : new Calls.Square(i)).toList();
        return new Object[] {distinctObjects(empties), blocks[1].getClass(), blocks, shapes};
    }

    /** The language fixes the identity of small boxes, and of boxes that are only passed on. */
    @Check.Offloads public static Object boxesKeepTheirIdentity() {
        Integer[] large = new Integer[N];
        Arrays.setAll(large, i -> 1000 + i % 2);
        Object[] made = Cases.range(256).mapToObj(i -> i - 128).toArray();
        Object[] flags = Cases.range(N).mapToObj(i -> i % 2 == 0).toArray();
        Object[] passed = Arrays.stream(large).parallel().filter(v -> v > 0).toArray();
        int cached = 0, same = 0;
        for (int i = 0; i < made.length; i++) cached += made[i] == Integer.valueOf(i - 128) ? 1 : 0;
        for (int i = 0; i < N; i++) same += passed[i] == large[i] ? 1 : 0;
        long equalInside = Cases.range(N).filter(i -> Integer.valueOf(i % 128) == made[128 + i % 128]).count();
        return new Object[] {cached, same, equalInside, flags[0] == Boolean.TRUE, distinctObjects(flags)};
    }

    public static Object badSizesAndCopiesThrow() {
        int[] source = new int[8];
        Object[] mixed = {"text", 1};
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(N).map(i -> new int[i == 77 ? -1 : 2].length).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> new int[0][i == 77 ? -1 : 2].length).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> (new int[4])[i == 77 ? 4 : 3]).sum()),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> System.arraycopy(source, 1, new int[8], 0, i == 77 ? Integer.MAX_VALUE : 7))),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> System.arraycopy(source, 0, i == 77 ? new long[8] : new int[8], 0, 0))),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> System.arraycopy(mixed, 0, new String[2], 0, i == 77 ? 2 : 1))),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> Arrays.fill(new int[8], i == 77 ? 5 : 0, 4, 1))),
        };
    }

    static final class Early {
        final int late;
        int seen;

        Early(int i) {
            if (i % 2 == 0) {
                late = 5;
            } else {
                seen = peek();
                late = 6;
            }
        }

        int peek() {
            return late;
        }
    }

    @Check.Offloads public static Object aFinalFieldIsReadBeforeItIsSet() {
        return new Object[] {new Early(1).seen, Cases.range(Cases.N).map(i -> new Early(i).seen).toArray()};
    }

    private record Cell(int value, Cell next) {}

    /** The first guesses are too small for the one, and room for every round would be too much for the other. */
    @Check.Offloads public static Object aLoopAllocatesInSomeRounds() {
        return new Object[] {
            Cases.range(3).map(i -> {
                Cell list = null;
                for (int round = 0; round < 30_000; round++) {
                    if ((round + i) % 17 != 3) list = new Cell(1, new Cell(2, new Cell(3, new Cell(4, new Cell(5, new Cell(6, new Cell(round, list)))))));
                }
                int hash = 0;
                for (; list != null; list = list.next()) hash = 31 * hash + list.value();
                return hash;
            }).toArray(),
            Cases.range(20).map(i -> {
                PriorityQueue<Cell> best = new PriorityQueue<>(Comparator.comparingInt(Cell::value));
                for (int round = 0; round < 200_000; round++) {
                    int score = (round + i) * 0x9e3779b9;
                    if (best.size() < 20 || score > best.peek().value()) best.add(new Cell(score, null));
                    if (best.size() > 20) best.poll();
                }
                return best.peek().value();
            }).toArray(),
        };
    }
}
