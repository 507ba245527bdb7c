import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Objects and nested arrays that exist before the stream starts. */
public final class ObjectGraphs {
    static final int N = Cases.N;
    static final int[][] MOVES = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static final List<Double> WEIGHTS = List.of(0.5, 0.25, 0.125);

    static final class Body {
        final int id;
        int steps;
        boolean flag;
        byte small;
        char letter = 'a';
        float mass;
        long ticks;
        double[] position;
        Body partner;

        Body(int id) {
            this.id = id;
            position = new double[] {id, -id};
        }

        @Override public String toString() {
            int partnerId = partner == null ? -1 : partner.id;
            return List.of(id, steps, flag, small, (int) letter, mass, ticks, Arrays.toString(position), partnerId).toString();
        }
    }

    enum Operation {
        ADD(1) { @Override int apply(int a, int b) { return a + b; } },
        MULTIPLY(3) { @Override int apply(int a, int b) { return a * b; } },
        KEEP(0);

        final int cost;

        Operation(int cost) { this.cost = cost; }

        int apply(int a, int b) { return a; }
    }

    record Item(Operation operation, Integer amount, List<Integer> parts) {}

    static Body[] bodies(int count) {
        Body[] bodies = new Body[count];
        Arrays.setAll(bodies, Body::new);
        return bodies;
    }

    @Check.Offloads public static Object arraysOfAnyDepth() {
        long[][][] cube = new long[64][][];
        for (int x = 0; x < cube.length; x++) {
            cube[x] = x % 9 == 8 ? null : new long[x % 5][x % 7];
            if (x % 5 == 4 && cube[x] != null) cube[x][1] = cube[x][3];
            if (x % 5 == 3 && cube[x] != null) cube[x][0] = null;
        }
        for (int round = 0; round < 2; round++) {
            Cases.range(cube.length).forEach(x -> {
                if (cube[x] == null) return;
                for (long[] row : cube[x]) {
                    for (int z = 0; row != null && z < row.length; z++) row[z] = 3 * row[z] + x + MOVES[z % 4][x % 2];
                }
            });
            cube[8] = new long[][] {{1, 2}, {}};
        }
        return cube;
    }

    @Check.Offloads public static Object oneObjectByTwoPaths() {
        double[][] rows = new double[N][2];
        double[] first = rows[0];
        Body[] bodies = bodies(N);
        List<Body> list = Arrays.asList(bodies);
        for (int i = 0; i < N; i++) {
            bodies[i].position = rows[i];
            bodies[i].partner = bodies[i];
        }
        Cases.range(N).forEach(i -> {
            rows[i][0] = i + 1;
            bodies[i].position[1] = 2 * bodies[i].position[0] + (i == 0 ? first[0] : 0);
            list.get(i).steps = 5;
            bodies[i].partner.steps += rows[i] == first ? 100 : bodies[i].steps;
        });
        return bodies;
    }

    @Check.Offloads public static Object fieldsOfEachTypeAreWritten() {
        Body[] bodies = bodies(N);
        Arrays.stream(bodies).parallel().forEach(body -> {
            if (body.id % 3 == 0) return;
            body.flag = body.id % 2 == 0;
            body.small = (byte) body.id;
            body.letter -= (char) body.id;
            body.mass = body.id / 3f;
            body.ticks = (long) body.id << 40;
            body.partner = body.id % 5 == 0 ? null : bodies[N - 1 - body.id];
        });
        return new Object[] {bodies[1].partner == bodies[N - 2], bodies};
    }

    @Check.Offloads public static Object referencesMoveWithTheirIdentity() {
        int[][] rows = new int[N][1], before = rows.clone();
        Cases.range(N / 2).forEach(i -> {
            int[] kept = rows[i];
            rows[i] = rows[N - 1 - i];
            rows[N - 1 - i] = kept;
            rows[i][0] = i;
        });
        int moved = 0;
        for (int i = 0; i < N; i++) moved += rows[i] == before[N - 1 - i] ? 1 : 0;
        return new Object[] {moved, rows};
    }

    @Check.Offloads public static Object linksAndCyclesAreFollowed() {
        Body[] bodies = bodies(N);
        for (int i = 0; i < N; i++) bodies[i].partner = bodies[i / 16 * 16 + (i + 1) % 16];
        return Cases.range(N).map(i -> {
            int sum = 0;
            for (Body at = bodies[i].partner; at != bodies[i]; at = at.partner) sum = 31 * sum + at.id;
            return sum;
        }).toArray();
    }

    @Check.Offloads public static Object recordsEnumsBoxesAndTables() {
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < N; i++) {
            items.add(new Item(Operation.values()[i % 3], i % 11 == 0 ? null : i, new ArrayList<>(List.of(i, 2, 3).subList(0, i % 4))));
        }
        return items.parallelStream().mapToDouble(item -> {
            int value = item.amount() == null ? -1 : item.amount();
            for (int part : item.parts()) value = item.operation().apply(value, part);
            int bonus = switch (item.operation()) {
                case ADD -> item.operation().cost;
                case MULTIPLY -> Operation.values().length;
                case KEEP -> item.operation() == Operation.KEEP ? 9 : 0;
            };
            return value * WEIGHTS.get(item.operation().ordinal()) + bonus;
        }).toArray();
    }

    @Check.Offloads public static Object stringsAreRead() {
        String[] samples = {"", "gpu", new String("gpu"), "caf\u00e9", "\u4e16\u754c gpu", "\ud83d\ude00"};
        String alphabet = "ACGT\u03a9";
        return Cases.range(N).map(i -> {
            String word = samples[i % samples.length];
            int sum = alphabet.charAt(i % alphabet.length()) + "literal".charAt(i % 7);
            for (int at = 0; at < word.length(); at++) sum = 31 * sum + word.charAt(at);
            return sum + (word.equals("gpu") ? 1 : 0) + (word == samples[1] ? 2 : 0) + (word.isEmpty() ? 4 : 0);
        }).toArray();
    }

    public static Object badAccessesThrow() {
        Object[] strings = new String[N];
        Object[] values = new Object[N];
        Arrays.fill(values, "text");
        values[77] = 1;
        int[][] nullRow = new int[N][2], shortRow = new int[N][2];
        nullRow[77] = null;
        shortRow[77] = new int[1];
        Body[] bodies = bodies(N);
        List<Integer> roomy = new ArrayList<>(2 * N);
        for (int i = 1; i < N; i++) roomy.add(i);
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> strings[i] = values[i])),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> strings[i] = i == 77 ? new int[1] : null)),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> nullRow[i][1] = i)),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> shortRow[i][1] = i)),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> (i == 77 ? bodies[i].partner : bodies[i]).steps++)),
            Cases.thrownBy(() -> Cases.range(N).map(i -> ((String) values[i]).length()).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> roomy.get(i) == null ? 0 : 1).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> "text".charAt(i == 77 ? 4 : 0)).sum()),
        };
    }
}
