import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams that an element makes and runs. */
public final class InnerStreams {
    static final int N = 512;

    static int[][] jagged() {
        int[][] rows = new int[N][];
        Arrays.setAll(rows, i -> Cases.randomInts(i % 40, 1000));
        return rows;
    }

    @Check.Offloads public static Object reductionsAndSearches() {
        int[][] rows = jagged();
        List<Integer> primes = List.of(2, 3, 5, 7, 11);
        return new Object[] {
            Cases.range(N).mapToDouble(i -> Arrays.stream(rows[i]).max().orElse(-1) + Arrays.stream(rows[i]).average().orElse(0.5)
                    + Arrays.stream(rows[i]).mapToLong(Terminals::affine).reduce(1L << 32, Terminals::compose) % 1000).toArray(),
            Cases.range(N).filter(i -> IntStream.rangeClosed(2, i / 2).noneMatch(d -> i % d == 0)).toArray(),
            Cases.range(N).mapToLong(i -> primes.stream().filter(p -> i % p == 0).count()).toArray(),
        };
    }

    /** A sequential stream takes one element at a time through all its stages, and stops at the first match. */
    @Check.Offloads public static Object sequentialStreamsAreLazyAndOrdered() {
        int[] trace = new int[N], found = new int[N];
        Cases.range(N).forEach(i -> {
            found[i] = IntStream.range(0, Integer.MAX_VALUE).map(j -> {
                trace[i] = 31 * trace[i] + j;
                return j * j;
            }).filter(square -> (trace[i] ^= square) != 1 && square > i).findFirst().getAsInt();
            IntStream.range(0, i % 9).forEach(j -> trace[i] = 7 * trace[i] + j);
        });
        return new Object[] {trace, found};
    }

    /** A plain sum would lose the small terms. */
    @Check.Offloads public static Object innerSumsAreCompensated() {
        return Cases.range(N).filter(i -> {
            double sum = IntStream.rangeClosed(0, 1024).mapToDouble(j -> j == 0 ? 1 + i / 1024.0 : 0x1p-55).sum();
            return Math.abs(sum - (1 + i / 1024.0 + 0x1p-45)) <= 0x1p-51;
        }).count();
    }

    @Check.Offloads public static Object parallelInsideParallel() {
        int[][] rows = jagged(), products = new int[N][20];
        Cases.range(N).forEach(i -> IntStream.range(0, 20).parallel()
                .forEach(j -> products[i][j] = IntStream.range(0, rows[i].length).map(k -> rows[i][k] * (j + k)).sum()));
        return new Object[] {
            products,
            Arrays.stream(rows).parallel().map(row -> Arrays.stream(row).parallel().filter(v -> v % 2 == 0).toArray()).toArray(int[][]::new),
        };
    }

    public static Object misusedStreamsThrow() {
        int[][] rows = jagged();
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(N).map(i -> Arrays.stream(rows[i]).min().getAsInt()).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> Arrays.stream(rows[39], 0, i == 77 ? 40 : 39).sum()).sum()),
            Cases.thrownBy(() -> Cases.range(N).map(i -> {
                IntStream once = IntStream.range(0, i);
                return once.sum() + (i == 77 ? once.sum() : 0);
            }).sum()),
        };
    }

    public static Object aListChangesBeforeOrWithinItsStream() {
        return new Object[] {
            Cases.range(N).map(i -> {
                List<Integer> list = new ArrayList<>(List.of(i));
                Stream<Integer> stream = list.stream();
                if (i % 100 == 0) list.add(7);
                return stream.mapToInt(x -> x).sum();
            }).toArray(),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> {
                List<Integer> list = new ArrayList<>(List.of(i, 1));
                list.stream().forEach(x -> {
                    if (i == 300) list.add(list.remove(0));
                });
            })),
        };
    }

    @Check.Offloads public static Object aStreamIsUsedOnEitherSideAndClosed() {
        return Cases.range(300).map(i -> {
            try (IntStream squares = IntStream.range(0, i).map(j -> j * j)) {
                return i % 2 == 0 ? squares.sum() : (int) squares.filter(square -> square % 3 == 0).count();
            }
        }).toArray();
    }

    public static Object aStreamIsUsedAfterItsEnd() {
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(300).map(i -> {
                IntStream numbers = IntStream.range(0, i);
                return (i == 200 ? numbers.sum() : 0) + numbers.sum();
            }).sum()),
            Cases.thrownBy(() -> Cases.range(300).map(i -> {
                IntStream numbers = IntStream.range(0, i), doubled = numbers.map(j -> 2 * j);
                if (i == 200) numbers.close();
                return doubled.sum();
            }).sum()),
            Cases.thrownBy(() -> Cases.range(300).map(i -> {
                IntStream numbers = IntStream.range(0, i), doubled = numbers.map(j -> 2 * j);
                int sum = 0;
                for (int round = 0; round < 2; round++) sum += doubled.sum();
                return sum;
            }).sum()),
        };
    }

    @Check.Offloads public static Object aComparatorIsReversedInTheLambda() {
        List<String> words = List.of("a", "ccc", "bb", "dddd");
        return Cases.range(40).map(i -> words.stream()
                .min(Comparator.<String>comparingInt(word -> (word.length() + i) % 4).reversed()).get().length()).toArray();
    }

    @Check.Offloads public static Object collectionsWhoseIteratorsTheJvmNeverMakes() {
        return Cases.range(60).map(i -> {
            PriorityQueue<Integer> queue = new PriorityQueue<>();
            for (int j = 0; j < 9; j++) queue.add(i * j % 11);
            return queue.stream().reduce(0, (hash, value) -> 31 * hash + value);
        }).toArray();
    }

    private enum Suit { CLUBS, DIAMONDS, HEARTS }

    @Check.Offloads public static Object votesAreCountedInAnEnumMap() {
        Suit[] suits = Suit.values();
        return Cases.range(60).mapToObj(i -> {
            Map<Suit, Long> votes = IntStream.range(0, 1 + i).mapToObj(j -> suits[i * j % 7 % 3])
                    .collect(Collectors.groupingBy(suit -> suit, () -> new EnumMap<>(Suit.class), Collectors.counting()));
            return votes.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
        }).toList();
    }

    public static Object aStreamIsUsedTwice() {
        return Cases.thrownBy(() -> Cases.range(N).map(i -> {
            IntStream stream = IntStream.range(0, 5);
            int total = 0;
            for (int round = 0; round < (i == 300 ? 2 : 1); round++) total += stream.sum();
            return total;
        }).toArray());
    }

    public static Object theSpliteratorBypassesAnOverriddenGet() {
        @SuppressWarnings("serial")
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3)) {
            @Override
            public Integer get(int index) {
                return 100 * super.get(index);
            }
        };
        return Cases.range(N).map(i -> i + list.stream().mapToInt(x -> x).sum()).toArray();
    }

    public static Object eitherAStreamOrAString() {
        return Cases.range(N).map(i -> {
            Object either = i % 2 == 0 ? IntStream.range(0, i) : "text";
            return either instanceof String ? 1 : 0;
        }).toArray();
    }

    @Check.Offloads public static Object comparatorsAndCharacters() {
        List<Character> letters = List.of('d', 'a', 'x');
        IntUnaryOperator nearest = i -> letters.stream().min(Comparator.comparingInt(c -> Math.abs(c - i))).map(c -> c + 1).orElse(0)
                + letters.stream().mapToInt(Character::getNumericValue).sum();
        return new Object[] {nearest.applyAsInt(0), Cases.range(N).map(nearest).toArray()};
    }
}
