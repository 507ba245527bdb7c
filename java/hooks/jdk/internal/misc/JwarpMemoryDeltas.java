package jdk.internal.misc;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;

/** Applies what a kernel has gathered for atomics, which other threads may be changing too. */
final class JwarpMemoryDeltas {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    // The compiler's DeltaKind.
    private static final int ADD = 0, MIN = 1;

    private JwarpMemoryDeltas() {}

    /** Takes an atomic, an adder or an atomic array's own array. Returns the address after its deltas. */
    static long apply(Object target, int kind, long deltas, long intBase, long longBase) {
        if (target instanceof int[] ints) {
            for (int index = 0; index < ints.length; index++, deltas += Long.BYTES) {
                applyToInt(ints, intBase + (long) index * Integer.BYTES, kind, UNSAFE.getLong(deltas));
            }
            return deltas;
        }
        if (target instanceof long[] longs) {
            for (int index = 0; index < longs.length; index++, deltas += Long.BYTES) {
                applyToLong(longs, longBase + (long) index * Long.BYTES, kind, UNSAFE.getLong(deltas));
            }
            return deltas;
        }
        long delta = UNSAFE.getLong(deltas);
        if (delta == 0) return deltas + Long.BYTES;
        if (target instanceof AtomicInteger) applyToInt(target, UNSAFE.objectFieldOffset(AtomicInteger.class, "value"), kind, delta);
        else if (target instanceof AtomicLong) applyToLong(target, UNSAFE.objectFieldOffset(AtomicLong.class, "value"), kind, delta);
        else if (target instanceof LongAdder adder) adder.add(delta);
        else ((DoubleAdder) target).add(Double.longBitsToDouble(delta));
        return deltas + Long.BYTES;
    }

    /** A kernel keeps an extreme in a form in which 0 changes nothing. */
    private static long changed(long value, int kind, long delta) {
        if (kind == ADD) return value + delta;
        return kind == MIN ? Math.min(value, ~(delta ^ Long.MIN_VALUE)) : Math.max(value, delta ^ Long.MIN_VALUE);
    }

    private static void applyToInt(Object holder, long offset, int kind, long delta) {
        for (boolean done = delta == 0; !done; ) {
            int value = UNSAFE.getIntVolatile(holder, offset);
            done = UNSAFE.compareAndSetInt(holder, offset, value, (int) changed(value, kind, delta));
        }
    }

    private static void applyToLong(Object holder, long offset, int kind, long delta) {
        for (boolean done = delta == 0; !done; ) {
            long value = UNSAFE.getLongVolatile(holder, offset);
            done = UNSAFE.compareAndSetLong(holder, offset, value, changed(value, kind, delta));
        }
    }
}
