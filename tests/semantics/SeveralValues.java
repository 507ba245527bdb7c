import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** flatMap and mapMulti, which make any number of values of one element. */
public final class SeveralValues {
    static final int N = 300;
    static final int[] DATA = Cases.randomInts(N, 1000);
    static final Pair FIRST = new Pair(0, 0, 0);

    record Pair(int left, int right, int gap) {}

    static IntStream gaps() {
        return Cases.range(N).flatMap(i -> IntStream.range(i + 1, N).map(j -> DATA[j] - DATA[i]));
    }

    static Stream<Pair> closePairs() {
        return Cases.range(N).boxed()
                .flatMap(i -> IntStream.range(i + 1, N).mapToObj(j -> new Pair(i, j, Math.abs(DATA[j] - DATA[i]))))
                .filter(pair -> pair.gap() < 9);
    }

    static void walk(int node, IntConsumer next) {
        if (node > 3) walk(node / 2, next);
        next.accept(node);
        if (node > 3) walk(node / 3, next);
    }

    @Check.Offloads public static Object beforeForEach() {
        int[][] rows = new int[50][];
        for (int i = 0; i < rows.length; i++) rows[i] = IntStream.range(60 * i, 60 * i + i).toArray();
        long[] hits = new long[3000];
        Arrays.stream(rows).parallel().flatMapToInt(Arrays::stream).forEach(at -> hits[at]++);
        Cases.range(50).flatMap(i -> IntStream.range(60 * i, 60 * i + 40)).filter(at -> at % 3 > 0).forEach(at -> hits[at] += 10);
        Cases.range(50).boxed().flatMap(i -> IntStream.range(60 * i, 60 * i + 50).boxed()).forEach(at -> hits[at] += 100);
        Cases.range(50).mapMulti((i, next) -> {
            for (int j = 0; j < 55; j++) next.accept(60 * i + j);
        }).forEach(at -> hits[at] += 1000);
        return hits;
    }

    @Tuned("jw_outputs<")
    @Check.Offloads public static Object beforeFolds() {
        double[][] rows = Cases.matrix(70, 33);
        return new Object[] {
            gaps().sum(), gaps().filter(gap -> gap > 900).count(), gaps().min(), gaps().max(), gaps().average(), gaps().summaryStatistics(),
            gaps().asLongStream().map(gap -> gap << 40).sum(), gaps().filter(gap -> gap > 1000).max(), closePairs().count(),
            Arrays.stream(rows).parallel().flatMapToDouble(Arrays::stream).map(Math::rint).summaryStatistics(),
            Cases.range(N).mapMulti(SeveralValues::walk).summaryStatistics(),
        };
    }

    /** Each value is the map x -> a * x + b, and their composition depends on the order. */
    @Check.Offloads public static Object aReductionKeepsTheirOrder() {
        return new Object[] {
            gaps().mapToLong(gap -> (2L * gap + 1) << 32 | gap & 0xffffffffL).reduce(1L << 32,
                    (f, g) -> (f >>> 32) * (g >>> 32) << 32 | (int) f * (g >>> 32) + (int) g & 0xffffffffL),
            gaps().filter(gap -> gap % 500 == 7).reduce((a, b) -> a), gaps().filter(gap -> gap % 500 == 7).reduce((a, b) -> b),
        };
    }

    @Check.Offloads public static Object beforeArraysAndLists() {
        return new Object[] {
            gaps().toArray(), gaps().asLongStream().map(gap -> gap << 40).toArray(), gaps().mapToDouble(gap -> gap / 7.0).toArray(),
            gaps().filter(gap -> gap > 1000).toArray(), closePairs().toList(), closePairs().toArray(Pair[]::new),
            Cases.range(N).mapMulti(SeveralValues::walk).toArray(),
            Cases.range(N).boxed().<Pair>mapMulti((i, next) -> {
                next.accept(i % 3 == 0 ? null : FIRST);
                if (i % 2 == 0) next.accept(new Pair(i, i, 0));
            }).toList(),
        };
    }

    @Check.Offloads public static Object beforeCollectors() {
        return new Object[] {
            closePairs().collect(Collectors.toList()), closePairs().max(Comparator.comparingInt(Pair::gap)),
            closePairs().collect(Collectors.groupingBy(Pair::gap, TreeMap::new, Collectors.summingInt(Pair::right))),
            new TreeMap<>(closePairs().collect(Collectors.groupingByConcurrent(Pair::gap, Collectors.counting()))),
            gaps().filter(gap -> gap > 950).collect(StringBuilder::new, StringBuilder::append, StringBuilder::append),
        };
    }

    @Check.Offloads public static Object beforeAnOperatorThatCannotMove() {
        return gaps().filter(gap -> gap > 900).reduce(0, (a, b) -> Integer.parseInt(Integer.toString(a + b)));
    }

    public static Object aConsumerThatCannotMoveSteersTheElement() {
        int[] seen = new int[N];
        Cases.range(N).flatMap(i -> IntStream.range(0, 9).map(k -> i)).filter(i -> seen[i] < 4).forEach(i -> {
            synchronized (seen) {
                seen[i]++;
            }
        });
        return seen;
    }

    static String firstEntries(Stream<int[]> arrays) {
        return arrays.collect(Collectors.mapping(array -> "k" + array[0], Collectors.joining()));
    }

    static void fillDown(int[] buffer, int left, Consumer<int[]> next) {
        buffer[0] = left;
        next.accept(buffer);
        for (int less = 0; less < left; less++) fillDown(buffer, less, next);
    }

    public static Object aCollectorSeesEachValueAsItWas() {
        int[][] buffers = new int[N][1];
        return new Object[] {
            firstEntries(Cases.range(N).mapToObj(i -> new int[1]).flatMap(buffer -> IntStream.range(0, 3).mapToObj(k -> {
                buffer[0] = k;
                return buffer;
            }))),
            firstEntries(Cases.range(N).boxed().mapMulti((i, next) -> {
                int[] buffer = {i};
                next.accept(buffer);
                buffer[0] = -1;
            })),
            firstEntries(Arrays.stream(buffers).parallel().mapMulti((buffer, next) -> fillDown(buffer, 3, next))),
            firstEntries(Cases.range(N).boxed().mapMulti((i, next) -> fillDown(new int[1], i % 4, next))),
        };
    }

    public static Object theElementCatchesWhatACollectorThrows() {
        return Cases.range(N).boxed().<Integer>mapMulti((i, next) -> {
            for (int k = 0; k < 4; k++) {
                try {
                    next.accept(2 * i + k % 2);
                } catch (IllegalStateException duplicate) {
                    return;
                }
            }
        }).collect(Collectors.toMap(key -> key, key -> 0)).size();
    }

    static void walkUntilRefused(int node, IntConsumer next) {
        try {
            walk(node, next);
        } catch (IllegalStateException duplicate) {
            return;
        }
    }

    public static Object theElementCatchesAroundARecursion() {
        return Cases.range(N).boxed().<Integer>mapMulti((i, next) -> {
            walk(i % 4, node -> next.accept(-N * i - node - 1));
            walkUntilRefused(i, node -> next.accept(N * i + node));
        }).collect(Collectors.toMap(key -> key, key -> 0)).size();
    }

    @Check.Offloads public static Object aSettledMatchTestsNoMore() {
        return Cases.range(N).boxed().<Pair>mapMulti((i, next) -> {
            next.accept(new Pair(i, i, 0));
            next.accept(i == 200 ? null : FIRST);
        }).allMatch(pair -> pair.left() != 200);
    }

    @Check.Offloads public static Object aSettledSearchStartsNoInnerStream() {
        return Cases.range(N).mapMulti((i, next) -> {
            next.accept(2 * i);
            next.accept(2 * i + 1);
        }).flatMap(v -> IntStream.range(v, v + 1)).filter(v -> 1000 / (v - 401) == -1000).findFirst();
    }

    @Check.Offloads public static Object oneObjectMayComeTwice() {
        List<Pair> twins = Cases.range(N).mapToObj(i -> new Pair(i, i, 0)).flatMap(pair -> Stream.of(pair, pair)).toList();
        return new Object[] {twins, twins.get(8) == twins.get(9), twins.get(9) == twins.get(10)};
    }

    @Check.Offloads public static Object beforeSearches() {
        return new Object[] {
            gaps().filter(gap -> gap > 900).findFirst(), gaps().anyMatch(gap -> gap == 777), gaps().allMatch(gap -> gap < 1000),
            gaps().noneMatch(gap -> gap < -980), closePairs().filter(pair -> pair.left() > 40).findFirst(),
            Cases.range(N).mapMulti(SeveralValues::walk).filter(node -> node % 50 == 49).findFirst(),
        };
    }

    public static Object aSearchEndsAnEndlessStream() {
        return new Object[] {
            LongStream.range(5, N).parallel().flatMap(i -> LongStream.iterate(i, v -> v + 3)).filter(v -> v % 1000 == 0).findFirst(),
            Cases.range(N).flatMap(i -> IntStream.iterate(i, v -> v + 1)).mapMulti((v, next) -> {
                next.accept(-v);
                next.accept(v);
            }).filter(v -> v * v > 2500).findFirst(),
        };
    }

    /** Far more than the room that is guessed at first. */
    @Check.Offloads public static Object oneElementHasMostOfThem() {
        return Cases.range(N).flatMap(i -> IntStream.iterate(i, v -> v < (i == 7 ? 100_000 : i + 2), v -> v + 1)).toArray();
    }

    public static Object oneOfThemThrowsOrPrints() {
        StringBuffer text = new StringBuffer();
        return new Object[] {
            Cases.originOf(() -> gaps().map(gap -> 1000 / (gap - 777)).sum()), Cases.originOf(() -> gaps().map(gap -> DATA[gap / 998]).toArray()),
            gaps().peek(gap -> {
                if (gap == 777) text.append('x');
            }).toArray(),
            gaps().filter(gap -> gap > 900 && (gap % 2 == 0 || Integer.toString(gap).endsWith("7"))).findFirst(), text,
        };
    }
}
