package java.util.stream;

import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import jdk.internal.vm.annotation.Hidden;

/** Puts each element's value at its place in an array. */
final class JwarpStreamStore implements Sink<Object>, IntConsumer, LongConsumer, DoubleConsumer {
    private final Object array;
    private final long first;
    private long element;

    JwarpStreamStore(Object array, long first, long element) {
        this.array = array;
        this.first = first;
        this.element = element;
    }

    /** In a kernel, this is the number of the thread's element. */
    private long nextElement() {
        return element++;
    }

    private int place() {
        return (int) (nextElement() - first);
    }

    @Hidden
    @Override
    public void accept(int value) {
        ((int[]) array)[place()] = value;
    }

    @Hidden
    @Override
    public void accept(long value) {
        ((long[]) array)[place()] = value;
    }

    @Hidden
    @Override
    public void accept(double value) {
        ((double[]) array)[place()] = value;
    }

    @Hidden
    @Override
    public void accept(Object value) {
        ((Object[]) array)[place()] = value;
    }
}
