package java.util.stream;

import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** The end of a chain of sinks. In a kernel, accept leads to the plan's terminal; on the JVM it keeps the first value. */
final class JwarpStreamOutlet implements Sink<Object>, IntConsumer, LongConsumer, DoubleConsumer {
    boolean isPresent;
    long word;
    Object object;

    private void keep(long newWord, Object newObject) {
        if (isPresent) return;
        isPresent = true;
        word = newWord;
        object = newObject;
    }

    @Override
    public void accept(int value) {
        keep(value, null);
    }

    @Override
    public void accept(long value) {
        keep(value, null);
    }

    @Override
    public void accept(double value) {
        keep(Double.doubleToRawLongBits(value), null);
    }

    @Override
    public void accept(Object value) {
        keep(0, value);
    }

    @Override
    public boolean cancellationRequested() {
        return isPresent;
    }

    // Only a kernel calls these three, for an element that may have several outputs.

    Object link(long value, Object previous) {
        JwarpStreamLink link = new JwarpStreamLink();
        link.word = value;
        link.neighbour = previous;
        return link;
    }

    Object link(double value, Object previous) {
        return link(Double.doubleToRawLongBits(value), previous);
    }

    Object link(Object value, Object previous) {
        JwarpStreamLink link = new JwarpStreamLink();
        link.object = value;
        link.neighbour = previous;
        return link;
    }

    /** That one value, as the device would hand it over. */
    Object[] toOutputs(char type) {
        return new Object[] {toArray(type)};
    }

    private Object toArray(char type) {
        if (type == 'I') return new int[] {(int) word};
        if (type == 'J') return new long[] {word};
        return type == 'D' ? new double[] {Double.longBitsToDouble(word)} : new Object[] {object};
    }
}
