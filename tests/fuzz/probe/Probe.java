package probe;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Runs a program's calls, and prints all of their outcome that Java fixes and no more. */
public final class Probe {
    /** Starts the line for an outcome that no JVM may have. */
    public static final String WRONG = "WRONG: ";

    private final PrintStream out;
    private final boolean listsSlots;

    Probe(PrintStream out, boolean listsSlots) {
        this.out = out;
        this.listsSlots = listsSlots;
    }

    /** `setUp` builds equal inputs each time. */
    public void check(String name, Consumer<Call> setUp) {
        Call call = make(setUp);
        Heap heap = new Heap(call.inputs);
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        Map<String, Object> results = new LinkedHashMap<>(call.accumulators);
        try {
            results.put("result", call.runInParallel());
        } catch (RuntimeException thrown) {
            if (!call.mayThrow) throw thrown;
            checkFault(name, thrown, heap.separateSlots(), setUp);
            return;
        }
        if (printed.size() > 0) results.put("printed", printed.toString().lines().sorted().toList());
        print(name + " returned", heap.slotsWith(results));
    }

    private static Call make(Consumer<Call> setUp) {
        Call call = new Call();
        setUp.accept(call);
        return call;
    }

    /** Which elements ran is open, but each ran wholly or not at all. Running them one by one shows what that allows. */
    private void checkFault(String name, RuntimeException thrown, List<Heap.Slot> actual, Consumer<Call> setUp) {
        Call reference = make(setUp);
        Heap heap = new Heap(reference.inputs);
        List<Heap.Slot> before = heap.separateSlots();
        TreeMap<Integer, String> faults = new TreeMap<>();
        for (int element = reference.from; element < reference.to; element++) {
            String fault = reference.runAlone(element);
            if (fault != null) faults.put(element, fault);
        }
        List<Heap.Slot> after = heap.separateSlots();
        Set<String> classes = new TreeSet<>(faults.values());
        print(name + " threw one of " + classes, after);
        if (!classes.contains(thrown.getClass().getName())) {
            out.println(WRONG + "it threw " + thrown);
            thrown.printStackTrace(out);
        }
        // If only one element throws, that one surely ran.
        List<Heap.Slot> least = faults.size() == 1 ? afterOnly(faults.firstKey(), setUp) : before;
        for (int i = 0; i < actual.size(); i++) {
            if (actual.get(i).equals(least.get(i)) || actual.get(i).equals(after.get(i))) continue;
            out.println(WRONG + actual.get(i) + ", not " + Heap.shown(least.get(i).value()) + " or " + Heap.shown(after.get(i).value()));
            return;
        }
    }

    private static List<Heap.Slot> afterOnly(int element, Consumer<Call> setUp) {
        Call call = make(setUp);
        Heap heap = new Heap(call.inputs);
        call.runAlone(element);
        return heap.separateSlots();
    }

    private void print(String title, List<Heap.Slot> slots) {
        if (listsSlots) {
            out.println(title);
            slots.forEach(slot -> out.println(title.split(" ")[0] + ": " + slot));
            return;
        }
        Map<String, Long> digests = new LinkedHashMap<>();
        for (Heap.Slot slot : slots) digests.put(slot.input(), digest(digests.getOrDefault(slot.input(), 1L), slot.value()));
        StringBuilder line = new StringBuilder(title);
        digests.forEach((input, digest) -> line.append(' ').append(input).append('=').append(Long.toHexString(digest)));
        out.println(line);
    }

    private static long digest(long sofar, Object value) {
        long bits = 1;
        if (value instanceof List<?> parts) {
            for (Object part : parts) bits = digest(bits, part);
        } else if (value instanceof Number number) {
            bits = number.longValue() * 31 + Double.doubleToLongBits(number.doubleValue());
        } else {
            bits = String.valueOf(value).hashCode();
        }
        long mixed = (sofar + bits) * 0x9e3779b97f4a7c15L;
        return mixed ^ mixed >>> 29;
    }
}
