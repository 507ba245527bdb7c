import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Usage: java RunBesideHand NAME SCALE REPEATS TIMES_OWN [LIBRARY_FOLDER]
 * Times a workload's own run if TIMES_OWN is true, then its hand-written versions on the same arrays, and prints the
 * lines that BesideHand reads.
 */
final class RunBesideHand {
    /** Another way to call the kernels. It is loaded by name, for its library may be missing. */
    interface Binding {
        boolean existsFor(String name);

        Workload replaceRun(String name, Workload original);
    }

    private final String name;
    private final double scale;
    private final int repeats;
    private final Workload workload;

    private RunBesideHand(String name, double scale, int repeats) throws ReflectiveOperationException {
        this.name = name;
        this.scale = scale;
        this.repeats = repeats;
        workload = Timing.create(name, scale);
    }

    /** The own run comes first, so that it finds neither the device started nor the JIT compiler warm. */
    public static void main(String[] args) throws Exception {
        RunBesideHand runner = new RunBesideHand(args[0], Double.parseDouble(args[1]), Integer.parseInt(args[2]));
        if (Boolean.parseBoolean(args[3])) print("own", Timing.of(runner.name, runner.workload, runner.repeats, true));
        if (args.length > 4 && runner.startDevice(Path.of(args[4]))) runner.timeByHand(Path.of(args[4]));
    }

    private static void print(String kind, Object text) {
        System.out.println(kind + " " + text);
    }

    private boolean startDevice(Path folder) {
        Path library = folder.resolve("libbaseline.so");
        try {
            if (!Files.exists(library)) throw new IllegalStateException("this build has none, for it takes nvcc.");
            System.load(library.toString());
            if (!ByHand.existsFor(name)) return false;
            String device = ByHand.deviceName();
            print("link", ByHand.measureLinkBytesPerSecond() + " " + device);
            return true;
        } catch (UnsatisfiedLinkError | IllegalStateException e) {
            print("note", "No hand-written baseline: " + e.getMessage());
            return false;
        }
    }

    private void timeByHand(Path folder) throws Exception {
        timeThroughJni(false);
        timeThroughJni(true);
        Binding jcuda = loadJCuda(folder);
        if (jcuda == null || !jcuda.existsFor(name)) return;
        print("jcuda", Timing.of(name, jcuda.replaceRun(name, workload), repeats));
        printUnaided(jcuda.replaceRun(name, Timing.create(name, scale)));
    }

    private void timeThroughJni(boolean pinsArrays) throws Exception {
        try (ByHand byHand = new ByHand(name, workload, repeats, pinsArrays)) {
            Timing timing = Timing.of(name, byHand, repeats);
            if (pinsArrays) print("pinned", timing);
            else print("jni", byHand.laterKernelMillis() + " " + ByHand.lastLinkBytes() + " " + timing);
        }
        try (ByHand byHand = new ByHand(name, Timing.create(name, scale), 1, pinsArrays)) {
            printUnaided(byHand);
        }
    }

    /** On arrays that already hold the answer, a version that wrote nothing would seem right. */
    private void printUnaided(Workload onNewArrays) throws InterruptedException {
        print("unaided", Timing.of(name, onNewArrays, 1));
    }

    private static Binding loadJCuda(Path folder) {
        try {
            return (Binding) Class.forName("ThroughJCuda").getDeclaredConstructor(Path.class).newInstance(folder);
        } catch (ReflectiveOperationException | LinkageError e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            print("note", "No JCuda: " + cause.toString().lines().findFirst().orElseThrow());
            return null;
        }
    }
}
