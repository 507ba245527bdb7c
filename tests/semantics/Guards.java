import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a kernel has assumed, or an analysis has proved, must be checked again in each call and by each thread. */
public final class Guards {
    static final int N = Cases.N;

    enum Colour { RED, GREEN }

    record Square(int side) {}

    record Circle(int radius) {}

    static final class Link {
        int value;
        Link next;
    }

    static <T> T[] filled(T[] array, IntFunction<T> maker) {
        Arrays.setAll(array, maker);
        return array;
    }

    static int radii(Object[] shapes) {
        return Cases.range(shapes.length).map(i -> shapes[i] instanceof Circle circle ? circle.radius() : 1).sum();
    }

    static long reds(Colour[] colours) {
        return Cases.range(colours.length).filter(i -> colours[i] == Colour.RED).count();
    }

    /** The first call's kernel has no need of the references: none of them passes the test. */
    @Check.Offloads public static Object aFoldedTestMeetsANewClass() {
        Circle unit = new Circle(Colour.RED.ordinal() + 2);
        return new Object[] {
            radii(filled(new Object[N], Square::new)), radii(filled(new Object[N], i -> i == 3333 ? unit : new Square(i))),
            reds(new Colour[N]), reds(filled(new Colour[N], i -> Colour.values()[i % 2])),
        };
    }

    static double[] norms(double[][] rows, int divisor) {
        return Cases.range(rows.length).mapToDouble(i -> {
            double[] copy = rows[i] == null ? new double[1] : rows[i].clone();
            double sum = i / divisor;
            for (int j = 0; j < copy.length; j++) sum += copy[j] * copy[copy.length - 1 - j];
            return sum;
        }).toArray();
    }

    @Check.Offloads public static Object lengthsDivisorsAndNullsChange() {
        List<Object> results = new ArrayList<>();
        for (int call = 0; call < 7; call++) {
            int width = 3 + call / 2, kind = call;
            results.add(norms(filled(new double[N][], i -> kind == 5 && i == 77 ? null
                    : IntStream.range(0, kind == 6 ? i % 9 : width).asDoubleStream().toArray()), 1 + call / 3));
        }
        return results.toArray();
    }

    /** A thread that takes a later round of the loop must not get past the round that throws. */
    public static Object codeAfterALoopThatAlwaysThrows() {
        int[] grid = new int[8 * 2000], done = new int[8];
        int width = grid.length / 8, limit = width / 2;
        return Cases.thrownBy(() -> Cases.range(8).forEach(y -> {
            for (int x = 0; x < width; x++) {
                if (x == limit) throw new IllegalStateException();
                grid[y * width + x * (x / limit * 100_000 + 1)] = x;
            }
            done[y * 100_000_000] = 1;
        })) + Arrays.toString(done);
    }

    /** So many objects are sure to share some identity hashes. */
    @Check.Offloads public static Object objectsWithEqualHashesStayApart() {
        Link[] links = filled(new Link[400_000], i -> new Link());
        for (int i = 0; i < links.length; i++) links[i].next = links[i / 2 * 2];
        Cases.range(links.length).forEach(i -> links[i].value = links[i].next == links[i] ? i : -i);
        return Arrays.stream(links).mapToLong(link -> link.value).reduce(0, (hash, value) -> 31 * hash + value);
    }

    /** The same elements exit in the first calls, and others later. */
    @Check.Offloads public static Object exitsComeAndGo() {
        List<Object> results = new ArrayList<>();
        for (int call = 0; call < 5; call++) {
            int period = call < 3 ? 500 : 777;
            results.add(Cases.range(N).filter(i -> i % 3 != 0).map(i -> i % period == 1 ? ("#" + i).length() : i).toArray());
        }
        return results.toArray();
    }

    @Check.Offloads public static Object stringsAreHashed() {
        String[] words = filled(new String[N], i -> "word" + i % 50);
        String shared = words[1] + "!";
        return Cases.range(N).map(i -> words[i].hashCode() ^ shared.hashCode()).toArray();
    }

    @Check.Offloads public static Object rowsOfASparseMatrixAreNoRace() {
        int[] starts = IntStream.rangeClosed(0, N).map(i -> i / 500).toArray();
        double[] entries = IntStream.range(0, starts[N]).asDoubleStream().toArray();
        Cases.range(N).forEach(row -> {
            for (int at = starts[row]; at < starts[row + 1]; at++) entries[at] *= row;
        });
        return entries;
    }

    public static Object aSingleElementStaysOnItsThread() {
        Thread[] seen = new Thread[1];
        int strangers = 0;
        for (int call = 0; call < 300; call++) {
            Cases.range(1).forEach(i -> seen[i] = Thread.currentThread());
            if (seen[0] != Thread.currentThread()) strangers++;
        }
        return strangers;
    }
}
