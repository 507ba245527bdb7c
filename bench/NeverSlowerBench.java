import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Checks that jwarp is never slower, at any scale: neither in the very first run, with an empty cache, nor later.
 * One timing is noisy, so a mark has to survive in the medians of ever more JVMs, started in turns.
 */
final class NeverSlowerBench {
    static final double LEAST_RATIO = 0.95;
    private static final double ALLOWED_MILLIS = 5;
    private static final int MOST_LATER_TRIES = 7, PLAIN = 0, JWARP = 1;
    /** Long runs vary less, so fewer are made: about this much, by the plain JVM's first. */
    private static final double LATER_RUNS_MILLIS = 1000;

    /** The times of one kind of run, one for each JVM. */
    private static final class Times {
        final List<List<Double>> sides = List.of(new ArrayList<>(), new ArrayList<>());

        int tries() {
            return sides.get(JWARP).size();
        }

        double median(int side) {
            return Median.of(sides.get(side).stream().mapToDouble(Double::doubleValue).toArray());
        }

        boolean isSlower() {
            return median(PLAIN) / median(JWARP) < LEAST_RATIO && median(JWARP) - median(PLAIN) > ALLOWED_MILLIS;
        }

        /** The medians are judged after 1, 3, 7 and 15 tries. */
        boolean needsAnotherTry(int most) {
            return Integer.bitCount(tries() + 1) > 1 || isSlower() && tries() < most;
        }

        @Override
        public String toString() {
            double ratio = median(PLAIN) / median(JWARP);
            return (ratio < 10 ? "%.2f%s" : "%.0f%s").formatted(ratio, isSlower() ? "!" : "");
        }
    }

    private static final class Cell {
        final Times first = new Times(), later = new Times();
        final double scale;
        /** Of the try that is under way. */
        final CuedJvm[] jvms = new CuedJvm[2];
        boolean isWrong;

        Cell(double scale) {
            this.scale = scale;
        }
    }

    private final Bench bench;
    private final List<String> retaken = new ArrayList<>();
    private boolean hasPassed = true;

    NeverSlowerBench(Bench bench) {
        this.bench = bench;
    }

    /** Returns whether nothing was slower or wrong. */
    boolean run() throws Exception {
        System.out.printf("JVM time over jwarp's, first run/later runs. ! marks under %sx and over %.0f ms slower.%n%n", LEAST_RATIO, ALLOWED_MILLIS);
        Map<Double, String> texts = new TreeMap<>();
        Table<String> table = new Table<>(bench.isMarkdown);
        table.addColumn("Workload", -17, name -> name);
        for (double scale : bench.scales) table.addColumn(title(scale), 11, name -> texts.getOrDefault(scale, "FAILED"));
        table.printHead();
        for (String name : bench.workloads) {
            texts.clear();
            try {
                for (Cell cell : measureRow(name)) texts.put(cell.scale, judge(name, cell));
            } catch (IOException | IllegalStateException | NumberFormatException e) {
                System.err.println(e);
                hasPassed = false;
            }
            table.print(name);
        }
        if (!retaken.isEmpty()) System.out.println("\nTaken more than once, with the medians in ms:\n" + String.join("\n", retaken));
        return hasPassed;
    }

    private static String title(double scale) {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }

    private List<Cell> measureRow(String name) throws Exception {
        List<Cell> row = bench.scales.stream().map(Cell::new).toList();
        for (List<Cell> open = row; !open.isEmpty(); open = row.stream().filter(cell -> cell.later.needsAnotherTry(Math.min(MOST_LATER_TRIES, bench.mostTries))).toList()) {
            measure(name, open, true);
        }
        for (Cell cell : row) {
            while (cell.first.tries() < bench.tries || cell.first.needsAnotherTry(bench.mostTries)) measure(name, List.of(cell), false);
        }
        return row;
    }

    private String judge(String name, Cell cell) {
        hasPassed &= !cell.isWrong && !cell.first.isSlower() && !cell.later.isSlower();
        for (Times times : List.of(cell.first, cell.later)) {
            if (times.tries() == 1) continue;
            retaken.add("  %s at %s, %s: JVM %.1f, jwarp %.1f, of %d each".formatted(name, title(cell.scale),
                    times == cell.first ? "first run" : "later runs", times.median(PLAIN), times.median(JWARP), times.tries()));
        }
        return cell.isWrong ? "WRONG" : cell.first + "/" + cell.later;
    }

    /** One more try for each cell. Only one JVM runs at a time, except that all share the pause after their first runs. */
    private void measure(String name, List<Cell> cells, boolean hasLaterRuns) throws Exception {
        Path caches = Files.createTempDirectory("jwarp-caches");
        List<CuedJvm> started = new ArrayList<>();
        try {
            for (Cell cell : cells) {
                int leader = cell.first.tries() % 2;
                for (int side : new int[] {leader, 1 - leader}) {
                    CuedJvm jvm = cell.jvms[side] = new CuedJvm(command(side, caches), name, cell.scale);
                    started.add(jvm);
                    cell.first.sides.get(side).add(jvm.medianMillis(1));
                    jvm.freeze(true);
                }
            }
            if (!hasLaterRuns) return;
            for (CuedJvm jvm : started) jvm.freeze(false);
            CuedJvm.awaitQuiet(started);
            for (Cell cell : cells) measureLaterRuns(name, cell);
        } finally {
            started.forEach(CuedJvm::kill);
            started.forEach(CuedJvm::close);
            Folders.delete(caches);
        }
    }

    private void measureLaterRuns(String name, Cell cell) throws Exception {
        int runs = Math.max(Math.min((int) (LATER_RUNS_MILLIS / cell.first.median(PLAIN)) | 1, bench.repeats - 1), 1);
        WorkloadResult[] results = new WorkloadResult[2];
        for (int side = PLAIN; side <= JWARP; side++) {
            cell.later.sides.get(side).add(cell.jvms[side].medianMillis(runs));
            results[side] = new WorkloadResult(name, cell.jvms[side].result(), cell.first.median(side), cell.later.median(side));
            cell.jvms[side].freeze(true);
        }
        cell.isWrong |= !results[JWARP].agreesWith(results[PLAIN]);
    }

    private Command command(int side, Path caches) throws Exception {
        return side == PLAIN ? bench.plainJvm() : Bench.withCachesIn(Files.createTempDirectory(caches, "cache"), bench.jvmWithAgent(""));
    }
}
