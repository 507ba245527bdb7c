import java.util.Arrays;
import java.util.List;

/** What lies between a source and a terminal operation. */
public final class Stages {
    static final int N = Cases.N;

    record Pair(int key, double value) {}

    @Check.Offloads public static Object chainsChangeType() {
        int[] data = Cases.randomInts(N, 1 << 30);
        return new Object[] {
            Arrays.stream(data).parallel().filter(v -> v % 2 == 0).asLongStream().map(v -> v * v).filter(v -> v % 3 != 0)
                    .asDoubleStream().map(Math::sqrt).mapToInt(v -> (int) (4 * v)).toArray(),
            Cases.range(N).mapToObj(i -> new Pair(i, data[i] / 7.0)).filter(pair -> pair.key() % 5 > 1).map(Pair::value)
                    .mapToLong(Double::longValue).boxed().mapToDouble(v -> v).mapToLong(Double::doubleToLongBits).toArray(),
            Cases.range(N).mapToObj(i -> i % 3 == 0 ? null : Integer.valueOf(i)).filter(v -> v == null || v > 100)
                    .mapToInt(v -> v == null ? -1 : v).toArray(),
        };
    }

    @Check.Offloads public static Object filtersGuardLaterStages() {
        int[] calls = new int[N], data = Cases.randomInts(N, 4);
        return new Object[] {
            Cases.range(N).filter(i -> data[i] != 0).map(i -> ++calls[i] * 1000 / data[i]).toArray(),
            calls,
            Cases.range(N).filter(i -> data[i] > 9).map(i -> 1 / (i - i)).toArray(),
            Cases.range(N).filter(i -> i == N - 1).toArray(),
        };
    }

    @Check.Offloads public static Object sortedPrimitives() {
        int[] data = Cases.randomInts(N, 500);
        double[] corners = {0.0, Double.NaN, -0.0, 1, Double.NEGATIVE_INFINITY, -1, Double.MIN_VALUE};
        return new Object[] {
            Arrays.stream(data).parallel().sorted().toArray(),
            data,
            Cases.range(N).mapToLong(i -> (250L - data[i]) << 33).filter(v -> v != 0).sorted().map(v -> -v).toArray(),
            Cases.range(N).mapToDouble(i -> corners[i % corners.length]).sorted().toArray(),
            Cases.range(N).map(i -> -i).sorted().filter(v -> v % 100 == 0).findFirst(),
        };
    }

    public static Object otherStagesKeepTheirMeaning() {
        int[] data = Cases.randomInts(N, 500), seen = new int[N], counted = new int[N];
        return new Object[] {
            Cases.range(N).map(i -> data[i]).skip(10).limit(1000).map(v -> v + 1).toArray(),
            Cases.range(N).skip(10).limit(1000).sum(),
            Arrays.stream(data).parallel().distinct().map(v -> -v).toArray(),
            Cases.range(N).takeWhile(i -> i < 3000).dropWhile(i -> i < 7).sum(),
            Cases.range(50).boxed().flatMap(i -> List.of(i, -i).stream()).toList(),
            Arrays.stream(data).parallel().boxed().sorted((a, b) -> a % 10 - b % 10).toList(),
            Cases.range(N).peek(i -> seen[i]++).sum(), seen,
            // The size is known, so the JDK runs no stage.
            Cases.range(N).map(i -> counted[i]++).count(), counted,
        };
    }
}
