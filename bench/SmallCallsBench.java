import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How much the agent adds to a call that is too small to offload, by JMH. */
final class SmallCallsBench {
    private static final int ROUNDS = 3;

    private final Bench bench;

    SmallCallsBench(Bench bench) {
        this.bench = bench;
    }

    /** Returns whether there was anything to run. */
    boolean run() throws Exception {
        if (!Files.exists(Build.jar("small_calls")) || !Files.exists(Build.jar("jmh-core"))) {
            System.out.println("No small calls: this build has no JMH, for that takes Maven.");
            return false;
        }
        String standIn = standInDevice();
        System.out.printf("Times in ns, the median of %d JVMs each%s.%n%n", ROUNDS, standIn.isEmpty() ? "" : ", with " + standIn);
        Map<String, List<Double>> plain = new TreeMap<>(), jwarp = new TreeMap<>();
        // They take turns, so that a drifting machine favours neither.
        for (int round = 0; round < ROUNDS; round++) {
            measure(bench.plainJvm(), plain);
            measure(bench.jvmWithAgent(standIn), jwarp);
        }
        Table<String> table = new Table<>(bench.isMarkdown);
        table.addColumn("Call", -8, call -> call);
        table.addColumn("JVM", 8, call -> "%.1f".formatted(median(plain.get(call))));
        table.addColumn("jwarp", 8, call -> "%.1f".formatted(median(jwarp.get(call))));
        table.addColumn("Added", 8, call -> "%+.1f".formatted(median(jwarp.get(call)) - median(plain.get(call))));
        table.printHead();
        plain.keySet().forEach(table::print);
        return true;
    }

    /** With no device the agent installs no hooks, and there would be nothing to measure. */
    private String standInDevice() throws Exception {
        if (bench.agentOptions.contains("device=")) return "";
        return bench.jvmWithAgent("device=cuda").add("-version").run().status() == 0 ? "" : "device=emulator";
    }

    /** JMH forks a JVM for each call, with the flags of its own. */
    private static void measure(Command jvm, Map<String, List<Double>> nanos) throws Exception {
        Path results = Files.createTempFile("jwarp", ".csv");
        try {
            jvm.add("-Duser.language=en", "-Duser.country=US", Bench.classPath("small_calls", "jmh-core", "jopt-simple", "commons-math3"),
                    "org.openjdk.jmh.Main", "-f", 1, "-foe", true, "-rf", "csv", "-rff", results).run().succeeded();
            Files.readAllLines(results).stream().skip(1).map(line -> line.split(",")).forEach(fields -> {
                String call = fields[0].replaceAll(".*\\.|\"", "");
                nanos.computeIfAbsent(call, key -> new ArrayList<>()).add(Double.valueOf(fields[4]));
            });
        } finally {
            Files.delete(results);
        }
    }

    private static double median(List<Double> values) {
        return Median.of(values.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
