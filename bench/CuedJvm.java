import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A JVM that holds a workload, and runs it when it is told to. */
final class CuedJvm implements AutoCloseable {
    /** One cue is a byte. */
    private static final int MOST_RUNS = 255;
    /** Longer than the pause before jwarp starts the device. */
    private static final int QUIET_MILLIS = 400, POLL_MILLIS = 50, LONGEST_WAIT_MILLIS = 4000;
    /** The clock's tick, which an idle process can gain. */
    private static final Duration IDLE = Duration.ofMillis(10);

    private final Command command;
    private final Process process;
    private final BufferedReader answers;
    private boolean isSetUp;

    static {
        // A frozen one would outlive an interrupted benchmark.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
    }

    CuedJvm(Command jvm, String workload, double scale) throws IOException {
        command = jvm.add("-Dparallel=true", Bench.classPath("workloads", "baseline"), "RunOnCue", workload, scale);
        process = command.start();
        answers = process.inputReader();
    }

    /** What Run's sleep is for: until background compilers and a starting device have stopped using the CPU. */
    static void awaitQuiet(List<CuedJvm> jvms) throws InterruptedException {
        Duration[] used = new Duration[jvms.size()];
        for (int waited = 0, quiet = 0; quiet < QUIET_MILLIS && waited < LONGEST_WAIT_MILLIS; waited += POLL_MILLIS) {
            for (int index = 0; index < used.length; index++) {
                Duration now = jvms.get(index).process.info().totalCpuDuration().orElse(Duration.ZERO);
                if (used[index] != null && now.minus(used[index]).compareTo(IDLE) <= 0) continue;
                used[index] = now;
                quiet = 0;
            }
            Thread.sleep(POLL_MILLIS);
            quiet += POLL_MILLIS;
        }
    }

    long pid() {
        return process.pid();
    }

    void awaitSetUp() throws IOException {
        if (!isSetUp) readAnswer();
        isSetUp = true;
    }

    double medianMillis(int runs) throws IOException {
        return Double.parseDouble(ask(Math.min(runs, MOST_RUNS)));
    }

    String result() throws IOException {
        return ask(0);
    }

    /** The first cue does not wait for the set-up, so that the first run follows that at once. */
    private String ask(int cue) throws IOException {
        process.getOutputStream().write(cue);
        process.getOutputStream().flush();
        awaitSetUp();
        return readAnswer();
    }

    private String readAnswer() throws IOException {
        String line = answers.readLine();
        if (line == null) throw new IOException("this ended early: " + command);
        return line;
    }

    /** A frozen JVM's background threads cannot disturb another's timing. */
    void freeze(boolean isFrozen) throws IOException, InterruptedException {
        new Command("sh", "-c", "kill -s " + (isFrozen ? "STOP " : "CONT ") + pid()).run().succeeded();
    }

    /** Lets it end by itself, and write its report. */
    void finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        if (process.waitFor() != 0) throw new IOException("this failed: " + command);
    }

    void kill() {
        process.destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
