import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The semantics cases under each collector and layout of objects, many in one JVM, while another thread allocates.
 * `make test-collectors` runs the whole matrix, and `make test` a sample.
 */
final class CollectorTests implements Suite {
    private static final List<String> COLLECTORS = List.of("Serial", "Parallel", "G1", "Z", "Shenandoah");
    private static final List<String> SAMPLE = List.of("HostLoops.buffersAreSwapped", "HostLoops.rowsAreUpdatedInTurn",
            "ObjectLoops.aGraphSettles", "ObjectLoops.objectsOfTwoClassesOwnArrays");
    private static final String HEAP = "-Xmx1g", LOG = "gc.txt";

    private enum Layout {
        COMPRESSED(17, "-XX:+UseCompressedOops"),
        WIDE(17, "-XX:-UseCompressedOops"),
        COMPACT_HEADERS(25, "-XX:+UseCompactObjectHeaders");

        final int firstJdk;
        final String flag;

        Layout(int firstJdk, String flag) {
            this.firstJdk = firstJdk;
            this.flag = flag;
        }
    }

    private final Map<Jdk, Command.Result> plainOutcomes = new HashMap<>();

    @Override
    public void define(Plan plan) throws Exception {
        if (!Settings.ALL_COLLECTORS) {
            plan.once("sample.Shenandoah.WIDE", trial -> expectPlainOutcomes(trial, "Shenandoah", Layout.WIDE, SAMPLE));
            plan.fromJdk(25, "sample.Z.COMPACT_HEADERS", trial -> expectPlainOutcomes(trial, "Z", Layout.COMPACT_HEADERS, SAMPLE));
            return;
        }
        List<String> cases = new ArrayList<>();
        for (Class<?> type : Build.classesIn("semantics")) {
            SemanticsTests.casesOf(type).forEach(method -> cases.add(type.getName() + "." + method.getName()));
        }
        for (Layout layout : Layout.values()) {
            for (String collector : COLLECTORS) {
                // ZGC has no compressed pointers.
                if (collector.equals("Z") && layout == Layout.COMPRESSED) continue;
                plan.onNewestJdk(layout.firstJdk, collector + "." + layout, trial -> expectPlainOutcomes(trial, collector, layout, cases));
            }
        }
    }

    private void expectPlainOutcomes(Trial trial, String collector, Layout layout, List<String> cases) throws Exception {
        List<String> flags = List.of("-XX:+Use" + collector + "GC", layout.flag);
        trial.needFlags(flags);
        List<Object> check = List.of(HEAP, Build.program("semantics", "CheckWhileAllocating"), cases);
        Command command = trial.withAgent("force,device=" + Settings.DEVICE + ",report=" + Trial.REPORT, flags, "-Xlog:gc:file=" + LOG, check);
        // Compiling every kernel takes longer than the matrix itself, so they are kept for its next run.
        if (Settings.ALL_COLLECTORS) command.variable("XDG_CACHE_HOME", Build.FOLDER.resolve("collector-cache")).killAfter(Trial.LIMIT.multipliedBy(6));
        Command.Result actual = command.run().succeeded(), plain = plainOutcome(trial, check);
        List<String> expected = plain.out().lines().toList();
        Expect.equal(List.of(), actual.out().lines().filter(line -> !expected.contains(line)).toList(), "these differ from\n" + plain.out());
        Expect.sameOutcome(plain, actual);
        Report report = trial.report();
        Expect.that(report.offloaded() >= cases.size() && report.resident() > 0, "the cases to run on the device", report);
        Expect.contains(Files.readString(trial.folder().resolve(LOG)), "GC(1)");
    }

    private synchronized Command.Result plainOutcome(Trial trial, List<Object> check) throws Exception {
        if (!plainOutcomes.containsKey(trial.jdk())) plainOutcomes.put(trial.jdk(), trial.plain(check).run().succeeded());
        return plainOutcomes.get(trial.jdk());
    }
}
