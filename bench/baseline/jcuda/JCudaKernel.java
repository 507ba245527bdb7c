import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** A kernel that takes a size, then a workload's input arrays, then its output arrays. */
final class JCudaKernel {
    private record Buffer(Pointer host, CUdeviceptr device, long bytes) {}

    private record Extent(int x, int y) {}

    private final CUfunction function = new CUfunction();
    private final Workload original;

    JCudaKernel(Path folder, String name, Workload original) {
        this.original = original;
        CUmodule module = new CUmodule();
        JCudaDriver.cuModuleLoad(module, folder.resolve(name + ".fatbin").toString());
        JCudaDriver.cuModuleGetFunction(function, module, name);
    }

    /** With a thread for each element of the first input. */
    Workload overLine(int blockSize, List<String> inputs, List<String> outputs) {
        int count = Array.getLength(field(inputs.get(0)));
        return over(new Extent(count, 1), new Extent(blockSize, 1), inputs, outputs);
    }

    /** With a thread for each point of the square that the field `side` describes. */
    Workload overSquare(int blockWidth, int blockHeight, List<String> outputs) {
        int side = (Integer) field("side");
        return over(new Extent(side, side), new Extent(blockWidth, blockHeight), List.of(), outputs);
    }

    private Workload over(Extent threads, Extent block, List<String> inputFields, List<String> outputFields) {
        List<Buffer> inputs = inputFields.stream().map(this::allocate).toList(), outputs = outputFields.stream().map(this::allocate).toList();
        List<Pointer> arguments = new ArrayList<>(List.of(Pointer.to(new int[] {threads.x})));
        for (Buffer input : inputs) arguments.add(Pointer.to(input.device));
        for (Buffer output : outputs) arguments.add(Pointer.to(output.device));
        return new Workload() {
            public void run() {
                for (Buffer input : inputs) JCudaDriver.cuMemcpyHtoD(input.device, input.host, input.bytes);
                JCudaDriver.cuLaunchKernel(function, (threads.x + block.x - 1) / block.x, (threads.y + block.y - 1) / block.y, 1,
                        block.x, block.y, 1, 0, null, Pointer.to(arguments.toArray(NativePointerObject[]::new)), null);
                for (Buffer output : outputs) JCudaDriver.cuMemcpyDtoH(output.host, output.device, output.bytes);
            }

            public String result() {
                return original.result();
            }
        };
    }

    private Buffer allocate(String name) {
        Object array = field(name);
        Buffer buffer = array instanceof int[] ints
                ? new Buffer(Pointer.to(ints), new CUdeviceptr(), (long) Integer.BYTES * ints.length)
                : new Buffer(Pointer.to((double[]) array), new CUdeviceptr(), (long) Double.BYTES * Array.getLength(array));
        JCudaDriver.cuMemAlloc(buffer.device, buffer.bytes);
        return buffer;
    }

    private Object field(String name) {
        try {
            Field field = original.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(original);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
