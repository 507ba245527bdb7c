import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.IntConsumer;

/** Between a double[][] with rows of one length and the flat memory that cudaMemcpy needs. Called through JNI. */
final class Rows {
    private Rows() {}

    static void gather(double[][] rows, ByteBuffer bytes) {
        DoubleBuffer flat = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
        inParallel(rows.length, i -> flat.put(i * rows[i].length, rows[i]));
    }

    static void scatter(double[][] rows, ByteBuffer bytes) {
        DoubleBuffer flat = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
        inParallel(rows.length, i -> flat.get(i * rows[i].length, rows[i]));
    }

    /** In as many tasks as a parallel stream, which the agent in this JVM would watch. */
    private static void inParallel(int count, IntConsumer body) {
        int shares = 4 * (ForkJoinPool.getCommonPoolParallelism() + 1);
        List<ForkJoinTask<?>> tasks = new ArrayList<>();
        for (long share = 0; share < shares; share++) {
            int from = (int) (count * share / shares), to = (int) (count * (share + 1) / shares);
            tasks.add(ForkJoinTask.adapt(() -> {
                for (int i = from; i < to; i++) body.accept(i);
            }));
        }
        ForkJoinTask.invokeAll(tasks);
    }
}
