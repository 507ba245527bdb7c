import generator.Generator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The fuzzer's command line. */
final class Fuzz {
    private static final String USAGE = """
            Usage: make fuzz ARGS='[FLAG...]'
            Generates random Java programs, and compares their outcomes under jwarp's option force with the plain JVM's.

              --first=SEED       The first program (1)
              --count=N          How many programs (100)
              --jobs=N           Batches that run at once (the number of cores)
              --batch=N          Programs in one JVM (up to 50)
              --device=NAME      As the agent's option; none compares two plain JVMs (emulator; cuda in a pack)
              --jdk=FOLDER       The JDK that runs the programs (this one)
              --agent=OPTION,... More options for the agent, such as dump=kernels
              --jvm=FLAG         A flag for the JVM under test, such as -Xcheck:jni; may be repeated
              --timeout=SECONDS  When one program counts as hung (120)
              --keep             Keep all files, not only those of batches with a difference
              --print            Only print the programs
            """;
    private static final String NO_AGENT = "none";

    private final List<String> jvmFlags = new ArrayList<>(), flagsToRepeat = new ArrayList<>();
    private final FuzzSummary summary = new FuzzSummary();
    private long first = 1;
    private int count = 100, jobs = Runtime.getRuntime().availableProcessors(), batchSize, timeout = 120, brokenBatches;
    private String device = Settings.DEVICE, agentOptions = "";
    private Jdk jdk = Jdk.current();
    private boolean keepsFiles, onlyPrints;
    private Path runFolder;

    private Fuzz() throws IOException {}

    public static void main(String[] args) throws Exception {
        Fuzz fuzz = new Fuzz();
        for (String argument : args) {
            try {
                fuzz.read(argument);
            } catch (IllegalArgumentException | IOException e) {
                System.err.println("Bad argument " + argument + ": " + e.getMessage() + "\n\n" + USAGE);
                System.exit(2);
            }
        }
        if (fuzz.onlyPrints) {
            for (int i = 0; i < fuzz.count; i++) System.out.print(Generator.source(fuzz.first + i));
        } else if (!fuzz.run()) {
            System.exit(1);
        }
    }

    private void read(String argument) throws IOException {
        String[] parts = argument.split("=", 2);
        String value = parts.length > 1 ? parts[1] : "";
        if (List.of("--jdk", "--agent", "--jvm").contains(parts[0])) flagsToRepeat.add(" " + argument);
        switch (parts[0]) {
            case "--first" -> first = positive(value);
            case "--count" -> count = positive(value);
            case "--jobs" -> jobs = positive(value);
            case "--batch" -> batchSize = positive(value);
            case "--device" -> device = value;
            case "--jdk" -> jdk = Jdk.at(Path.of(value));
            case "--agent" -> agentOptions += "," + value;
            case "--jvm" -> jvmFlags.add(value);
            case "--timeout" -> timeout = positive(value);
            case "--keep" -> keepsFiles = true;
            case "--print" -> onlyPrints = true;
            case "--help" -> {
                System.out.print(USAGE);
                System.exit(0);
            }
            default -> throw new IllegalArgumentException("there is no such flag");
        }
    }

    private static int positive(String text) {
        int number = Integer.parseInt(text);
        if (number <= 0) throw new IllegalArgumentException("it must be positive");
        return number;
    }

    private boolean run() throws Exception {
        runFolder = Files.createTempDirectory("jwarp-fuzz-");
        System.out.printf("Seeds %d to %d on the device %s with JDK %s%n", first, first + count - 1, device, jdk.version());
        int size = batchSize > 0 ? batchSize : Math.min(50, (count - 1) / jobs + 1);
        ExecutorService pool = Executors.newFixedThreadPool(jobs);
        for (long done = 0; done < count; done += size) {
            long start = first + done;
            int length = (int) Math.min(size, count - done);
            pool.execute(() -> runBatch(start, length));
        }
        pool.shutdown();
        pool.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        System.out.println(summary + (brokenBatches > 0 ? "; " + brokenBatches + " batches did not run" : ""));
        boolean passed = summary.differences() == 0 && brokenBatches == 0;
        if (Files.exists(runFolder.resolve("cache"))) Folders.delete(runFolder.resolve("cache"));
        if (passed && !keepsFiles) Folders.delete(runFolder);
        else System.out.println("The files are in " + runFolder);
        return passed;
    }

    private void runBatch(long start, int length) {
        try {
            Path folder = Files.createDirectory(runFolder.resolve("from-" + start));
            List<String> agent = device.equals(NO_AGENT) ? List.of()
                    : List.of(Build.agentFlag("device=" + device + ",force,report=" + Trial.REPORT + agentOptions));
            FuzzBatch.Result result = new FuzzBatch(folder, () -> jvm(folder), () -> jvm(folder).add(jvmFlags, agent), timeout).run(start, length);
            // One that depends on timing may not show again.
            for (FuzzBatch.Difference difference : result.differences()) {
                Files.writeString(folder.resolve("difference-" + difference.seed() + ".txt"), difference.toString());
            }
            if (result.differences().isEmpty() && !keepsFiles) Folders.delete(folder);
            record(result);
        } catch (Exception | StackOverflowError | AssertionError e) {
            recordFailure(start, length, e);
        }
    }

    /** Kernels that are used once stay out of the user's cache. */
    private Command jvm(Path folder) {
        return new Command(jdk.java()).in(folder).variable("XDG_CACHE_HOME", runFolder.resolve("cache"));
    }

    private synchronized void record(FuzzBatch.Result result) {
        summary.add(result);
        for (FuzzBatch.Difference difference : result.differences()) {
            System.out.println(difference + "  Again: " + commandFor(difference.seed(), device + String.join("", flagsToRepeat)));
        }
        System.out.printf("%d of %d programs, %d differences%n", summary.programs(), count, summary.differences());
    }

    private synchronized void recordFailure(long start, int length, Throwable problem) {
        brokenBatches++;
        System.out.printf("Seeds %d to %d did not run: ", start, start + length - 1);
        problem.printStackTrace(System.out);
    }

    /** The command that runs one program again. More flags may follow the device. */
    static String commandFor(long seed, String device) {
        String flags = "--first=" + seed + " --count=1 --keep --device=" + device;
        Path packed = Build.FOLDER.resolve("fuzz");
        return Files.isRegularFile(packed) ? packed + " " + flags
                : "make fuzz BUILD=" + Build.FOLDER + " JDK=" + System.getProperty("java.home") + " ARGS='" + flags + "'";
    }
}
