package java.util.stream;

import jdk.internal.vm.annotation.Hidden;

/** Gives a sink the values of each chain of links, in their order. */
record JwarpStreamLinks(Sink<Object> sink, char type) implements Sink<Object> {
    /** Whether the device's outputs are such chains. */
    static boolean areIn(Object[] outputs) {
        return outputs[0] instanceof Object[] objects && objects[0] instanceof JwarpStreamLink;
    }

    @Hidden
    @Override
    public void accept(Object last) {
        for (JwarpStreamLink link = ((JwarpStreamLink) last).reverse(); link != null; link = (JwarpStreamLink) link.neighbour) {
            if (type == 'I') sink.accept((int) link.word);
            else if (type == 'J') sink.accept(link.word);
            else if (type == 'D') sink.accept(Double.longBitsToDouble(link.word));
            else sink.accept(link.object);
        }
    }
}
