import java.util.List;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions inside collectors, which a kernel applies to the values before the JVM collects them. */
public final class CollectorKeys {
    /** Only the collectors' functions multiply by it. */
    private static final String MOVED = "7654321";
    private static final int FACTOR = 7654321;

    enum Size { SMALL, MEDIUM, LARGE }

    record Item(int id, double weight, String name) {}

    record Cell(int row, int column) {}

    private static final class Late {
        static final int[] TABLE = {5, 3, 8};
    }

    private static final List<Item> ITEMS = IntStream.range(0, 9000).mapToObj(i -> new Item(i, i % 64 * 0.25, "n" + i % 11)).toList();

    private static Stream<Item> items() {
        return ITEMS.parallelStream();
    }

    private static int hash(Item item) {
        return item.id() * FACTOR >>> 9;
    }

    private static Size sizeOf(Item item) {
        return hash(item) % 7 < 2 ? Size.SMALL : hash(item) % 7 < 5 ? Size.MEDIUM : Size.LARGE;
    }

    @Tuned(MOVED) @Check.Offloads public static Object groupsKeepTheOrderOfTheirValues() {
        return new TreeMap<>(items().collect(Collectors.groupingBy(CollectorKeys::sizeOf)));
    }

    @Tuned(MOVED) @Check.Offloads public static Object keysThatAreMade() {
        return items().filter(item -> item.id() % 3 > 0)
                .collect(Collectors.groupingBy(item -> new Cell(hash(item) % 5, hash(item) % 3), LinkedHashMap::new, Collectors.counting()));
    }

    @Tuned(MOVED) @Check.Offloads public static Object downstreamFunctions() {
        return new TreeMap<>(items().collect(Collectors.groupingBy(Item::name, Collectors.summarizingLong(item -> (long) hash(item) << 20))));
    }

    @Tuned(MOVED) @Check.Offloads public static Object concurrentCollectors() {
        return new Object[] {
            new TreeMap<>(items().collect(Collectors.toConcurrentMap(Item::id, CollectorKeys::sizeOf))),
            new TreeMap<>(items().collect(Collectors.groupingByConcurrent(CollectorKeys::sizeOf, Collectors.summingLong(Item::id)))),
            new TreeMap<>(items().map(Item::id).collect(Collectors.toConcurrentMap(id -> "n" + id % 5, id -> 1, Integer::sum))),
        };
    }

    @Check.Offloads public static Object eachKindOfNumber() {
        return new Object[] {
            items().collect(Collectors.summingInt(item -> -hash(item))), items().collect(Collectors.averagingInt(CollectorKeys::hash)),
            items().collect(Collectors.summingDouble(Item::weight)), items().collect(Collectors.averagingLong(item -> -hash(item))),
            items().collect(Collectors.summarizingDouble(item -> item.id() == 77 ? Double.NaN : -0.0)),
            items().collect(Collectors.reducing(0, CollectorKeys::hash, (a, b) -> a ^ b)),
        };
    }

    @Tuned(MOVED) @Check.Offloads public static Object moreFunctionsThanARowHolds() {
        return items().collect(Collectors.partitioningBy(item -> hash(item) % 2 == 0, Collectors.partitioningBy(item -> item.id() % 3 == 0,
                Collectors.groupingBy(Item::name, TreeMap::new, Collectors.groupingBy(CollectorKeys::sizeOf, TreeMap::new,
                        Collectors.groupingBy(item -> item.id() % 2, TreeMap::new, Collectors.summingInt(Item::id)))))));
    }

    /** What follows these two sees other values, or only some. */
    @Check.Offloads public static Object mappingAndFiltering() {
        LongAdder calls = new LongAdder();
        return new Object[] {
            items().collect(Collectors.mapping(Item::name, Collectors.groupingBy(String::length, TreeMap::new, Collectors.joining()))),
            items().collect(Collectors.mapping(item -> item.id() % 5 == 0 ? null : item.name(), Collectors.toList())),
            items().collect(Collectors.filtering(item -> item.id() % 4 > 0, Collectors.summingInt(item -> {
                calls.increment();
                return 1000 / (item.id() % 4);
            }))),
            items().collect(Collectors.teeing(Collectors.summingInt(Item::id), Collectors.summingLong(CollectorKeys::hash), List::of)),
            items().collect(Collectors.flatMapping(item -> Stream.of(item.id(), 1), Collectors.summingInt(i -> i))),
            calls.sum(),
        };
    }

    @Check.Offloads public static Object eachFunctionRunsOnceForEachValue() {
        LongAdder calls = new LongAdder();
        Function<Item, int[]> made = item -> {
            calls.increment();
            return new int[] {item.id()};
        };
        Map<int[], int[]> pairs = items().collect(Collectors.toMap(made, made));
        return List.of(calls.sum(), pairs.size(), pairs.entrySet().stream().allMatch(pair -> pair.getKey() != pair.getValue()));
    }

    private static final class Tally {
        int value;
    }

    @Check.Offloads public static Object theCollectorsOrderIsKept() {
        List<Tally> tallies = Stream.generate(Tally::new).limit(500).toList();
        return new Object[] {
            tallies.parallelStream().collect(Collectors.partitioningBy(tally -> (tally.value += 3) > 0,
                    Collectors.groupingBy(tally -> tally.value *= 5, Collectors.summingInt(tally -> tally.value += 7)))),
            tallies.parallelStream().collect(Collectors.groupingBy(tally -> tally.value += 3, Collectors.partitioningBy(tally -> (tally.value *= 5) > 0,
                    Collectors.partitioningBy(tally -> (tally.value += 7) > 0, Collectors.summingInt(tally -> tally.value *= 11))))),
            tallies.parallelStream().collect(Collectors.groupingBy(tally -> tally.value += 3, Collectors.groupingBy(tally -> tally.value *= 5,
                    Collectors.partitioningBy(tally -> (tally.value += 7) > 0, Collectors.summingInt(tally -> tally.value *= 11))))),
        };
    }

    @Check.Offloads public static Object aConcurrentCollectorLocksEachGroup() {
        Tally[] groups = Stream.generate(Tally::new).limit(10).toArray(Tally[]::new);
        return Cases.range(200_000).filter(i -> i % 11 > 0).mapToObj(i -> groups[i % 10])
                .collect(Collectors.groupingByConcurrent(group -> group, Collectors.mapping(group -> group.value++, Collectors.toSet())))
                .values().stream().mapToInt(numbers -> numbers.size()).sum();
    }

    public static Object theFirstFunctionToFailDecidesTheException() {
        return new Object[] {
            Cases.originOf(() -> items().map(item -> item.id() == 9 ? null : item.name())
                    .collect(Collectors.groupingBy(Function.identity(), Collectors.summingInt(name -> name.length())))),
            Cases.originOf(() -> items().collect(Collectors.partitioningBy(item -> Size.values()[item.id() == 9 ? 3 : 0] == Size.SMALL,
                    Collectors.mapping(item -> 100 / (item.id() - 9), Collectors.counting())))),
        };
    }

    private static int quotientOrNone(int divisor) {
        try {
            return 100 / divisor;
        } catch (ArithmeticException none) {
            return -1;
        }
    }

    public static Object nullAndRepeatedKeysAndExceptions() {
        return new Object[] {
            Cases.thrownBy(() -> items().collect(Collectors.groupingBy(item -> item.id() == 4000 ? null : item.name()))),
            Cases.thrownBy(() -> items().collect(Collectors.toMap(item -> item.id() == 4000 ? 3999 : item.id(), Item::name))),
            Cases.originOf(() -> items().collect(Collectors.groupingBy(item -> Size.values()[item.id() == 8000 ? 3 : 1]))),
        };
    }

    @Tuned(MOVED) @Check.Offloads public static Object someValuesNeedTheJvm() {
        return items().collect(Collectors.groupingBy(item -> hash(item) % 1000 == 0 ? "rare " + item.id() : item.name(), TreeMap::new,
                Collectors.summingLong(item -> item.id() > 8000 ? Late.TABLE[item.id() % 3] : 1)));
    }

    @Check.Offloads public static Object theStagesMoveIfTheFunctionsCannot() {
        return new Object[] {
            items().map(item -> hash(item) % 9).collect(Collectors.groupingBy(rest -> "rest " + rest, TreeMap::new, Collectors.counting())),
            items().collect(Collectors.groupingBy(item -> "size " + sizeOf(item), TreeMap::new, Collectors.counting())),
            Cases.range(200_000).mapToObj(i -> i % 2).collect(Collectors.groupingBy(CollectorKeys::quotientOrNone, Collectors.counting())),
            Cases.range(70_000).mapToObj(i -> i * 3)
                    .collect(Collectors.groupingBy(i -> i == 0 ? "none" : "rest " + i % 4, TreeMap::new, Collectors.counting())),
        };
    }
}
