package java.util.stream;

import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import jdk.internal.vm.annotation.Hidden;

/** Turns a match into a search: it passes a value on for an element that settles the answer. */
final class JwarpStreamMatch implements Sink<Object>, IntConsumer, LongConsumer, DoubleConsumer {
    private final Object predicate;
    private final boolean settling;
    final JwarpStreamOutlet outlet = new JwarpStreamOutlet();

    JwarpStreamMatch(Object predicate, boolean settling) {
        this.predicate = predicate;
        this.settling = settling;
    }

    private void see(boolean outcome) {
        if (outcome == settling) outlet.accept(0);
    }

    @Hidden
    @Override
    public void accept(int value) {
        if (!cancellationRequested()) see(((IntPredicate) predicate).test(value));
    }

    @Hidden
    @Override
    public void accept(long value) {
        if (!cancellationRequested()) see(((LongPredicate) predicate).test(value));
    }

    @Hidden
    @Override
    public void accept(double value) {
        if (!cancellationRequested()) see(((DoublePredicate) predicate).test(value));
    }

    @Hidden
    @Override
    @SuppressWarnings("unchecked")
    public void accept(Object value) {
        if (!cancellationRequested()) see(((Predicate<Object>) predicate).test(value));
    }

    @Override
    public boolean cancellationRequested() {
        return outlet.cancellationRequested();
    }
}
