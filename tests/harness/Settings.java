import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The environment variables that steer a test run. */
final class Settings {
    /** A value of the option device. */
    static final String DEVICE = variable("JWARP_TEST_DEVICE", "emulator");
    /** How many tests run at once. */
    static final int JOBS = Integer.parseInt(variable("JWARP_TEST_JOBS", "" + Math.min(8, Runtime.getRuntime().availableProcessors())));
    /** The folder with the unit tests' binaries. */
    static final Path UNIT_TESTS = Path.of(variable("JWARP_UNIT_TESTS", Build.FOLDER + "/unit")).toAbsolutePath();
    /** The folder with what `make dist` made; empty if the packages are not to be tested. */
    static final String PACKAGES = variable("JWARP_TEST_PACKAGES", "");
    /** The folder that holds the other platforms' build folders; empty if those are not to be tested. */
    static final String PORTS = variable("JWARP_TEST_PORTS", "");
    /** Whether a fault is tried at every place, and not only at a sample. */
    static final boolean TRIES_ALL_FAULTS = variable("JWARP_TEST_FAULTS", "sample").equals("all");
    /** The jar of JaCoCo's agent; empty if that is not to be tested. */
    static final String JACOCO = variable("JWARP_TEST_JACOCO", "");
    /** Whether to run the whole matrix of collectors, in place of a sample. */
    static final boolean ALL_COLLECTORS = variable("JWARP_TEST_COLLECTORS", "sample").equals("all");
    /** Whether to split every semantics case among several emulated GPUs, in place of a sample. */
    static final boolean SPLITS_ALL = variable("JWARP_TEST_SPLITS", "sample").equals("all");
    /** Whether to add the tests whose arrays take gigabytes, and every way for a JVM to end. */
    static final boolean ALL_REPORTED = variable("JWARP_TEST_REPORTED", "sample").equals("all");
    /** Whether to compile every generated kernel with NVRTC, in place of a sample. */
    static final boolean ALL_KERNELS = variable("JWARP_TEST_KERNELS", "sample").equals("all");
    /** Whether each semantics case and workload runs on both the oldest and the newest JDK, in place of one of them. */
    static final boolean BOTH_JDKS = variable("JWARP_TEST_VERSIONS", "sample").equals("all");

    private Settings() {}

    /** Home folders, separated by colons. */
    static List<Jdk> jdks() throws IOException {
        List<Jdk> jdks = new ArrayList<>();
        for (String home : variable("JWARP_TEST_JDKS", System.getProperty("java.home")).split(":")) jdks.add(Jdk.at(Path.of(home)));
        return jdks;
    }

    private static String variable(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : value;
    }
}
