import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Checks that jwarp is never slower, at any scale: neither in the very first run, with an empty cache, nor later. */
final class NeverSlowerBench {
    private static final double LEAST_RATIO = 0.95, ALLOWED_MILLIS = 5;
    private static final int TRIES_WHEN_SLOWER = 3;

    private record Times(double plain, double jwarp) {
        boolean isSlower() {
            return plain / jwarp < LEAST_RATIO && jwarp - plain > ALLOWED_MILLIS;
        }

        @Override
        public String toString() {
            return (plain / jwarp < 10 ? "%.2f%s" : "%.0f%s").formatted(plain / jwarp, isSlower() ? "!" : "");
        }
    }

    private final Bench bench;
    private boolean hasPassed = true;

    NeverSlowerBench(Bench bench) {
        this.bench = bench;
    }

    /** Returns whether nothing was slower or wrong. */
    boolean run() {
        System.out.printf("JVM time over jwarp's, first run/later runs. ! marks under %sx and over %.0f ms slower.%n%n", LEAST_RATIO, ALLOWED_MILLIS);
        Table<String> table = new Table<>(bench.isMarkdown);
        table.addColumn("Workload", -17, name -> name);
        for (double scale : bench.scales) {
            table.addColumn(BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString(), 11, name -> cell(name, scale));
        }
        table.printHead();
        bench.workloads.forEach(table::print);
        return hasPassed;
    }

    private String cell(String name, double scale) {
        try {
            List<Comparison> tries = new ArrayList<>(List.of(compare(name, scale)));
            // One first run is a noisy sample, so a mark has to survive in the medians.
            if (isSlower(tries)) while (tries.size() < TRIES_WHEN_SLOWER) tries.add(compare(name, scale));
            boolean isRight = tries.stream().allMatch(Comparison::isRight);
            hasPassed &= isRight && !isSlower(tries);
            return isRight ? medians(tries, Comparison::first) + "/" + medians(tries, Comparison::later) : "WRONG";
        } catch (Exception e) {
            System.err.println(e);
            hasPassed = false;
            return "FAILED";
        }
    }

    private static boolean isSlower(List<Comparison> tries) {
        return medians(tries, Comparison::first).isSlower() || medians(tries, Comparison::later).isSlower();
    }

    private static Times medians(List<Comparison> tries, ToDoubleFunction<WorkloadResult> millis) {
        return new Times(Median.of(tries.stream().map(Comparison::plain).mapToDouble(millis).toArray()),
                Median.of(tries.stream().map(Comparison::jwarp).mapToDouble(millis).toArray()));
    }

    private Comparison compare(String name, double scale) throws Exception {
        Path cache = Files.createTempDirectory("jwarp-cache");
        try {
            // CUDA keeps a cache of compiled code of its own.
            Command withAgent = bench.jvmWithAgent("").variable("XDG_CACHE_HOME", cache).variable("CUDA_CACHE_PATH", cache.resolve("cuda"));
            return new Comparison(name, time(bench.plainJvm(), name, scale), time(withAgent, name, scale), null, null);
        } finally {
            Folders.delete(cache);
        }
    }

    private WorkloadResult time(Command jvm, String name, double scale) throws Exception {
        return WorkloadResult.parse(jvm.add(bench.timingArguments(name, scale)).run().succeeded().out());
    }
}
