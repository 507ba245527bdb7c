package java.util.stream;

import java.util.concurrent.CountedCompleter;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.Hidden;

/** A parallel loop in the current pool. A stream would do, but would spoil the JIT's profile of the program's own. */
@SuppressWarnings("serial")
final class JwarpStreamTask extends CountedCompleter<Void> {
    private final IntConsumer body;
    private final int from, to;

    private JwarpStreamTask(JwarpStreamTask parent, IntConsumer body, int from, int to) {
        super(parent);
        this.body = body;
        this.from = from;
        this.to = to;
    }

    /** The calling thread runs round 0. */
    @Hidden
    static void run(int rounds, IntConsumer body) {
        if (rounds == 1) body.accept(0);
        else new JwarpStreamTask(null, body, 0, rounds).invoke();
    }

    @Hidden
    @Override
    public void compute() {
        for (int end = to; end - from > 1; ) {
            int middle = from + end >>> 1;
            addToPendingCount(1);
            new JwarpStreamTask(this, body, middle, end).fork();
            end = middle;
        }
        body.accept(from);
        propagateCompletion();
    }
}
