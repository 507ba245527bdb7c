import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;

/** Atomics and adders that many elements update. */
public final class Accumulators {
    static final int N = 50_000;
    static final AtomicLong TOTAL = new AtomicLong(Long.MAX_VALUE - 5);

    /** The doubles are exact in any order. */
    @Check.Offloads public static Object eachKindAddsToItsOldValue() {
        AtomicInteger count = new AtomicInteger(Integer.MAX_VALUE - 9), alias = count;
        AtomicIntegerArray ints = new AtomicIntegerArray(new int[] {5, 6, 7, 8});
        AtomicLongArray longs = new AtomicLongArray(1000);
        LongAdder adder = new LongAdder();
        DoubleAdder halves = new DoubleAdder();
        for (int round = 0; round < 2; round++) {
            Cases.range(N).forEach(i -> {
                count.incrementAndGet();
                if (i % 3 == 0) alias.getAndDecrement();
                TOTAL.getAndAdd((long) i << 20);
                ints.addAndGet(i % 3, -i);
                longs.getAndIncrement(i * 7 % 999);
                adder.decrement();
                halves.add(i * 0.5);
            });
        }
        return new Object[] {count, TOTAL, ints, adder, halves, longs};
    }

    @Check.Offloads public static Object addersInAnArrayBesideAResult() {
        LongAdder shared = new LongAdder();
        LongAdder[] buckets = {new LongAdder(), shared, new LongAdder(), shared};
        long kept = Cases.range(N).filter(i -> {
            buckets[i % 4].add(i);
            return i % 5 == 0;
        }).count();
        return new Object[] {kept, buckets};
    }

    @Check.Offloads public static Object anotherThreadKeepsItsAdditions() throws InterruptedException {
        AtomicLong total = new AtomicLong();
        long[] added = new long[1];
        Thread other = new Thread(() -> {
            for (; !Thread.interrupted(); added[0]++) total.incrementAndGet();
        });
        other.start();
        for (int round = 0; round < 10; round++) Cases.range(N).forEach(total::addAndGet);
        other.interrupt();
        other.join();
        return total.get() - added[0];
    }

    public static Object updatesThatReadTheValue() {
        AtomicInteger largest = new AtomicInteger(), claim = new AtomicInteger(-1), winners = new AtomicInteger();
        AtomicIntegerArray own = new AtomicIntegerArray(N);
        Cases.range(N).forEach(i -> largest.accumulateAndGet(i * 7919 % 10_007, Math::max));
        Cases.range(N).forEach(i -> {
            if (claim.compareAndSet(-1, i)) winners.incrementAndGet();
        });
        int seen = Cases.range(N).map(i -> {
            own.addAndGet(i, i);
            return own.get(i);
        }).sum();
        return new Object[] {largest, winners, seen, Cases.thrownBy(() -> Cases.range(N).forEach(i -> own.incrementAndGet(i + 1)))};
    }
}
