package probe;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The objects that a call's inputs reach before it runs. Their numbers stand for their identities. */
final class Heap {
    /** An item or a field (by the order of their names) of an object that was first reached from this input. */
    record Slot(String input, int object, int index, Object value) {
        @Override
        public String toString() {
            return input + " object " + object + " slot " + index + " = " + shown(value);
        }
    }

    private final List<Object> objects = new ArrayList<>();
    private final List<String> inputs = new ArrayList<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();

    Heap(Map<String, Object> roots) {
        roots.forEach((name, root) -> {
            int next = objects.size();
            enter(name, root);
            while (next < objects.size()) Contents.of(objects.get(next++)).forEach(item -> enter(name, item));
        });
    }

    /** In ASCII, on one line. */
    static String shown(Object value) {
        StringBuilder text = new StringBuilder();
        String.valueOf(value).chars().forEach(c -> text.append(c >= ' ' && c < 127 ? Character.toString(c) : "\\u%04x".formatted(c)));
        return text.toString();
    }

    private void enter(String input, Object it) {
        if (Contents.isValue(it) || numbers.putIfAbsent(it, objects.size()) != null) return;
        objects.add(it);
        inputs.add(input);
    }

    /** What they hold now, and the result. It shows which new objects are the same. */
    List<Slot> slotsWith(Map<String, Object> results) {
        Map<Object, Integer> made = new IdentityHashMap<>();
        List<Slot> slots = slots(made);
        results.forEach((name, result) -> {
            slots.add(new Slot(name, -1, -1, Contents.isValue(result) || numbers.containsKey(result) ? describe(result, made) : Contents.kindOf(result)));
            List<?> items = Contents.isValue(result) ? List.of() : Contents.of(result);
            for (int i = 0; i < items.size(); i++) slots.add(new Slot(name, -1, i, describe(items.get(i), made)));
        });
        return slots;
    }

    /** Each of these depends on no other, so that they can be compared when only some elements ran. */
    List<Slot> separateSlots() {
        return slots(null);
    }

    private List<Slot> slots(Map<Object, Integer> made) {
        List<Slot> slots = new ArrayList<>();
        for (int object = 0; object < objects.size(); object++) {
            int index = 0;
            for (Object item : Contents.of(objects.get(object))) slots.add(new Slot(inputs.get(object), object, index++, describe(item, made)));
        }
        return slots;
    }

    private Object describe(Object it, Map<Object, Integer> known) {
        if (Contents.isValue(it)) return it;
        if (numbers.containsKey(it)) return "object " + numbers.get(it);
        Map<Object, Integer> made = known != null ? known : new IdentityHashMap<>();
        Integer seen = made.putIfAbsent(it, made.size());
        if (seen != null) return "new object " + seen;
        List<Object> parts = new ArrayList<>(List.of("new " + Contents.kindOf(it)));
        for (Object item : Contents.of(it)) parts.add(describe(item, made));
        return parts;
    }
}
