import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** One run of one test: its JDK, an empty folder of its own, and commands that start in that folder. */
record Trial(Jdk jdk, Path folder) {
    /** Makes the JVM check the classes that the agent rewrites and the JNI calls that it makes. */
    static final List<String> STRICT = List.of("-Xverify:all", "-Xcheck:jni");
    /** The name to give to report=, for {@link #report}. */
    static final String REPORT = "report.json";
    /** The name to give to dump=, for the kernels to be compiled at the end of the run. */
    static final String KERNELS = "kernels";
    /** The options that put all work on the device under test, and record it. */
    static final String FORCED = "device=" + Settings.DEVICE + ",force,report=" + REPORT + ",dump=" + KERNELS;
    /** Only ends a hang. No test depends on time. */
    static final Duration LIMIT = Duration.ofMinutes(5);

    static final class Skipped extends RuntimeException {
        private static final long serialVersionUID = 1;

        Skipped(String why) {
            super(why);
        }
    }

    /** Holds every test's folder, and the kernel cache that they share. */
    Path runFolder() {
        return folder.getParent();
    }

    Command command(Object... words) {
        return new Command(words).in(folder).killAfter(LIMIT).variable("XDG_CACHE_HOME", runFolder().resolve("cache"));
    }

    /** The JVM with no agent. Without the flag, whether an exception has its message and place depends on the JIT compiler's timing. */
    Command plain(Object... arguments) {
        return command(jdk.java(), "-XX:-OmitStackTraceInFastThrow").add(arguments);
    }

    /** The strict JVM with the bare agent. */
    Command withAgent(String options, Object... arguments) {
        return plain(STRICT, Build.agentFlag(options)).add(arguments);
    }

    /** The jwarp command, for which the word java means this trial's JDK. */
    Command launcher(Object... arguments) {
        return command(Build.LAUNCHER).add(arguments).variable("JAVA_HOME", jdk.home());
    }

    /** For a Java agent whose class is on the program's class path. */
    String javaAgentFlag(String className) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", className);
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        Path jar = folder.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }

    /** Skips the test unless this JDK starts with the flags. */
    void needFlags(List<String> flags) throws Exception {
        if (plain(flags, "-version").run().status() != 0) throw new Skipped("this JDK lacks " + flags);
    }

    Report report() throws IOException {
        return Report.read(folder.resolve(REPORT));
    }

    /** Skips the test in a run on a GPU. Otherwise hides any GPU that the machine has from the command. */
    static Command withoutGpu(Command command) {
        if (Settings.DEVICE.startsWith("cuda")) throw new Skipped("it is about machines with no GPU");
        return command.variable("CUDA_VISIBLE_DEVICES", "-1");
    }
}
