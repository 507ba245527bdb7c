import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the hand-written CUDA versions in bench/baseline measured. One JVM runs them all. */
final class HandResults {
    private static final Path LIBRARY_FOLDER = Build.FOLDER.resolve("lib/baseline");

    /**
     * The arrays are copied as pageable memory, the ordinary way, or pinned where they lie; `pinned` is null if that failed.
     * To beat the limit takes a faster kernel, fewer bytes, or copies in both directions at once.
     */
    record Entry(WorkloadResult pageable, WorkloadResult pinned, double kernelMillis, long linkBytes, double limitMillis) {
        /** Which way is faster depends on the host and on the arrays' sizes. */
        WorkloadResult run() {
            return pinned != null && pinned.laterMillis() < pageable.laterMillis() ? pinned : pageable;
        }
    }

    final Map<String, Entry> throughJni = new LinkedHashMap<>();
    final List<String> notes = new ArrayList<>();
    boolean hasFailed;
    private double linkBytesPerSecond;

    private HandResults() {}

    static HandResults measure(Bench bench) throws Exception {
        HandResults results = new HandResults();
        if (bench.hand == Bench.Choice.SKIP) return results;
        if (Files.exists(LIBRARY_FOLDER.resolve("libbaseline.so"))) results.run(bench);
        else results.notes.add("No hand-written baseline: this build has none, for it takes nvcc.");
        return results;
    }

    private void run(Bench bench) throws Exception {
        Command command = bench.plainJvm().add("--enable-native-access=ALL-UNNAMED",
                Bench.classPath("workloads", "baseline", "baseline_jcuda", "jcuda", "jcuda-natives"),
                "RunByHand", LIBRARY_FOLDER, bench.scale, bench.repeats, bench.workloads);
        Path saved = Bench.savedOutput("hand", command);
        if (bench.hand == Bench.Choice.REUSE && Files.exists(saved)) {
            Files.readString(saved).lines().forEach(this::read);
            return;
        }
        Command.Result run = command.run();
        run.out().lines().forEach(this::read);
        if (run.status() != 0) fail("the JVM of the hand-written versions\n" + run);
        if (!hasFailed && !throughJni.isEmpty()) Files.writeString(saved, run.out());
    }

    private void read(String line) {
        String kind = line.split(" ", 2)[0], rest = line.substring(kind.length()).strip();
        switch (kind) {
            case "link" -> {
                String[] words = rest.split(" ", 2);
                linkBytesPerSecond = Double.parseDouble(words[0]);
                notes.add("By hand on %s, whose link moves %.1f GB/s from pinned memory.".formatted(words[1], linkBytesPerSecond / 1e9));
            }
            case "jni" -> {
                String[] words = rest.split(" ", 3);
                double kernelMillis = Double.parseDouble(words[0]);
                long bytes = Long.parseLong(words[1]);
                WorkloadResult run = WorkloadResult.parse(words[2]);
                throughJni.put(run.name(), new Entry(run, null, kernelMillis, bytes, Math.max(kernelMillis, 1e3 * bytes / linkBytesPerSecond)));
            }
            case "pinned" -> addPinned(WorkloadResult.parse(rest));
            case "jcuda" -> compareWithJni(WorkloadResult.parse(rest));
            case "note" -> notes.add(rest);
            case "failure" -> fail(rest);
            default -> { } // The JVM's own output, such as a flag may ask for.
        }
    }

    private void compareWithJni(WorkloadResult jcuda) {
        Entry jni = throughJni.get(jcuda.name());
        if (jni == null) return;
        check(jcuda, "through JCuda", jni.pageable);
        notes.add("%s: %.2f ms through JCuda, %.2f through JNI.".formatted(jcuda.name(), jcuda.laterMillis(), jni.pageable.laterMillis()));
    }

    private void addPinned(WorkloadResult pinned) {
        Entry jni = throughJni.get(pinned.name());
        if (jni == null) return;
        check(pinned, "with pinned arrays", jni.pageable);
        throughJni.put(pinned.name(), new Entry(jni.pageable, pinned, jni.kernelMillis, jni.linkBytes, jni.limitMillis));
    }

    private void check(WorkloadResult run, String way, WorkloadResult expected) {
        if (!run.agreesWith(expected)) fail("%s %s gave %s for %s".formatted(run.name(), way, run.value(), expected.value()));
    }

    private void fail(String what) {
        notes.add("FAILED: " + what);
        hasFailed = true;
    }
}
