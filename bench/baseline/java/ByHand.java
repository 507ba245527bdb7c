/** A workload whose run is replaced by its hand-written CUDA version, called through JNI on the same arrays. */
final class ByHand implements Workload, AutoCloseable {
    private final String name;
    private final Workload original;
    private final boolean pinsArrays;
    private final double[] kernelMillis;
    private int runs;
    private long baseline;

    ByHand(String name, Workload original, int repeats, boolean pinsArrays) {
        this.name = name;
        this.original = original;
        this.pinsArrays = pinsArrays;
        kernelMillis = new double[repeats];
    }

    public void reset() {
        original.reset();
    }

    public void run() {
        if (baseline == 0) baseline = allocate(name, original);
        launch(baseline, original, pinsArrays);
        kernelMillis[runs++] = lastKernelMillis();
    }

    public String result() {
        return original.result();
    }

    double laterKernelMillis() {
        return Timing.laterMedian(kernelMillis);
    }

    public void close() {
        free(baseline);
    }

    static native String deviceName();

    /** Between pinned memory and the device, one way. */
    static native double measureLinkBytesPerSecond();

    static native boolean existsFor(String name);

    /** Up and down together. */
    static native long lastLinkBytes();

    private static native double lastKernelMillis();

    private static native long allocate(String name, Workload workload);

    private static native void launch(long baseline, Workload workload, boolean pinsArrays);

    private static native void free(long baseline);
}
