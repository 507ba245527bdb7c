import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Runs workloads with and without the agent, and prints a table. */
final class WorkloadBench {
    private static final String ROW = "%-18s %11s %11s %11s %11s %9s %11s  %s%n";
    /** Holds the latest reports, and the plain JVM's results for --plain=reuse. */
    private static final Path RESULTS = Build.FOLDER.resolve("bench-results");

    private final Bench bench;
    private final Set<String> devices = new TreeSet<>();

    WorkloadBench(Bench bench) {
        this.bench = bench;
    }

    /** Returns whether every workload ran and none gave a wrong result. */
    boolean run() throws Exception {
        Files.createDirectories(RESULTS);
        System.out.printf("Scale %s. Times in ms: the first run, and the median of the %d later ones.%n%n", bench.scale, bench.repeats - 1);
        System.out.printf(ROW, "Workload", "JVM first", "JVM later", "jwarp first", "jwarp later", "Speed-up", "Offloaded", "Result");
        boolean allRight = true;
        for (String name : bench.workloads) {
            try {
                allRight &= compare(name);
            } catch (IllegalStateException | IllegalArgumentException | IOException e) {
                System.out.printf("%-18s FAILED%n%s", name, e.toString().indent(4));
                allRight = false;
            }
        }
        System.out.println("\nDevice: " + String.join(", ", devices) + "\nReports: " + RESULTS);
        return allRight;
    }

    private boolean compare(String name) throws Exception {
        List<Object> arguments = WorkloadResult.arguments(name, bench.scale, bench.repeats);
        WorkloadResult plain = bench.plain == Bench.Plain.SKIP ? null : runPlain(name, arguments);
        Path reportFile = RESULTS.resolve(name + ".json");
        Files.deleteIfExists(reportFile);
        Command.Result run = bench.jvmWithAgent(Build.pathOption("report", reportFile)).add(arguments).run().succeeded();
        System.err.print(run.err());
        WorkloadResult jwarp = WorkloadResult.parse(run.out());
        Report whole = Report.read(reportFile);
        // Run sorts its own times, which is no part of a workload.
        Report report = new Report(whole.device(), whole.sites().stream().filter(site -> !site.className().equals("Run")).toList());
        devices.add(report.device());

        boolean isRight = plain == null || jwarp.agreesWith(plain);
        String first = millis(jwarp.firstMillis()), later = millis(jwarp.laterMillis()), offloaded = report.offloaded() + "/" + report.calls();
        if (plain == null) {
            System.out.printf(ROW, name, "-", "-", first, later, "-", offloaded, "unchecked " + jwarp.value());
        } else {
            String verdict = !isRight ? "WRONG: " + jwarp.value() + " for " + plain.value() : jwarp.value().equals(plain.value()) ? "equal" : "close";
            System.out.printf(ROW, name, millis(plain.firstMillis()), millis(plain.laterMillis()), first, later,
                    "%.2fx".formatted(plain.laterMillis() / jwarp.laterMillis()), offloaded, verdict);
        }
        if (bench.showsReasons) report.sites().forEach(WorkloadBench::explain);
        return isRight;
    }

    private WorkloadResult runPlain(String name, List<Object> arguments) throws Exception {
        Command command = bench.plainJvm().add(arguments);
        int setting = Objects.hash(command.toString(), Runtime.version().toString(), Runtime.getRuntime().availableProcessors());
        Path saved = RESULTS.resolve("%s-%08x.plain".formatted(name, setting));
        if (bench.plain == Bench.Plain.RUN || !Files.exists(saved)) Files.writeString(saved, command.run().succeeded().out());
        return WorkloadResult.parse(Files.readString(saved));
    }

    private static void explain(Report.Site site) {
        System.out.println("    " + site);
        if (site.offloaded() > 0) System.out.println("      last launch, in microseconds: " + site.lastLaunch());
    }

    private static String millis(double millis) {
        return "%.1f".formatted(millis);
    }
}
