package java.util.stream;

import java.lang.reflect.Array;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.Hidden;

/** Runs a terminal operation on one share of the outputs that the device has made. */
record JwarpStreamShare(JwarpStreamEnd end, long first, Object[] outputs, long count, int shares) implements IntConsumer {
    @Hidden
    @Override
    public void accept(int share) {
        int from = (int) (count * share / shares), to = (int) (count * (share + 1) / shares);
        Sink<Object> sink = end.newSink(first + from);
        boolean areLinks = JwarpStreamLinks.areIn(outputs);
        sink.begin(areLinks ? -1 : to - from);
        Sink<Object> taker = end.takerOfOutputs(sink);
        if (areLinks) taker = new JwarpStreamLinks(taker, end.outputType);
        for (int each = Array.getLength(outputs[0]), at = from, length; at < to; at += length) {
            length = Math.min(to - at, each - at % each);
            JwarpStreamEnd.over(outputs[at / each], at % each, at % each + length).forEachRemaining(taker);
        }
        sink.end();
        end.addPiece(first + from, sink);
    }
}
