package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Every choice of the generator. It draws only longs, whose sequence is the same on all JDKs. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    long bits() {
        return random.nextLong();
    }

    /** Both ends are included. */
    int between(int low, int high) {
        return low + (int) Long.remainderUnsigned(bits(), high - low + 1);
    }

    boolean percent(int chance) {
        return between(0, 99) < chance;
    }

    <T> T oneOf(List<T> options) {
        return options.get(between(0, options.size() - 1));
    }

    String oneOf(String... options) {
        return oneOf(List.of(options));
    }

    <T> Menu<T> menu() {
        return new Menu<>();
    }

    /** A weighted choice. An option gives null if it does not fit, and another is drawn. */
    final class Menu<T> {
        private record Option<T>(int weight, Supplier<T> make) {}

        private final List<Option<T>> options = new ArrayList<>();

        Menu<T> add(int weight, Supplier<T> make) {
            return add(true, weight, make);
        }

        Menu<T> add(boolean allowed, int weight, Supplier<T> make) {
            if (allowed) options.add(new Option<>(weight, make));
            return this;
        }

        /** Null if no option fits. */
        T pick() {
            while (!options.isEmpty()) {
                int ticket = between(1, options.stream().mapToInt(Option::weight).sum()), index = 0;
                while ((ticket -= options.get(index).weight) > 0) index++;
                T made = options.remove(index).make.get();
                if (made != null) return made;
            }
            return null;
        }
    }
}
