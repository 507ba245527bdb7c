import generator.Generator;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import probe.Probe;
import probe.Runner;

/**
 * Generates and compiles some programs in a folder, runs them in a plain JVM and in one under test, and compares.
 * The commands start a JVM in that folder, and the tested one may write {@link Trial#REPORT}.
 */
record FuzzBatch(Path folder, Supplier<Command> plain, Supplier<Command> tested, int secondsEach) {
    private static final int SHOWN_SLOTS = 3, SHOWN_LETTERS = 400;

    record Difference(long seed, Path source, String plain, String tested, String slots) {
        @Override
        public String toString() {
            return "Seed " + seed + " differs: " + source + "\n  plain JVM:\n" + plain.indent(4) + "  under test:\n" + tested.indent(4) + slots.indent(2);
        }
    }

    /** `faulting` counts the programs in which a call threw. */
    record Result(int programs, long faulting, List<Difference> differences, List<Report.Site> sites) {}

    Result run(long first, int count) throws IOException, InterruptedException {
        List<Long> seeds = LongStream.range(first, first + count).boxed().toList();
        compile(seeds);
        List<Report.Site> sites = new ArrayList<>();
        Map<Long, String> expected = outcomes(plain, seeds, "digests", sites), actual = outcomes(tested, seeds, "digests", sites);
        List<Difference> differences = new ArrayList<>();
        for (long seed : seeds) {
            String one = expected.get(seed), other = actual.get(seed);
            boolean isWrong = (one + other).contains(Probe.WRONG);
            if (isWrong || !one.equals(other)) differences.add(new Difference(seed, source(seed), one, other, isWrong ? "" : differingSlots(seed)));
        }
        return new Result(count, expected.values().stream().filter(outcome -> outcome.contains(" threw ")).count(), differences, sites);
    }

    private Path source(long seed) {
        return folder.resolve(Generator.className(seed) + ".java");
    }

    private void compile(List<Long> seeds) throws IOException {
        for (long seed : seeds) Files.writeString(source(seed), Generator.source(seed));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) throw new IllegalStateException("this Java runtime lacks the module jdk.compiler");
        // Not --release, which needs a file that the pack leaves out.
        List<String> options = List.of("-source", "17", "-target", "17", "-Xlint:none", "-proc:none", "-cp", Build.jar("probe").toString(),
                "-d", folder.resolve("classes").toString());
        StringWriter messages = new StringWriter();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            var sources = files.getJavaFileObjectsFromPaths(seeds.stream().map(this::source).toList());
            if (!javac.getTask(messages, files, null, options, null, sources).call()) {
                throw new IllegalStateException("the generator wrote a program that does not compile\n" + messages);
            }
        }
    }

    /** After a crash or a hang, a new JVM goes on with the next program. */
    private Map<Long, String> outcomes(Supplier<Command> jvm, List<Long> seeds, String detail, List<Report.Site> sites)
            throws IOException, InterruptedException {
        Map<Long, String> outcomes = new LinkedHashMap<>();
        while (outcomes.size() < seeds.size()) {
            List<Long> rest = seeds.subList(outcomes.size(), seeds.size());
            Command.Result result;
            try {
                result = start(jvm, rest, detail);
            } catch (IllegalStateException killed) {
                // The runner's own alarm cannot ring in a JVM that is frozen as a whole. Alone, the culprit shows.
                if (rest.size() == 1) outcomes.put(rest.get(0), Probe.WRONG + killed.getMessage());
                else for (long seed : rest) outcomes.putAll(outcomes(jvm, List.of(seed), detail, sites));
                break;
            }
            if (!result.out().contains(Runner.BEGIN)) throw new IllegalStateException("the JVM ran no program\n" + result);
            collect(result, rest, outcomes);
            Path report = folder.resolve(Trial.REPORT);
            if (Files.exists(report)) {
                Report written = Report.read(report);
                Expect.kernelsCompiled(written);
                sites.addAll(written.sites());
            }
            Files.deleteIfExists(report);
        }
        return outcomes;
    }

    private Command.Result start(Supplier<Command> jvm, List<Long> seeds, String detail) throws IOException, InterruptedException {
        return jvm.get().add("-cp", Build.jar("probe") + File.pathSeparator + "classes", Runner.class.getName(), detail, secondsEach)
                .add(seeds.stream().map(Generator::className).toList())
                .killAfter(Duration.ofSeconds(secondsEach * (2 + seeds.size() / 10L))).run();
    }

    /** A JVM that fails or complains does so in the name of the last program that it began. */
    private static void collect(Command.Result result, List<Long> seeds, Map<Long, String> outcomes) {
        String[] parts = result.out().split("(?m)^" + Runner.BEGIN + ".*\n", -1);
        for (int i = 1; i < parts.length; i++) {
            String end = Runner.END + Generator.className(seeds.get(i - 1)) + "\n";
            String outcome = (i == 1 ? parts[0] : "") + parts[i].replace(end, "");
            if (i == parts.length - 1 && (result.status() != 0 || !result.err().isEmpty() || !parts[i].contains(end))) {
                outcome += Probe.WRONG + "the JVM ended with status " + result.status() + (parts[i].contains(end) ? " after" : " in")
                        + " this program\n" + result.err();
            }
            outcomes.put(seeds.get(i - 1), outcome);
        }
    }

    /** Runs the program again, alone, to say where the digests differ. */
    private String differingSlots(long seed) throws IOException, InterruptedException {
        List<String> one = slots(plain, seed), other = slots(tested, seed), shown = new ArrayList<>();
        for (int i = 0; i < Math.min(one.size(), other.size()) && shown.size() < SHOWN_SLOTS; i++) {
            if (!one.get(i).equals(other.get(i))) shown.add("plain JVM:  " + cut(one.get(i)) + "\nunder test: " + cut(other.get(i)) + "\n");
        }
        return one.equals(other) ? "Run alone, it did not differ.\n" : String.join("", shown);
    }

    private List<String> slots(Supplier<Command> jvm, long seed) throws IOException, InterruptedException {
        return outcomes(jvm, List.of(seed), "slots", new ArrayList<>()).get(seed).lines().toList();
    }

    private static String cut(String line) {
        return line.length() <= SHOWN_LETTERS ? line : line.substring(0, SHOWN_LETTERS) + "...";
    }
}
