package java.util.stream;

import java.lang.reflect.Array;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.Hidden;

/** Runs a terminal operation on one share of the outputs that the device has made. */
record JwarpStreamShare(JwarpStreamEnd end, long first, Object outputs, int shares) implements IntConsumer {
    @Hidden
    @Override
    public void accept(int share) {
        long count = Array.getLength(outputs);
        int from = (int) (count * share / shares), to = (int) (count * (share + 1) / shares);
        Sink<Object> sink = end.newSink(first + from);
        sink.begin(to - from);
        JwarpStreamEnd.over(outputs, from, to).forEachRemaining(sink);
        sink.end();
        end.addPiece(first + from, sink);
    }
}
