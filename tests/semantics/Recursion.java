/** Methods that call themselves. */
public final class Recursion {
    static final int N = Cases.N;

    record Tree(int key, Tree left, Tree right) {
        static Tree of(int from, int to) {
            int middle = (from + to) / 2;
            return from == to ? null : new Tree(middle, of(from, middle), of(middle + 1, to));
        }

        int sumBelow(int limit) {
            return (left == null ? 0 : left.sumBelow(limit)) + (key >= limit ? 0 : key + (right == null ? 0 : right.sumBelow(limit)));
        }
    }

    record Colour(double red, double blue) {}

    static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static boolean isEven(int n) {
        return n == 0 || isOdd(n - 1);
    }

    static boolean isOdd(int n) {
        return n != 0 && isEven(n - 1);
    }

    static Colour trace(double angle, int bounces) {
        if (bounces == 0) return new Colour(angle, 1);
        Colour reflected = trace(angle * 0.7 + 1, bounces - 1);
        return new Colour(reflected.blue() * 0.5 + angle, reflected.red() * 0.25);
    }

    static int queens(int[] columns, int row) {
        if (row == columns.length) return 1;
        int solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            boolean isFree = true;
            for (int above = 0; above < row; above++) isFree &= columns[above] != column && Math.abs(columns[above] - column) != row - above;
            columns[row] = column;
            if (isFree) solutions += queens(columns, row + 1);
        }
        return solutions;
    }

    /** Each level reads its own array after the deeper ones have written theirs. */
    static int withOwnScratch(int depth) {
        int[] mine = {depth, 2 * depth};
        int below = depth == 0 ? 0 : withOwnScratch(depth - 1);
        return 3 * below + mine[below & 1];
    }

    static void subdivide(int[] out, int from, int to, int depth) {
        if (to - from == 1) {
            out[from] += depth;
            return;
        }
        int cut = from + (to - from + 2) / 3;
        subdivide(out, from, cut, depth + 1);
        subdivide(out, cut, to, depth + 1);
    }

    @Check.Offloads public static Object onNumbers() {
        return Cases.range(N).mapToLong(i -> fibonacci(i % 14) + (isEven(i % 21) ? 1000 : 0)).toArray();
    }

    @Check.Offloads public static Object onObjects() {
        Tree tree = Tree.of(0, 500);
        return new Object[] {
            Cases.range(600).map(tree::sumBelow).toArray(),
            Cases.range(N).mapToDouble(i -> trace(i, i % 10).red()).toArray(),
        };
    }

    @Check.Offloads public static Object withArrays() {
        int[] out = new int[64 * 50];
        Cases.range(64).forEach(i -> subdivide(out, 50 * i, 50 * i + 50, 0));
        return new Object[] {out, Cases.range(64).map(i -> queens(new int[i % 8], 0) + withOwnScratch(i % 9)).toArray()};
    }

    static double branch(double angle, int depth) {
        if (depth == 0) return 0;
        double sine = Math.sin(angle);
        double below = branch(angle + 0.5, depth - 1);
        return sine + below + 10 * Math.cos(angle);
    }

    @Check.Offloads public static Object aSineAndACosineAroundACall() {
        return Cases.range(500).mapToLong(i -> Math.round(100 * branch(i * 0.01, 2 + i % 4))).toArray();
    }
}
