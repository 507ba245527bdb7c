import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The line that bench/workloads/Run.java prints. */
record WorkloadResult(String name, String value, double firstMillis, double laterMillis) {
    private static final String CLOSE = "close:";
    private static final double TOLERANCE = 1e-10;

    /** The names of all workloads. */
    static List<String> names() throws IOException, ClassNotFoundException {
        return Build.classesIn("workloads").stream()
                .filter(type -> Arrays.stream(type.getInterfaces()).anyMatch(i -> i.getName().equals("Workload")))
                .map(Class::getName)
                .toList();
    }

    /** The JVM's arguments that print such a line. Sorts are held against the JVM's best, Arrays.parallelSort. */
    static List<Object> arguments(String name, double scale, int repeats) {
        return List.of("-Dparallel=true", Build.program("workloads", "Run"), name, scale, repeats);
    }

    static WorkloadResult parse(String output) {
        String[] words = output.strip().split("\\s+");
        if (words.length != 4) throw new IllegalStateException("a workload printed more or less than its result:\n" + output);
        return new WorkloadResult(words[0], words[1], Double.parseDouble(words[2]), Double.parseDouble(words[3]));
    }

    boolean agreesWith(WorkloadResult plain) {
        if (value.equals(plain.value)) return true;
        if (!value.startsWith(CLOSE) || !plain.value.startsWith(CLOSE)) return false;
        return Math.abs(number() - plain.number()) <= TOLERANCE * Math.abs(plain.number());
    }

    private double number() {
        return Double.parseDouble(value.substring(CLOSE.length()));
    }
}
