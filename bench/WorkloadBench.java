import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Runs workloads on the plain JVM, with the agent and by hand, and prints a table. */
final class WorkloadBench {
    private final Bench bench;
    private final Set<String> devices = new TreeSet<>();

    WorkloadBench(Bench bench) {
        this.bench = bench;
    }

    /** Returns whether every workload ran and none gave a wrong result. */
    boolean run() throws Exception {
        Files.createDirectories(Bench.RESULTS);
        System.out.printf("Scale %s. Times in ms: the first run, and the median of the %d later ones.%n%n", bench.scale, bench.repeats - 1);
        HandResults hand = HandResults.measure(bench);
        Table<Comparison> table = table(!hand.throughJni.isEmpty());
        if (bench.runsJwarp() || !hand.throughJni.isEmpty()) table.printHead();
        List<Comparison> rows = new ArrayList<>();
        boolean allRight = !hand.hasFailed;
        for (String name : bench.workloads) {
            HandResults.Entry byHand = hand.throughJni.get(name);
            if (!bench.runsJwarp() && byHand == null) continue;
            try {
                Comparison row = compare(name, byHand);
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
        if (bench.runsJwarp()) System.out.println("Device: " + String.join(", ", devices) + "\nReports: " + Bench.RESULTS);
        hand.notes.forEach(System.out::println);
        if (bench.chart != null) SpeedUpChart.write(rows, bench.chart);
        GeometricMeans.print(rows);
        return allRight;
    }

    private Table<Comparison> table(boolean hasHand) {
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
        if (hasHand) {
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

    private Comparison compare(String name, HandResults.Entry hand) throws Exception {
        WorkloadResult plain = bench.plain == Bench.Choice.SKIP ? null : runPlain(name);
        if (!bench.runsJwarp()) return new Comparison(name, plain, null, null, hand);

        Path reportFile = Bench.RESULTS.resolve(name + ".json");
        Files.deleteIfExists(reportFile);
        Command.Result run = runFromEmptyCaches(name, reportFile);
        System.err.print(run.err());
        Report whole = Report.read(reportFile);
        // Run sorts its own times, which is no part of a workload.
        Report report = new Report(whole.device(), whole.gpus(), whole.sites().stream().filter(site -> !site.className().equals("Run")).toList());
        devices.add(report.device());
        return new Comparison(name, plain, WorkloadResult.parse(run.out()), report, hand);
    }

    private Command.Result runFromEmptyCaches(String name, Path reportFile) throws Exception {
        Path caches = Files.createTempDirectory("jwarp-caches");
        try {
            return Bench.withCachesIn(caches, bench.jvmWithAgent(Build.pathOption("report", reportFile)))
                    .add(WorkloadResult.arguments(name, bench.scale, bench.repeats)).run().succeeded();
        } finally {
            Folders.delete(caches);
        }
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
