import java.nio.file.Path;
import java.util.List;

/**
 * Usage: java RunByHand LIBRARY_FOLDER SCALE REPEATS NAME...
 * Times the hand-written versions of those workloads that have one, and prints the lines that HandResults reads.
 */
final class RunByHand {
    /** Another way to call the kernels. It is loaded by name, for its library may be missing. */
    interface Binding {
        boolean existsFor(String name);

        Workload replaceRun(String name, Workload original);
    }

    private final Path folder;
    private final double scale;
    private final int repeats;

    private RunByHand(Path folder, double scale, int repeats) {
        this.folder = folder;
        this.scale = scale;
        this.repeats = repeats;
    }

    public static void main(String[] args) throws Exception {
        RunByHand runner = new RunByHand(Path.of(args[0]), Double.parseDouble(args[1]), Integer.parseInt(args[2]));
        List<String> names = List.of(args).subList(3, args.length);
        if (!runner.startDevice()) return;
        List<String> written = names.stream().filter(ByHand::existsFor).toList();
        for (String name : written) runner.timeThroughJni(name, false);
        for (String name : written) runner.timeThroughJni(name, true);
        runner.timeThroughJCuda(names);
    }

    private boolean startDevice() {
        try {
            System.load(folder.resolve("libbaseline.so").toString());
            String device = ByHand.deviceName();
            System.out.println("link " + ByHand.measureLinkBytesPerSecond() + " " + device);
            return true;
        } catch (UnsatisfiedLinkError | IllegalStateException e) {
            System.out.println("note No hand-written baseline: " + e.getMessage());
            return false;
        }
    }

    private void timeThroughJni(String name, boolean pinsArrays) throws Exception {
        try (ByHand byHand = new ByHand(name, create(name), repeats, pinsArrays)) {
            Timing timing = Timing.of(name, byHand, repeats);
            if (pinsArrays) System.out.println("pinned " + timing);
            else System.out.println("jni " + byHand.laterKernelMillis() + " " + ByHand.lastLinkBytes() + " " + timing);
        } catch (IllegalStateException e) {
            System.out.println("failure " + name + " by hand: " + e.getMessage());
        }
    }

    private void timeThroughJCuda(List<String> names) throws Exception {
        Binding jcuda;
        try {
            jcuda = (Binding) Class.forName("ThroughJCuda").getDeclaredConstructor(Path.class).newInstance(folder);
        } catch (ReflectiveOperationException | LinkageError e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            System.out.println("note No JCuda: " + cause.toString().lines().findFirst().orElseThrow());
            return;
        }
        for (String name : names) {
            if (jcuda.existsFor(name)) System.out.println("jcuda " + Timing.of(name, jcuda.replaceRun(name, create(name)), repeats));
        }
    }

    /** The previous workload's garbage is collected here, so that no run pays for it. */
    private Workload create(String name) throws Exception {
        Workload workload = Timing.create(name, scale);
        System.gc();
        return workload;
    }
}
