package java.util.stream;

import jdk.internal.vm.annotation.Hidden;

/** Gives a collector's sink the device's outputs: rows, or bare values if its functions did not move. */
record JwarpStreamRows(TerminalSink<Object, ?> sink, JwarpStreamRecall recall) implements Sink<Object> {
    @Hidden
    @Override
    public void accept(Object output) {
        if (output instanceof JwarpStreamRow row) recall.collect(sink.get(), row);
        else sink.accept(output);
    }
}
