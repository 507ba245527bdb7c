import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Runs workloads on the plain JVM, with the agent and by hand, and prints a table. */
final class WorkloadBench {
    private final Bench bench;
    private final Set<String> devices = new TreeSet<>(), notes = new LinkedHashSet<>();

    WorkloadBench(Bench bench) {
        this.bench = bench;
    }

    /** Returns whether every workload ran and none gave a wrong result. */
    boolean run() throws Exception {
        Files.createDirectories(Bench.RESULTS);
        System.out.printf("Scale %s. Times in ms: the first run, and the median of the %d later ones.%n%n", bench.scale, bench.repeats - 1);
        Table<Comparison> table = table();
        table.printHead();
        List<Comparison> rows = new ArrayList<>();
        boolean allRight = true;
        for (String name : bench.workloads) {
            try {
                Comparison row = compare(name);
                if (row == null) continue;
                rows.add(row);
                table.print(row);
                if (bench.showsReasons && row.report() != null) row.report().sites().forEach(WorkloadBench::explain);
                allRight &= row.isRight();
            } catch (IllegalStateException | IllegalArgumentException | IOException e) {
                System.out.printf("%-18s FAILED%n%s", name, e.toString().indent(4));
                allRight = false;
            }
        }
        System.out.println();
        if (!devices.isEmpty()) System.out.println("Device: " + String.join(", ", devices));
        if (bench.runsJwarp()) System.out.println("Reports: " + Bench.RESULTS);
        printLink(rows);
        notes.forEach(System.out::println);
        if (bench.chart != null) SpeedUpChart.write(rows, bench.chart);
        GeometricMeans.print(rows);
        return allRight;
    }

    private Table<Comparison> table() {
        boolean hasPlain = bench.plain != Bench.Choice.SKIP, hasJwarp = bench.runsJwarp();
        Table<Comparison> table = new Table<>(bench.isMarkdown);
        table.addColumn("Workload", -17, Comparison::name);
        if (hasPlain) {
            table.addColumn("JVM first", 9, row -> millis(Comparison.first(row.plain())));
            table.addColumn("JVM later", 9, row -> millis(Comparison.later(row.plain())));
        }
        if (hasJwarp) {
            table.addColumn("jwarp first", 11, row -> millis(Comparison.first(row.jwarp())));
            table.addColumn("jwarp later", 11, row -> millis(Comparison.later(row.jwarp())));
            if (hasPlain) table.addColumn("vs JVM", 8, row -> ratio(row.jwarpOverJvm()));
        }
        if (bench.runsHand) {
            if (!hasJwarp) table.addColumn("Hand first", 10, row -> millis(Comparison.first(row.handRun())));
            table.addColumn("Hand pageable", 13, row -> row.hand() == null ? "-" : millis(Comparison.later(row.hand().pageable())));
            table.addColumn("Hand pinned", 11, row -> row.hand() == null ? "-" : millis(Comparison.later(row.hand().pinned())));
            table.addColumn("Kernel", 6, row -> row.hand() == null ? "-" : millis(row.hand().kernelMillis()));
            table.addColumn("Link MB", 7, row -> row.hand() == null ? "-" : "%.1f".formatted(row.hand().linkBytes() / 1e6));
            table.addColumn("Limit", 6, row -> row.hand() == null ? "-" : millis(row.hand().limitMillis()));
            if (hasJwarp) {
                table.addColumn("vs pageable", 11, row -> ratio(row.jwarpOverPageable()));
                table.addColumn("vs faster", 9, row -> ratio(row.jwarpOverHand()));
            }
        }
        if (hasJwarp) table.addColumn("Offloaded", 11, row -> row.report().offloaded() + "/" + row.report().calls());
        table.addColumn("Result", -1, Comparison::verdict);
        return table;
    }

    /** Null if the workload has nothing to compare. */
    private Comparison compare(String name) throws Exception {
        Path reportFile = Bench.RESULTS.resolve(name + ".json");
        BesideHand run = bench.runsJwarp() ? runFromEmptyCaches(name, reportFile) : BesideHand.measure(bench, bench.plainJvm(), name);
        notes.addAll(run.notes);
        if (run.own == null && run.hand == null) return null;
        if (run.device != null) devices.add(run.device);
        WorkloadResult plain = bench.plain == Bench.Choice.SKIP ? null : runPlain(name);
        return new Comparison(name, plain, run.own, run.own == null ? null : readReport(reportFile), run.hand);
    }

    private BesideHand runFromEmptyCaches(String name, Path reportFile) throws Exception {
        Files.deleteIfExists(reportFile);
        Path caches = Files.createTempDirectory("jwarp-caches");
        try {
            return BesideHand.measure(bench, Bench.withCachesIn(caches, bench.jvmWithAgent(Build.pathOption("report", reportFile))), name);
        } finally {
            Folders.delete(caches);
        }
    }

    private Report readReport(Path file) throws Exception {
        Report whole = Report.read(file);
        devices.add(whole.device());
        // Timing sorts its own times, which is no part of a workload.
        return new Report(whole.device(), whole.gpus(), whole.sites().stream().filter(site -> !site.className().equals("Timing")).toList());
    }

    private static void printLink(List<Comparison> rows) {
        var speeds = rows.stream().filter(row -> row.hand() != null).mapToDouble(row -> row.hand().linkBytesPerSecond() / 1e9).summaryStatistics();
        if (speeds.getCount() > 0) System.out.printf("The link moves %.1f to %.1f GB/s from pinned memory.%n", speeds.getMin(), speeds.getMax());
    }

    private WorkloadResult runPlain(String name) throws Exception {
        Command command = bench.plainJvm().add(bench.timingArguments(name, bench.scale));
        Path saved = Bench.savedOutput(name, command);
        if (bench.plain == Bench.Choice.RUN || !Files.exists(saved)) Files.writeString(saved, command.run().succeeded().out());
        return WorkloadResult.parse(Files.readString(saved));
    }

    private static void explain(Report.Site site) {
        System.out.println("    " + site);
        if (site.offloaded() > 0) System.out.println("      last launch, in microseconds: " + site.lastLaunch());
    }

    private static String millis(double millis) {
        return Double.isNaN(millis) ? "-" : "%.1f".formatted(millis);
    }

    private static String ratio(double ratio) {
        return Double.isNaN(ratio) ? "-" : "%.2fx".formatted(ratio);
    }
}
