import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Objects that are kept on some paths only, and so are made on those alone. */
public final class Survivors {
    static final int N = Cases.N;
    static final int[] DATA = Cases.randomInts(N, 1000);

    record Point(int x, int y) {}

    record Hit(Point place, double score) {}

    static final class Draft {
        int early, perhaps, last, late;
        Draft other;

        @Override
        public String toString() {
            return early + " " + perhaps + " " + last + " " + late + " " + (other == this ? "itself" : other);
        }
    }

    static {
        List.of(new Hit(new Point(0, 0), 0), new Draft());
    }

    @Check.Offloads public static Object afterAFilter() {
        return new Object[] {
            Cases.range(N).mapToObj(i -> new Hit(new Point(i, DATA[i]), DATA[i] / 7.0)).filter(hit -> hit.score() > 140).toList(),
            Cases.range(N).mapToObj(i -> new int[] {i, DATA[i], 0}).filter(pair -> pair[1] < 20).toArray(),
            Cases.range(N).mapToObj(i -> new Point[] {new Point(i, 1), new Point(2, DATA[i])}).filter(ends -> ends[1].y() < 20).toArray(),
            Cases.range(N).mapToObj(i -> new Point(i, DATA[i])).filter(point -> point.y() < 20).count(),
        };
    }

    @Check.Offloads public static Object storesOnEachKindOfPath() {
        Draft[] drafts = new Draft[N], others = new Draft[N];
        Cases.range(N).forEach(i -> {
            Draft draft = new Draft();
            draft.early = i;
            draft.other = draft;
            if (DATA[i] % 2 == 0) return;
            int round = 0;
            do {
                draft.last = round * i;
            } while (++round < DATA[i] % 5);
            if (DATA[i] % 3 == 0) return;
            if (DATA[i] % 7 == 0) draft.perhaps = 7;
            if (DATA[i] > 900) others[i] = draft;
            if (DATA[i] > 800) drafts[i] = draft;
            draft.late = DATA[i];
        });
        return new Object[] {drafts, others, IntStream.range(0, N).filter(i -> others[i] != null && others[i] == drafts[i]).count()};
    }

    @Check.Offloads public static Object madeOnceAndStoredInALoop() {
        Point[][] rows = new Point[200][40];
        Cases.range(rows.length).forEach(i -> {
            Point shared = new Point(i, DATA[i]);
            for (int j = 0; j < rows[i].length; j++) {
                Point own = new Point(i, j);
                if (DATA[j] % 3 == 0) rows[i][j] = shared;
                else if (DATA[j] % 3 == 1) rows[i][j] = own;
            }
        });
        return new Object[] {rows, Arrays.stream(rows[5]).map(point -> Arrays.stream(rows[5]).filter(other -> other == point).count()).toList()};
    }

    @Check.Offloads public static Object theBestOfALoop() {
        return Cases.range(200).mapToObj(i -> {
            Hit best = null;
            for (int j = 0; j < 100; j++) {
                Hit hit = new Hit(new Point(i, j), DATA[i + j]);
                if (best == null || hit.score() > best.score()) best = hit;
            }
            return best;
        }).toList();
    }

    @Check.Offloads public static Object smallArraysThatChange() {
        return new Object[] {
            Cases.range(N).mapToObj(i -> new int[] {i, DATA[i]}).peek(pair -> pair[pair[1] % 2]++).filter(pair -> pair[1] % 50 == 0).toArray(),
            Cases.range(N).mapToObj(i -> new int[] {i, DATA[i]}).peek(pair -> {
                if (pair[0] % 2 == 0) pair[1] = 3;
            }).filter(pair -> pair[1] < 4).toArray(),
            Cases.range(N).mapToObj(i -> {
                byte[] bytes = new byte[2];
                int before = bytes[1];
                bytes[1] = (byte) (DATA[i] + before);
                if (i % 3 == 0) bytes[0] = 1;
                return bytes[1] + bytes[0] > 120 ? bytes : null;
            }).toArray(),
        };
    }
}
