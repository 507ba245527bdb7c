import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Semantics cases that need JDK 22 or later. They are compiled with Check and Cases, when the tests run. */
public final class NewJdk {
    static final int N = Cases.N;
    static final ValueLayout.OfLong BIG_ENDIAN_LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    sealed interface Term {}

    record Constant(double value) implements Term {}

    record Sum(Term left, Term right) implements Term {}

    record Scaled(int factor, Term term) implements Term {}

    enum Variable implements Term { X, Y }

    static double evaluate(Term term, double x) {
        return switch (term) {
            case null -> -1;
            case Constant constant -> constant.value();
            case Sum(Constant(double value), Term right) -> value - evaluate(right, x);
            case Sum(Term left, Term right) -> evaluate(left, x) + evaluate(right, x);
            case Scaled(int factor, _) when factor == 0 -> 0.5;
            case Scaled(int factor, Term inner) -> factor * evaluate(inner, x);
            case Variable.X -> x;
            case Variable.Y -> x * x;
        };
    }

    static MemorySegment filled(MemorySegment segment) {
        byte[] bytes = new byte[(int) segment.byteSize()];
        new SplittableRandom(bytes.length).nextBytes(bytes);
        return segment.copyFrom(MemorySegment.ofArray(bytes));
    }

    static long sumOfInts(MemorySegment segment, int count) {
        return Cases.range(count).mapToLong(i -> segment.getAtIndex(ValueLayout.JAVA_INT, i)).sum();
    }

    /** Records of 24 bytes, of which the last three are left alone. */
    @Check.Offloads public static Object segmentsOffTheHeap() {
        List<byte[]> results = new ArrayList<>();
        try (Arena arena = Arena.ofShared()) {
            for (MemorySegment segment : List.of(arena.allocate(24L * N, 8),
                    Arena.ofAuto().allocate(24L * N + 8, 8).asSlice(8))) {
                filled(segment);
                Cases.range(N).forEach(i -> {
                    long at = 24L * i;
                    segment.setAtIndex(ValueLayout.JAVA_DOUBLE, 3L * i, segment.get(ValueLayout.JAVA_LONG, at) / 3.0);
                    segment.set(ValueLayout.JAVA_FLOAT, at + 8, segment.get(ValueLayout.JAVA_SHORT, at + 8) * 0.5f);
                    segment.set(BIG_ENDIAN_LONG, at + 13, segment.get(BIG_ENDIAN_LONG, at + 13) + segment.byteSize());
                });
                results.add(segment.toArray(ValueLayout.JAVA_BYTE));
            }
        }
        return results.toArray();
    }

    @Check.Offloads public static Object segmentsOnTheHeap() {
        long[] longs = new long[N];
        MemorySegment wide = filled(MemorySegment.ofArray(longs)), bytes = filled(MemorySegment.ofArray(new byte[9 * N]));
        Cases.range(N).forEach(i -> {
            wide.setAtIndex(ValueLayout.JAVA_DOUBLE, i, longs[i] / 3.0);
            bytes.set(BIG_ENDIAN_LONG, 9L * i + 1, bytes.get(ValueLayout.JAVA_INT_UNALIGNED, 9L * i) + longs[i]);
        });
        return new Object[] {longs, bytes.toArray(ValueLayout.JAVA_BYTE), sumOfInts(filled(MemorySegment.ofArray(new int[N])), N)};
    }

    public static Object slicesAndArraysShareTheirMemory() {
        int[] array = new int[N];
        MemorySegment heap = MemorySegment.ofArray(array), whole = filled(Arena.ofAuto().allocate(4L * N + 4, 4));
        MemorySegment shifted = whole.asSlice(4).asReadOnly();
        Cases.range(N).forEach(i -> {
            array[i] = i;
            whole.setAtIndex(ValueLayout.JAVA_INT, i + 1, 3 * heap.getAtIndex(ValueLayout.JAVA_INT, i));
            array[i] += shifted.get(ValueLayout.JAVA_INT, 4L * i);
        });
        return new Object[] {sumOfInts(shifted, N), array, whole.toArray(ValueLayout.JAVA_INT)};
    }

    public static Object badSegmentAccessesThrow() throws InterruptedException {
        MemorySegment segment = filled(Arena.ofAuto().allocate(4L * N, 4)), readOnly = segment.asReadOnly(), closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(4L * N, 4);
            sumOfInts(closed, N);
        }
        MemorySegment[] confined = new MemorySegment[1];
        Thread.ofPlatform().start(() -> confined[0] = Arena.ofConfined().allocate(4L * N, 4)).join();
        return new Object[] {
            Cases.thrownBy(() -> sumOfInts(segment, N + 1)),
            Cases.thrownBy(() -> sumOfInts(segment.asSlice(1), N - 1)),
            Cases.thrownBy(() -> sumOfInts(MemorySegment.ofArray(new byte[4 * N]), N)),
            Cases.thrownBy(() -> sumOfInts(closed, N)),
            Cases.thrownBy(() -> sumOfInts(confined[0], N)),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> readOnly.setAtIndex(ValueLayout.JAVA_INT, i, i))),
            segment.toArray(ValueLayout.JAVA_INT),
        };
    }

    @Check.Offloads public static Object patternSwitchesOverSealedRecords() {
        Term[] terms = {new Constant(2), Variable.X, null, new Sum(new Constant(1), Variable.Y), new Scaled(0, Variable.X),
            new Sum(Variable.X, new Scaled(3, new Sum(Variable.Y, null)))};
        return new Object[] {
            Cases.range(N).mapToDouble(i -> evaluate(terms[i % terms.length], i)).toArray(),
            Cases.range(N).mapToDouble(i -> evaluate(i % 2 == 0 ? new Constant(i) : new Scaled(i % 3, Variable.Y), i)).toArray(),
        };
    }

    @Check.Offloads public static Object strictMathIsExact() {
        double[] out = new double[6 * N];
        Cases.range(N).forEach(i -> {
            double x = (i - N / 2) * 0.013;
            out[6 * i] = StrictMath.sin(x);
            out[6 * i + 1] = StrictMath.cos(x * 1e22);
            out[6 * i + 2] = StrictMath.exp(x);
            out[6 * i + 3] = StrictMath.log(x);
            out[6 * i + 4] = StrictMath.pow(i, x);
            out[6 * i + 5] = StrictMath.atan2(x, 3 - i);
        });
        return out;
    }
}
