package probe;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/** One call of a site, as a generated program sets it up. */
public final class Call {
    /** Only a site that may throw must heed all three. */
    public interface Site {
        Object run(int from, int to, boolean parallel);
    }

    final Map<String, Object> inputs = new LinkedHashMap<>(), accumulators = new LinkedHashMap<>();
    int from, to;
    boolean mayThrow;
    private Site site;
    private int ownThreads;

    Call() {}

    public <T> T watch(String name, T input) {
        inputs.put(name, input);
        return input;
    }

    /** An input that all elements update. After a fault its value is not fixed. */
    public <T> T accumulator(String name, T input) {
        accumulators.put(name, input);
        return input;
    }

    public void inOwnPool(int threads) {
        ownThreads = threads;
    }

    public void mayThrow() {
        mayThrow = true;
    }

    public void of(int first, int end, Site code) {
        from = first;
        to = end;
        site = code;
    }

    /** Returns or throws only when no element runs any more. */
    Object runInParallel() {
        ForkJoinPool pool = ownThreads == 0 ? ForkJoinPool.commonPool() : new ForkJoinPool(ownThreads);
        try {
            if (ownThreads == 0) return site.run(from, to, true);
            // Joining the task itself could run it on this thread, outside the pool.
            return CompletableFuture.supplyAsync(() -> site.run(from, to, true), pool).join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() instanceof RuntimeException cause) throw cause;
            throw wrapped;
        } finally {
            pool.awaitQuiescence(1, TimeUnit.DAYS);
            // While it waits, this thread runs the pool's tasks too, and what they fork goes to the common pool.
            ForkJoinPool.commonPool().awaitQuiescence(1, TimeUnit.DAYS);
            if (ownThreads > 0) pool.shutdown();
        }
    }

    /** Returns the class of what the element throws, or null. */
    String runAlone(int element) {
        try {
            site.run(element, element + 1, false);
            return null;
        } catch (RuntimeException thrown) {
            return thrown.getClass().getName();
        }
    }
}
