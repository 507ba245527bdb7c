import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;

/** Three of the hand-written kernels through JCuda's driver API, launched as their .cu files launch them. */
final class ThroughJCuda implements RunBesideHand.Binding {
    private static final Map<String, String> KERNELS = Map.of("BlackScholes", "black_scholes", "Mandelbrot", "mandelbrot", "NBody", "n_body");

    private final Path folder;

    ThroughJCuda(Path folder) {
        this.folder = folder;
        JCudaDriver.setExceptionsEnabled(true);
        JCudaDriver.cuInit(0);
        CUdevice device = new CUdevice();
        JCudaDriver.cuDeviceGet(device, 0);
        CUcontext context = new CUcontext();
        JCudaDriver.cuDevicePrimaryCtxRetain(context, device);
        JCudaDriver.cuCtxSetCurrent(context);
    }

    public boolean existsFor(String name) {
        return KERNELS.containsKey(name);
    }

    public Workload replaceRun(String name, Workload original) {
        JCudaKernel kernel = new JCudaKernel(folder, KERNELS.get(name), original);
        return switch (name) {
            case "BlackScholes" -> kernel.overLine(256, List.of("spot", "strike", "years"), List.of("call", "put"));
            case "Mandelbrot" -> kernel.overSquare(16, 8, List.of("pixels"));
            default -> kernel.overLine(128, List.of("x", "y", "z", "mass"), List.of("force"));
        };
    }
}
