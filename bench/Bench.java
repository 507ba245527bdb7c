import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The benchmark's command line. */
final class Bench {
    private static final String USAGE = """
            Usage: make bench ARGS='[FLAG...] [WORKLOAD...]'
            Runs the workloads in bench/workloads, all by default, on the plain JVM, with jwarp and as hand-written CUDA,
            and compares their results.

              --scale=FRACTION       Of the full amount of work (1)
              --repeats=N            Runs in each JVM: a first one, and later ones for the median (6)
              --agent=OPTION,...     Options for the agent, such as force or device=emulator (none)
              --jvm=FLAG             A flag for every JVM, such as -Xmx16g; may be repeated
              --plain=run|reuse|skip The plain JVM: run it, reuse its last results here if there are any, or leave it out (run)
              --hand=run|skip        The hand-written versions, which follow jwarp in its JVM, on the same arrays (run)
              --hand=only            Leave out jwarp, and the plain JVM too unless --plain asks for it
              --markdown             Print the table as Markdown
              --chart=FILE.svg       Draw the speed-ups over the JVM
              --why                  Print each site's decision under its workload
              --startup[=N]          Instead, time N starts of a program that prints one line (100)
              --never-slower         Instead, compare jwarp with the JVM at each of the scales, from an empty cache
              --scales=FRACTION,...  The scales for --never-slower (0.0001,0.001,0.01,0.1,1)
              --tries=N              The least number of JVMs on each side for one of its first runs (1)
              --most-tries=N         The most, for a run that looks slower: 1, 3, 7 or 15 (15)
              --large                Instead, compare time and memory at --scale and at ten times that
              --safepoints           Instead, measure how long collections wait during large copies, sorts and listings
              --small-calls          Instead, time with JMH what the agent adds to calls that stay on the JVM
              --api                  Instead, time each call of the explicit API from Java, from C and as plain CUDA
              --tomcat               Instead, load a web application in Tomcat, and redeploy it; --scale is then 0.06
              --light-seconds=N      For its light page, both servers and their warm-up together; 0 leaves it out (40)
              --heavy-seconds=N      For its heavy page with jwarp; 0 leaves it out (300)
              --plain-seconds=N      For its heavy page on the plain JVM (15)
              --redeployments=N      0 leaves them out (50)
              --clients=N            Connections that ask at once (64)
              --virtual-threads      Let Tomcat serve requests on virtual threads
            """;

    /** Holds the latest reports, and the output that --plain=reuse reads. */
    static final Path RESULTS = Build.FOLDER.resolve("bench-results");

    enum Choice { RUN, REUSE, SKIP }

    private enum Mode { WORKLOADS, HAND_ONLY, STARTUP, NEVER_SLOWER, LARGE, SAFEPOINTS, SMALL_CALLS, API, TOMCAT }

    final List<String> workloads = new ArrayList<>(), jvmFlags = new ArrayList<>();
    double scale;
    List<Double> scales = List.of(0.0001, 0.001, 0.01, 0.1, 1.0);
    int repeats = 6, tries = 1, mostTries = 15, starts;
    int lightSeconds = 40, heavySeconds = 300, plainSeconds = 15, redeployments = 50, clients = 64;
    String agentOptions = "";
    Choice plain;
    Path chart;
    boolean runsHand = true, showsReasons, isMarkdown, usesVirtualThreads;
    private Mode mode = Mode.WORKLOADS;

    private Bench() {}

    public static void main(String[] args) throws Exception {
        Bench bench = new Bench();
        for (String argument : args) {
            try {
                bench.read(argument);
            } catch (IllegalArgumentException e) {
                System.err.println("Bad argument " + argument + ": " + e.getMessage() + "\n\n" + USAGE);
                System.exit(2);
            }
        }
        if (bench.workloads.isEmpty()) bench.workloads.addAll(WorkloadResult.names());
        if (bench.scale == 0) bench.scale = bench.mode == Mode.TOMCAT ? TomcatBench.SCALE : 1;
        if (bench.plain == null) bench.plain = bench.runsJwarp() ? Choice.RUN : Choice.SKIP;
        System.out.printf("JVM: %s %s, %d cores%n", System.getProperty("java.vm.name"), Runtime.version(),
                Runtime.getRuntime().availableProcessors());
        if (!bench.run()) System.exit(1);
    }

    private boolean run() throws Exception {
        return switch (mode) {
            case WORKLOADS, HAND_ONLY -> new WorkloadBench(this).run();
            case NEVER_SLOWER -> new NeverSlowerBench(this).run();
            case LARGE -> new LargeBench(this).run();
            case SMALL_CALLS -> new SmallCallsBench(this).run();
            case API -> ApiBench.run(this);
            case TOMCAT -> TomcatBench.run(this);
            case SAFEPOINTS -> {
                SafepointBench.run(this);
                yield true;
            }
            case STARTUP -> {
                StartupBench.run(this);
                yield true;
            }
        };
    }

    private void read(String argument) throws Exception {
        String[] parts = argument.split("=", 2);
        String value = parts.length > 1 ? parts[1] : "";
        switch (parts[0]) {
            case "--scale" -> scale = positive(Double.parseDouble(value));
            case "--repeats" -> repeats = positive(Integer.parseInt(value));
            case "--agent" -> agentOptions += value + ",";
            case "--jvm" -> jvmFlags.add(value);
            case "--plain" -> plain = Choice.valueOf(oneOf("run|reuse|skip", value).toUpperCase(Locale.ROOT));
            case "--hand" -> {
                runsHand = !oneOf("run|skip|only", value).equals("skip");
                if (value.equals("only")) mode = Mode.HAND_ONLY;
                else if (mode == Mode.HAND_ONLY) mode = Mode.WORKLOADS;
            }
            case "--markdown" -> isMarkdown = true;
            case "--chart" -> chart = writable(Path.of(value).toAbsolutePath());
            case "--why" -> showsReasons = true;
            case "--startup" -> {
                mode = Mode.STARTUP;
                starts = value.isEmpty() ? 100 : positive(Integer.parseInt(value));
            }
            case "--never-slower" -> mode = Mode.NEVER_SLOWER;
            case "--scales" -> scales = Stream.of(value.split(",")).map(Double::valueOf).map(Bench::positive).toList();
            case "--tries" -> tries = positive(Integer.parseInt(value));
            case "--most-tries" -> mostTries = positive(Integer.parseInt(value));
            case "--safepoints" -> mode = Mode.SAFEPOINTS;
            case "--large" -> mode = Mode.LARGE;
            case "--small-calls" -> mode = Mode.SMALL_CALLS;
            case "--api" -> mode = Mode.API;
            case "--tomcat" -> mode = Mode.TOMCAT;
            case "--light-seconds" -> lightSeconds = count(value);
            case "--heavy-seconds" -> heavySeconds = count(value);
            case "--plain-seconds" -> plainSeconds = positive(Integer.parseInt(value));
            case "--redeployments" -> redeployments = count(value);
            case "--clients" -> clients = positive(Integer.parseInt(value));
            case "--virtual-threads" -> usesVirtualThreads = true;
            case "--help" -> {
                System.out.print(USAGE);
                System.exit(0);
            }
            default -> {
                List<String> names = WorkloadResult.names();
                if (!names.contains(argument)) throw new IllegalArgumentException("it is no flag and none of " + names);
                workloads.add(argument);
            }
        }
    }

    private static <T extends Number> T positive(T number) {
        if (!(number.doubleValue() > 0)) throw new IllegalArgumentException("it must be positive");
        return number;
    }

    private static int count(String text) {
        int number = Integer.parseInt(text);
        if (number < 0) throw new IllegalArgumentException("it must not be negative");
        return number;
    }

    private static String oneOf(String choices, String word) {
        if (!word.matches(choices)) throw new IllegalArgumentException("it is none of the choices");
        return word;
    }

    /** Finding out after all the runs would waste them. */
    private static Path writable(Path file) {
        if (Files.isDirectory(file) || !Files.isWritable(file.getParent())) throw new IllegalArgumentException("it cannot be written");
        return file;
    }

    boolean runsJwarp() {
        return mode != Mode.HAND_ONLY;
    }

    Command plainJvm() throws Exception {
        return new Command(Jdk.current().java(), jvmFlags);
    }

    /** `moreOptions` come after the user's. */
    Command jvmWithAgent(String moreOptions) throws Exception {
        return plainJvm().add(Build.agentFlag(agentOptions + moreOptions));
    }

    /** CUDA keeps a cache of compiled code of its own. */
    static Command withCachesIn(Path folder, Command jvm) {
        return jvm.variable("XDG_CACHE_HOME", folder).variable("CUDA_CACHE_PATH", folder.resolve("cuda"));
    }

    /** Like WorkloadResult.arguments, for the runner that does not sleep for two seconds. */
    List<Object> timingArguments(String name, double scale) {
        return List.of("-Dparallel=true", classPath("workloads", "baseline"), "Timing", name, scale, repeats);
    }

    static List<String> classPath(String... jars) {
        return List.of("-cp", Stream.of(jars).map(jar -> Build.jar(jar).toString()).collect(Collectors.joining(File.pathSeparator)));
    }

    /** Where this command's output is kept for reuse, on this JVM with this many cores. */
    static Path savedOutput(String name, Command command) {
        int setting = Objects.hash(command.toString(), Runtime.version().toString(), Runtime.getRuntime().availableProcessors());
        return RESULTS.resolve("%s-%08x.out".formatted(name, setting));
    }
}
