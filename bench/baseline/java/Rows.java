import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.stream.IntStream;

/** Between a double[][] with rows of one length and the flat memory that cudaMemcpy needs. Called through JNI. */
final class Rows {
    private Rows() {}

    static void gather(double[][] rows, ByteBuffer bytes) {
        DoubleBuffer flat = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
        IntStream.range(0, rows.length).parallel().forEach(i -> flat.put(i * rows[i].length, rows[i]));
    }

    static void scatter(double[][] rows, ByteBuffer bytes) {
        DoubleBuffer flat = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
        IntStream.range(0, rows.length).parallel().forEach(i -> flat.get(i * rows[i].length, rows[i]));
    }
}
