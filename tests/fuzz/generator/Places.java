package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds ways from the variables in scope, through items and fields, to a place of a wanted kind. */
record Places(Generator g) {
    private static final int MAX_STEPS = 3;
    private static final String INDEX = "#";

    /** Null if there is none. */
    Place find(Scope scope, Predicate<Place> wanted) {
        Predicate<Place> goal = place -> !place.large && wanted.test(place);
        List<Place> roots = Stream.concat(g.constants.stream(), scope.places.stream()).filter(root -> reaches(root, goal, MAX_STEPS)).toList();
        if (roots.isEmpty()) return null;
        // Later variables depend on more of the program.
        int last = roots.size() - 1;
        return walk(scope, roots.get(Math.max(g.dice.between(0, last), g.dice.between(0, last))), goal);
    }

    Place ofKind(Scope scope, Type.Kind kind) {
        return find(scope, place -> place.type.is(kind));
    }

    /** Null if the root does not lead to one. */
    Place from(Scope scope, Place root, Predicate<Place> goal) {
        return reaches(root, goal, MAX_STEPS) ? walk(scope, root, goal) : null;
    }

    /** `use` if the place has a value, and otherwise the fallback. */
    String guarded(Place place, String use, Supplier<String> fallback) {
        List<String> guards = place.guardsOfValue();
        return guards.isEmpty() ? use : "(" + String.join(" && ", guards) + " ? " + use + " : " + fallback.get() + ")";
    }

    static String onlyIf(List<String> guards, String statements) {
        return guards.isEmpty() ? statements : "if (" + String.join(" && ", guards) + ") {\n" + statements + "}\n";
    }

    /** An int from the variables alone, which keeps the text short where it is repeated. */
    String simpleInt(Scope scope) {
        List<Place> numbers = scope.places.stream().filter(place -> place.type.isIntegral() && place.guards.isEmpty()).toList();
        if (numbers.isEmpty()) return scope.key;
        Place place = g.dice.oneOf(numbers);
        String value = place.type.equals(Type.INT) ? place.text : Type.INT.cast(place.text);
        return g.dice.percent(70) ? value : "(" + value + g.dice.oneOf(" + ", " * ", " - ", " >> ") + g.dice.between(1, 7) + ")";
    }

    String index(Scope scope, String length) {
        String valid = g.dice.<String>menu()
                .add(4, () -> "Math.floorMod(" + simpleInt(scope) + ", " + length + ")")
                .add(4, () -> "(" + simpleInt(scope) + " & 0x7fffffff) % " + length)
                .add(1, () -> "Math.max(0, Math.min(" + simpleInt(scope) + ", " + length + " - 1))")
                .add(2, () -> g.dice.oneOf("0", length + " - 1", length + " / 2"))
                .pick();
        if (!scope.mayThrow || g.dice.percent(90)) return valid;
        return "(" + g.faults.rare(scope) + " ? " + g.dice.oneOf("-1", length, "Integer.MIN_VALUE") + " : " + valid + ")";
    }

    private Place walk(Scope scope, Place root, Predicate<Place> goal) {
        Place place = root;
        for (int left = MAX_STEPS - 1; left >= 0; left--) {
            int after = left;
            List<Place> onward = steps(place).stream().filter(step -> reaches(step, goal, after)).toList();
            if (onward.isEmpty() || goal.test(place) && g.dice.percent(70)) break;
            Place step = g.dice.oneOf(onward);
            String suffix = step.text;
            String length = place.text + (place.type.is(Type.Kind.ARRAY) ? ".length" : ".size()");
            if (suffix.contains(INDEX)) suffix = suffix.replace(INDEX, index(scope, length));
            Place next = new Place(place.text + suffix, step.type).assignable(step.assignable).nullable(step.nullable);
            next.guards.addAll(step.guards);
            place = next;
        }
        return place;
    }

    private boolean reaches(Place place, Predicate<Place> goal, int steps) {
        return goal.test(place) || steps > 0 && steps(place).stream().anyMatch(step -> reaches(step, goal, steps - 1));
    }

    /** The text of each is only what follows the place's. */
    private List<Place> steps(Place place) {
        Type type = place.type;
        List<Place> steps = new ArrayList<>();
        switch (type.kind()) {
            case ARRAY -> steps.add(new Place("[" + INDEX + "]", type.item()).assignable(type.writable()).nullable(g.classes.mayBeMissing(type.item())));
            case LIST -> steps.add(new Place(".get(" + INDEX + ")", type.item()));
            case BOX -> steps.add(new Place("." + type.element().name() + "Value()", type.element()));
            case ENUM -> steps.addAll(List.of(new Place(".ordinal()", Type.INT), new Place(".weight", Type.INT)));
            case STRING -> steps.addAll(List.of(new Place(".length()", Type.INT), new Place(".hashCode()", Type.INT)));
            default -> {
                for (Classes.Field field : g.classes.fields(type)) {
                    String access = "." + field.name() + (type.is(Type.Kind.RECORD) ? "()" : "");
                    steps.add(new Place(access, field.type().writable(field.owned() && type.writable()))
                            .assignable(type.writable()).nullable(field.nullable()));
                }
            }
        }
        steps.forEach(step -> step.guards.addAll(place.guardsOfValue()));
        return steps;
    }
}
