import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The benchmark's command line. */
final class Bench {
    private static final String USAGE = """
            Usage: make bench ARGS='[FLAG...] [WORKLOAD...]'
            Runs the workloads in bench/workloads, all by default, with and without jwarp, and compares their results.

              --scale=FRACTION       Of the full amount of work (1)
              --repeats=N            Runs in each JVM: a first one, and later ones for the median (6)
              --agent=OPTION,...     Options for the agent, such as force or device=emulator (none)
              --jvm=FLAG             A flag for both JVMs, such as -Xmx16g; may be repeated
              --plain=run|reuse|skip The plain JVM: run it, reuse its last results here if there are any, or leave it out (run)
              --why                  Print each site's decision under its workload
              --startup[=N]          Instead, time N starts of a program that prints one line (100)
            """;

    enum Plain { RUN, REUSE, SKIP }

    final List<String> workloads = new ArrayList<>(), jvmFlags = new ArrayList<>();
    double scale = 1;
    int repeats = 6, starts;
    String agentOptions = "";
    Plain plain = Plain.RUN;
    boolean showsReasons;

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
        System.out.printf("JVM: %s %s, %d cores%n", System.getProperty("java.vm.name"), Runtime.version(),
                Runtime.getRuntime().availableProcessors());
        if (bench.starts > 0) StartupBench.run(bench);
        else if (!new WorkloadBench(bench).run()) System.exit(1);
    }

    private void read(String argument) throws Exception {
        String[] parts = argument.split("=", 2);
        String value = parts.length > 1 ? parts[1] : "";
        switch (parts[0]) {
            case "--scale" -> scale = positive(Double.parseDouble(value));
            case "--repeats" -> repeats = positive(Integer.parseInt(value));
            case "--agent" -> agentOptions += value + ",";
            case "--jvm" -> jvmFlags.add(value);
            case "--plain" -> plain = Plain.valueOf(value.toUpperCase(Locale.ROOT));
            case "--why" -> showsReasons = true;
            case "--startup" -> starts = value.isEmpty() ? 100 : positive(Integer.parseInt(value));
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

    Command plainJvm() throws Exception {
        return new Command(Jdk.current().java(), jvmFlags);
    }

    /** `moreOptions` come after the user's. */
    Command jvmWithAgent(String moreOptions) throws Exception {
        return plainJvm().add(Build.agentFlag(agentOptions + moreOptions));
    }
}
