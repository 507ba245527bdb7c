package jdk.internal.misc;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One call's objects, by region, and the loops over them for which JNI is too slow. The runtime's Tables say
 * what each does. Longs that are not references or offsets are native addresses; a size of 0 means references.
 */
final class JwarpMemoryTables {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    // The runtime's VisitKind, Visited, and the parts of an unfinished reference and of a TableView.
    private static final int CLASSIFY = 0, PLACE = 1, VERIFY = 2, NEW_CLASS = -1, SHARED = -2, FAILED = -3;
    static final int REGION_BITS = 15, REGION_MASK = (1 << REGION_BITS) - 1, VIEW_SIZE = 16, HASHES = 8;
    static final long IS_NEW = 1L << 30, IS_CANDIDATE = 1L << 31, FINISHED = -1L << 32 | REGION_MASK;

    private final Object[][] tables;
    private final Class<?>[] classes;
    private final long views;
    /** By domain: the references of objects whose hash another had first. */
    private final IdentityHashMap<Object, Long>[] collided;
    /** If this serves as a set. An array equals only itself. */
    private final ConcurrentHashMap<Object, Object> arrays = new ConcurrentHashMap<>();
    private volatile Object surprise;

    @SuppressWarnings({"unchecked", "rawtypes"})
    private JwarpMemoryTables(int regions, long views) {
        tables = new Object[regions][];
        tables[0] = new Object[1];
        classes = new Class<?>[regions];
        collided = new IdentityHashMap[regions];
        this.views = views;
    }

    static JwarpMemoryTables open(int regions, long views) {
        return new JwarpMemoryTables(regions, views);
    }

    static Object surprise(JwarpMemoryTables self) {
        return self.surprise;
    }

    static long warmUp(long longBase) throws InstantiationException {
        JwarpMemoryWarmUp.run(longBase);
        return 0;
    }

    static long fieldOffset(Class<?> owner, String name) {
        return UNSAFE.objectFieldOffset(owner, name);
    }

    static long declare(JwarpMemoryTables self, int region, Class<?> type) {
        self.tables[region] = new Object[0];
        self.classes[region] = type;
        return 0;
    }

    /** What is in use may be mostly garbage, so a small part of the heap is always taken to be free. */
    static long heapRoom() {
        Runtime heap = Runtime.getRuntime();
        return Math.max(heap.maxMemory() - heap.totalMemory() + heap.freeMemory(), heap.maxMemory() / 32);
    }

    /** Fails before the program's own threads would run out of memory. */
    static long reserve(JwarpMemoryTables self, int region, int rows) {
        Object[] table = self.tables[region];
        if (rows <= table.length) return 0;
        int length = Math.max(rows + Math.min(rows / 16, 4096), table.length + table.length / 2);
        if (length > 1 << 17 && (long) length * Long.BYTES > heapRoom() / 4) return FAILED;
        self.tables[region] = Arrays.copyOf(table, length);
        return 0;
    }

    static long hold(JwarpMemoryTables self, int region, Object object) {
        return adopt(self, region, new Object[] {object});
    }

    static long adopt(JwarpMemoryTables self, int region, Object[] objects) {
        self.tables[region] = objects;
        return 0;
    }

    private Object objectAt(long reference) {
        return tables[(int) reference][(int) (reference >> 32)];
    }

    private long classify(Object object, long targets) {
        for (int region; (region = UNSAFE.getInt(targets)) != 0; targets += Integer.BYTES) {
            if (classes[region] != object.getClass()) continue;
            boolean hashes = UNSAFE.getLong(views + region * VIEW_SIZE + HASHES) != 0;
            return (hashes ? (long) (System.identityHashCode(object) & Integer.MAX_VALUE) << 32 : 0) | region;
        }
        surprise = object;
        return NEW_CLASS;
    }

    /** Another thread may have replaced the object since it was classified. */
    private long place(Object object, long reference) {
        int region = (int) reference & REGION_MASK, row = (int) (reference >> 32);
        if (object == null || object.getClass() != classes[region]) return FAILED;
        tables[region][row] = object;
        long lengths = UNSAFE.getLong(views + region * VIEW_SIZE);
        if (lengths != 0) UNSAFE.putInt(lengths + (long) row * Integer.BYTES, Array.getLength(object));
        return reference & FINISHED;
    }

    private long accept(Object object, long known, int wantedRegion) {
        if ((int) known == wantedRegion) return known;
        surprise = object;
        return SHARED;
    }

    private long settle(Object object, long reference) {
        int domain = (int) reference >> REGION_BITS & REGION_MASK;
        if (collided[domain] == null) collided[domain] = new IdentityHashMap<>();
        Long known = collided[domain].putIfAbsent(object, reference & FINISHED);
        return known == null ? place(object, reference) : accept(object, known, (int) reference & REGION_MASK);
    }

    private long visit(Object object, int kind, long targets, long at) {
        long reference = kind == CLASSIFY ? 0 : UNSAFE.getLong(at);
        if (kind == CLASSIFY) {
            if (object != null) reference = classify(object, targets);
        } else if (kind == PLACE) {
            if ((reference & IS_NEW) != 0) reference = place(object, reference);
        } else if (kind != VERIFY) {
            reference = settle(object, reference);
        } else if ((reference & IS_CANDIDATE) != 0 && objectAt(reference & FINISHED) == object) {
            reference = accept(object, reference & FINISHED, (int) reference >> REGION_BITS & REGION_MASK);
        }
        UNSAFE.putLong(at, reference);
        return reference;
    }

    static long visitField(JwarpMemoryTables self, int region, long offset, int first, int count, int kind, long targets, long at) {
        Object[] table = self.tables[region];
        for (int row = first; row < first + count; row++, at += Long.BYTES) {
            long outcome = self.visit(offset == 0 ? table[row] : UNSAFE.getReference(table[row], offset), kind, targets, at);
            if (outcome < 0) return outcome;
        }
        return 0;
    }

    private static int startOf(long starts, int row) {
        return UNSAFE.getInt(starts + (long) row * Integer.BYTES);
    }

    /** The last row that starts at or before the entry. */
    private static int rowOf(long starts, int rows, int entry) {
        int low = 0, high = rows - 1;
        while (low < high) {
            int middle = low + high + 1 >>> 1;
            if (startOf(starts, middle) <= entry) low = middle;
            else high = middle - 1;
        }
        return low;
    }

    static long visitRows(JwarpMemoryTables self, int region, long starts, int rows, int first, int count, int kind, long targets, long at) {
        for (int row = rowOf(starts, rows, first), entry = first, end = first + count; entry < end; row++) {
            Object[] array = (Object[]) self.tables[region][row];
            for (int start = startOf(starts, row), stop = Math.min(start + array.length, end); entry < stop; entry++, at += Long.BYTES) {
                long outcome = self.visit(array[entry - start], kind, targets, at);
                if (outcome < 0) return outcome;
            }
        }
        return 0;
    }

    static long create(JwarpMemoryTables self, int region, int first, int count, long starts) throws InstantiationException {
        Object[] table = self.tables[region];
        Class<?> type = self.classes[region], component = type.getComponentType();
        for (int row = first; row < first + count; row++) {
            table[row] = component == null ? UNSAFE.allocateInstance(type)
                    : Array.newInstance(component, startOf(starts, row + 1) - startOf(starts, row));
        }
        return 0;
    }

    static long claim(JwarpMemoryTables set, JwarpMemoryTables self, int region, int first, int count) {
        if (count > 1 && heapRoom() < Runtime.getRuntime().maxMemory() / 8) return FAILED;
        for (int row = first; row < first + count; row++) {
            if (set.arrays.put(self.tables[region][row], set) != null) return SHARED;
        }
        return 0;
    }

    static long has(JwarpMemoryTables set, Object array) {
        return set.arrays.containsKey(array) ? 1 : 0;
    }

    static long accumulate(JwarpMemoryTables self, int region, int rows, int kind, long deltas, long intBase, long longBase) {
        for (int row = 0; row < rows; row++) {
            deltas = JwarpMemoryDeltas.apply(self.tables[region][row], kind, deltas, intBase, longBase);
        }
        return 0;
    }

    private static boolean isMarked(long marks, long bit) {
        return marks == 0 || (UNSAFE.getByte(marks + (bit >> 3)) >> (bit & 7) & 1) != 0;
    }

    private static void copy(Object from, long fromOffset, Object to, long toOffset, int size) {
        if (size == Long.BYTES) UNSAFE.putLong(to, toOffset, UNSAFE.getLong(from, fromOffset));
        else if (size == Integer.BYTES) UNSAFE.putInt(to, toOffset, UNSAFE.getInt(from, fromOffset));
        else if (size == Short.BYTES) UNSAFE.putShort(to, toOffset, UNSAFE.getShort(from, fromOffset));
        else UNSAFE.putByte(to, toOffset, UNSAFE.getByte(from, fromOffset));
    }

    static long moveField(JwarpMemoryTables self, int region, long offset, int size, int first, int count, long buffer, long marks,
            boolean toHeap) {
        Object[] table = self.tables[region];
        for (int at = 0; at < count; at++) {
            if (!isMarked(marks, at)) continue;
            Object holder = table[first + at];
            if (size == 0) UNSAFE.putReference(holder, offset, self.objectAt(UNSAFE.getLong(buffer + (long) at * Long.BYTES)));
            else if (toHeap) copy(null, buffer + (long) at * size, holder, offset, size);
            else copy(holder, offset, null, buffer + (long) at * size, size);
        }
        return 0;
    }

    /** With marks it touches no other entry: that may be another thread's. `array` is null off the heap. */
    static long move(Object array, long offset, int size, int count, long buffer, long marks, long firstMark, boolean toHeap) {
        if (marks != 0) {
            for (long at = 0; at < count; at++) {
                if (isMarked(marks, firstMark + at)) copy(null, buffer + at * size, array, offset + at * size, size);
            }
        } else if (toHeap) {
            UNSAFE.copyMemory(null, buffer, array, offset, (long) count * size);
        } else {
            UNSAFE.copyMemory(array, offset, null, buffer, (long) count * size);
        }
        return 0;
    }

    static long moveRows(JwarpMemoryTables self, int region, long base, int size, long starts, int rows, int first, int count,
            long buffer, long marks, boolean toHeap) {
        Object[] table = self.tables[region];
        for (int row = rowOf(starts, rows, first), done = 0; done < count; row++) {
            int from = first + done - startOf(starts, row), length = Math.min(startOf(starts, row + 1) - first, count) - done;
            if (size != 0) move(table[row], base + (long) from * size, size, length, buffer + (long) done * size, marks, done, toHeap);
            for (int at = 0; size == 0 && at < length; at++) {
                if (!isMarked(marks, done + at)) continue;
                ((Object[]) table[row])[from + at] = self.objectAt(UNSAFE.getLong(buffer + (long) (done + at) * Long.BYTES));
            }
            done += length;
        }
        return 0;
    }
}
