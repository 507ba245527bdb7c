import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times a workload as Run does, with or without its two-second sleep.
 * Usage: java Timing NAME SCALE REPEATS. Prints what Run prints.
 */
record Timing(String name, String result, double firstMillis, double laterMillis) {
    private static final int QUIET_MILLIS = 100, MOST_WAITS = 20, SLEEP_MILLIS = 2000;
    /** The clock's tick: a process that only looks at the clock can gain one. */
    private static final Duration IDLE = Duration.ofMillis(10);

    public static void main(String[] args) throws Exception {
        System.out.println(of(args[0], create(args[0], Double.parseDouble(args[1])), Integer.parseInt(args[2])));
    }

    static Workload create(String name, double scale) throws ReflectiveOperationException {
        return (Workload) Class.forName(name).getDeclaredConstructor(double.class).newInstance(scale);
    }

    static Timing of(String name, Workload workload, int repeats) throws InterruptedException {
        return of(name, workload, repeats, false);
    }

    /**
     * The sleep is for the agent, whose pauses look like quiet.
     * No lambda may run before the first run, which has to pay for starting them as it does under Run.
     */
    static Timing of(String name, Workload workload, int repeats, boolean sleeps) throws InterruptedException {
        double[] millis = new double[repeats];
        for (int i = 0; i < repeats; i++) {
            millis[i] = millis(workload);
            if (i > 0 || repeats <= 2) continue;
            if (sleeps) Thread.sleep(SLEEP_MILLIS);
            else awaitQuiet();
        }
        return new Timing(name, workload.result(), millis[0], laterMedian(millis));
    }

    static double millis(Workload workload) {
        workload.reset();
        long start = System.nanoTime();
        workload.run();
        return (System.nanoTime() - start) / 1e6;
    }

    static double laterMedian(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted, 1, sorted.length);
        return sorted[sorted.length / 2];
    }

    /** What Run's sleep is for: until background compilers and a starting device have stopped using the CPU. */
    private static void awaitQuiet() throws InterruptedException {
        for (int wait = 0; wait < MOST_WAITS; wait++) {
            Duration before = cpuTime();
            Thread.sleep(QUIET_MILLIS);
            if (cpuTime().minus(before).compareTo(IDLE) <= 0) return;
        }
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s %s %.3f %.3f", name, result, firstMillis, laterMillis);
    }
}
