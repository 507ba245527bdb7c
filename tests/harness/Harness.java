import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Usage: Harness [REGEX]. Runs the tests whose name has a match, several at once. See also {@link Settings}. */
final class Harness {
    private final Path runFolder;
    private final List<String> failed = new ArrayList<>();
    private int passed, skipped;

    private Harness(Path runFolder) {
        this.runFolder = runFolder;
    }

    public static void main(String[] args) throws Exception {
        Pattern filter = Pattern.compile(String.join("|", args));
        List<Jdk> jdks = Settings.jdks();
        List<Plan.Test> all = discover(jdks);
        List<Plan.Test> chosen = all.stream().filter(test -> !test.runsLast() && filter.matcher(test.name()).find()).toList();
        if (chosen.isEmpty()) {
            all.forEach(test -> System.err.println(test.name()));
            System.err.println("None of these tests matches " + filter);
            System.exit(2);
        }
        System.out.println("Testing on the device " + Settings.DEVICE + " with JDK " + jdks.stream().map(Jdk::version).toList());
        Harness harness = new Harness(Files.createTempDirectory("jwarp-test-"));
        harness.runAll(chosen);
        harness.runAll(all.stream().filter(Plan.Test::runsLast).toList());
        System.exit(harness.finish());
    }

    private static List<Plan.Test> discover(List<Jdk> jdks) throws Exception {
        List<Plan.Test> tests = new ArrayList<>();
        for (Class<?> type : Build.classesIn("tools")) {
            if (type.isInterface() || !Suite.class.isAssignableFrom(type)) continue;
            Plan plan = new Plan(type.getName().replaceFirst("Tests$", ""), jdks);
            ((Suite) type.getDeclaredConstructor().newInstance()).define(plan);
            tests.addAll(plan.tests);
        }
        return tests;
    }

    private void runAll(List<Plan.Test> tests) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(Settings.JOBS);
        tests.forEach(test -> pool.execute(() -> run(test)));
        pool.shutdown();
        pool.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
    }

    private void run(Plan.Test test) {
        long start = System.nanoTime();
        Throwable problem = null;
        try {
            Path folder = Files.createTempDirectory(runFolder, test.name().replaceAll("\\W", "-") + "-");
            test.body().run(new Trial(test.jdk(), folder));
        } catch (Throwable thrown) {
            problem = thrown;
        }
        record(test.name(), (System.nanoTime() - start) / 1e9, problem);
    }

    private synchronized void record(String name, double seconds, Throwable problem) {
        if (problem == null) {
            passed++;
            System.out.printf("ok    %s (%.1f s)%n", name, seconds);
        } else if (problem instanceof Trial.Skipped) {
            skipped++;
            System.out.printf("skip  %s: %s%n", name, problem.getMessage());
        } else {
            failed.add(name);
            String text = problem instanceof AssertionError ? problem.getMessage() : problem.toString();
            System.out.printf("FAIL  %s%n%s", name, text.indent(6));
        }
    }

    /** Prints the summary and returns the exit status. */
    private int finish() throws Exception {
        if (failed.isEmpty()) {
            Folders.delete(runFolder);
        } else {
            System.out.println("\nFailed, with their files kept in " + runFolder + ":");
            failed.stream().sorted().forEach(name -> System.out.println("  " + name));
        }
        System.out.println(passed + " passed, " + failed.size() + " failed" + (skipped > 0 ? ", " + skipped + " skipped" : ""));
        return failed.isEmpty() ? 0 : 1;
    }
}
