package generator;

import java.util.ArrayList;
import java.util.List;

/** What code may use and do at one point of a program. */
final class Scope {
    private static final int MAX_REPEATS = 100;

    final List<Place> places = new ArrayList<>();
    /** Of the loops around this point. */
    final List<String> labels = new ArrayList<>();
    /** An int that differs from element to element, for conditions that seldom hold. */
    String key;
    Type result = Type.VOID;
    /** At most how often one element comes here. */
    int repeats = 1;
    int nesting;
    boolean mayThrow;
    /** Null where an effect might be skipped or repeated. */
    Accumulators accumulators;

    Scope(String key) {
        this.key = key;
    }

    Scope add(Place place) {
        places.add(place);
        return this;
    }

    Scope add(String name, Type type) {
        return add(new Place(name, type));
    }

    boolean affords(int trips) {
        return repeats * trips <= MAX_REPEATS;
    }

    Scope block() {
        Scope inner = method(key, result, 1);
        inner.places.addAll(places);
        inner.labels.addAll(labels);
        inner.accumulators = accumulators;
        return inner;
    }

    Scope loop(String label, int trips) {
        Scope inner = block();
        inner.labels.add(label);
        inner.repeats *= trips;
        return inner;
    }

    /** For a lambda inside an element, which may run in parallel or be skipped: it neither writes nor throws. */
    Scope lambda(Type type, int trips) {
        Scope inner = method(key, type, trips);
        inner.mayThrow = false;
        places.stream().filter(place -> place.capturable).forEach(place -> inner.add(place.readOnly()));
        return inner;
    }

    /** For a method that is called from here. */
    Scope method(String itsKey, Type type, int trips) {
        Scope inner = new Scope(itsKey);
        inner.result = type;
        inner.repeats = repeats * trips;
        inner.nesting = nesting + 1;
        inner.mayThrow = mayThrow;
        return inner;
    }
}
