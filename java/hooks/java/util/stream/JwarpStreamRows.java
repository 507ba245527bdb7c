package java.util.stream;

import jdk.internal.vm.annotation.Hidden;

/** Gives a collector's sink the device's outputs: rows, or bare values if its functions did not move. */
record JwarpStreamRows(Sink<Object> sink, Object container, JwarpStreamRecall recall) implements Sink<Object> {
    @Hidden
    @Override
    public void accept(Object output) {
        if (output instanceof JwarpStreamRow row) recall.collect(container, row);
        else sink.accept(output);
    }
}
