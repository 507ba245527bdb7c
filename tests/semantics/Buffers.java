import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Absolute reads and writes of NIO buffers. */
public final class Buffers {
    static final int N = Cases.N;

    static ByteBuffer filled(int size, boolean isDirect) {
        byte[] bytes = new byte[size];
        new SplittableRandom(size).nextBytes(bytes);
        return isDirect ? ByteBuffer.allocateDirect(size).put(0, bytes) : ByteBuffer.wrap(bytes);
    }

    static byte[] contents(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.duplicate().clear().get(bytes);
        return bytes;
    }

    /** Records of 17 bytes, so that most values are not aligned. The last byte of each is left alone. */
    @Check.Offloads public static Object bytesInEitherOrderOnAndOffTheHeap() {
        List<Object> results = new ArrayList<>();
        for (boolean isDirect : new boolean[] {false, true}) {
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                ByteBuffer buffer = filled(17 * N, isDirect).order(order).position(5);
                Cases.range(N).forEach(i -> {
                    int at = 17 * i;
                    buffer.putDouble(at, buffer.getLong(at) / 3.0).putInt(at + 8, buffer.getInt(at + 8) + buffer.getChar(at + 1));
                    buffer.putShort(at + 12, (short) (buffer.getShort(at + 12) >> 1)).put(at + 15, buffer.get(at + 14));
                });
                results.add(buffer.position());
                results.add(contents(buffer));
            }
        }
        return results.toArray();
    }

    @Check.Offloads public static Object typedBuffersSlicesAndViews() {
        float[] floats = new float[N + 20];
        FloatBuffer slice = FloatBuffer.wrap(floats).position(10).slice();
        ByteBuffer direct = filled(8 * N + 8, true), heap = filled(8 * N + 3, false);
        DoubleBuffer nativeView = direct.position(8).slice().order(ByteOrder.nativeOrder()).asDoubleBuffer();
        LongBuffer bigEndianView = heap.position(3).asLongBuffer();
        IntBuffer readOnly = filled(4 * N, true).asIntBuffer().asReadOnlyBuffer();
        Cases.range(N).forEach(i -> {
            slice.put(i, readOnly.get(i) * 0.5f + slice.limit());
            nativeView.put(i, slice.get(i));
            bigEndianView.put(i, bigEndianView.get(i) + i);
        });
        return new Object[] {floats, contents(direct), contents(heap)};
    }

    public static Object viewsOfOneMemorySeeEachOther() {
        ByteBuffer heap = filled(4 * N, false), direct = filled(4 * N + 4, true), shifted = direct.slice(4, 4 * N);
        byte[] array = heap.array();
        IntBuffer ints = direct.asIntBuffer();
        int[] seen = new int[N];
        Cases.range(N).forEach(i -> {
            heap.putInt(4 * i, i);
            array[4 * i] = (byte) (array[4 * i + 3] + 1);
            ints.put(i + 1, heap.getInt(4 * i));
            seen[i] = shifted.get(4 * i) + shifted.getShort(4 * i + 2);
        });
        return new Object[] {seen, array, contents(direct)};
    }

    public static Object limitsAndReadOnlyBuffersThrow() {
        List<Object> results = new ArrayList<>();
        for (boolean isDirect : new boolean[] {false, true}) {
            ByteBuffer buffer = filled(4 * N, isDirect), readOnly = buffer.asReadOnlyBuffer(), limited = buffer.duplicate().limit(4 * N - 1);
            results.add(Cases.thrownBy(() -> Cases.range(N).forEach(i -> readOnly.putInt(4 * i, i))));
            results.add(Cases.thrownBy(() -> Cases.range(N).map(i -> limited.getInt(4 * i)).sum()));
            results.add(Cases.thrownBy(() -> Cases.range(N).map(i -> buffer.get(i - 1)).sum()));
            results.add(contents(buffer));
        }
        return results.toArray();
    }
}
