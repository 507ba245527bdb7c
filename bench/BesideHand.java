import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What one JVM measured on one set of arrays: a workload's own run, and its versions in bench/baseline. */
final class BesideHand {
    private static final Path LIBRARY_FOLDER = Build.FOLDER.resolve("lib/baseline");

    /**
     * The arrays are copied as pageable memory, the ordinary way, or pinned where they lie.
     * To beat the limit takes a faster kernel, fewer bytes, or copies in both directions at once.
     */
    record Hand(WorkloadResult pageable, WorkloadResult pinned, double kernelMillis, long linkBytes, double linkBytesPerSecond) {
        /** Which way is faster depends on the host and on the arrays' sizes. */
        WorkloadResult run() {
            return pinned.laterMillis() < pageable.laterMillis() ? pinned : pageable;
        }

        double limitMillis() {
            return Math.max(kernelMillis, 1e3 * linkBytes / linkBytesPerSecond);
        }
    }

    /** Each is null if it did not run. */
    WorkloadResult own;
    Hand hand;
    String device;
    final List<String> notes = new ArrayList<>();

    private WorkloadResult pageable;
    private double kernelMillis, linkBytesPerSecond;
    private long linkBytes;

    private BesideHand() {}

    /** Throws IllegalStateException if the JVM fails, or if the hand-written versions disagree. */
    static BesideHand measure(Bench bench, Command jvm, String name) throws Exception {
        jvm.add("--enable-native-access=ALL-UNNAMED", "-Dparallel=true",
                Bench.classPath("workloads", "baseline", "baseline_jcuda", "jcuda", "jcuda-natives"),
                "RunBesideHand", name, bench.scale, bench.repeats, bench.runsJwarp());
        Command.Result run = (bench.runsHand ? jvm.add(LIBRARY_FOLDER) : jvm).run().succeeded();
        System.err.print(run.err());
        BesideHand results = new BesideHand();
        run.out().lines().forEach(results::read);
        return results;
    }

    private void read(String line) {
        String kind = line.split(" ", 2)[0], rest = line.substring(kind.length()).strip();
        switch (kind) {
            case "own" -> own = WorkloadResult.parse(rest);
            case "link" -> {
                String[] words = rest.split(" ", 2);
                linkBytesPerSecond = Double.parseDouble(words[0]);
                device = words[1];
            }
            case "jni" -> {
                String[] words = rest.split(" ", 3);
                kernelMillis = Double.parseDouble(words[0]);
                linkBytes = Long.parseLong(words[1]);
                pageable = WorkloadResult.parse(words[2]);
            }
            case "pinned" -> hand = new Hand(pageable, checked(rest, "with pinned arrays"), kernelMillis, linkBytes, linkBytesPerSecond);
            case "jcuda" -> notes.add("%s: %.2f ms through JCuda, %.2f through JNI."
                    .formatted(pageable.name(), checked(rest, "through JCuda").laterMillis(), pageable.laterMillis()));
            case "unaided" -> checked(rest, "on new arrays");
            case "note" -> notes.add(rest);
            default -> { } // The JVM's own output, such as a flag may ask for.
        }
    }

    private WorkloadResult checked(String line, String way) {
        WorkloadResult run = WorkloadResult.parse(line);
        if (run.agreesWith(pageable)) return run;
        throw new IllegalStateException("%s by hand %s gave %s for %s".formatted(run.name(), way, run.value(), pageable.value()));
    }
}
