package probe;

import java.awt.image.BufferedImage;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/** The seeded inputs of a generated program. */
public final class Data {
    private static final long[] INTEGRAL_CORNERS = {0, 1, -1, Byte.MIN_VALUE, Short.MIN_VALUE, Character.MAX_VALUE,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] FLOATING_CORNERS = {0.0, -0.0, 0.5, -1, 2.5, 0x1p31, -0x1p63, Float.MIN_VALUE, Float.MAX_VALUE,
        Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    private final Random random;
    /** None in some calls, for one NaN hides all other terms of a reduction. */
    private final int cornerChance;
    private int ids;

    public Data(long seed) {
        random = new Random(seed);
        cornerChance = between(0, 2) * 5;
    }

    public int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    public boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    public <T> T oneOf(T[] options) {
        return options[random.nextInt(options.length)];
    }

    public int nextId() {
        return ids++;
    }

    public boolean nextBoolean() {
        return random.nextBoolean();
    }

    public byte nextByte() {
        return (byte) nextLong();
    }

    public short nextShort() {
        return (short) nextLong();
    }

    public char nextChar() {
        return (char) nextLong();
    }

    public int nextInt() {
        return (int) nextLong();
    }

    public long nextLong() {
        if (percent(cornerChance)) return INTEGRAL_CORNERS[random.nextInt(INTEGRAL_CORNERS.length)];
        return percent(60) ? between(-50, 300) : random.nextLong();
    }

    public float nextFloat() {
        return (float) nextDouble();
    }

    public double nextDouble() {
        if (percent(cornerChance)) return FLOATING_CORNERS[random.nextInt(FLOATING_CORNERS.length)];
        return Math.scalb(random.nextDouble() - 0.4, percent(80) ? 7 : between(-40, 40));
    }

    public <A> A array(Class<A> type, int length, Supplier<?> item) {
        Object array = Array.newInstance(type.getComponentType(), length);
        for (int i = 0; i < length; i++) Array.set(array, i, item.get());
        return type.cast(array);
    }

    public <T> T[] withRepeats(T[] items) {
        for (int i = 1; i < items.length; i++) {
            if (percent(30)) items[i] = items[random.nextInt(i)];
        }
        return items;
    }

    /** Makes some items null, and some rows empty. */
    public <T> T[] withGaps(T[] items) {
        Class<?> rowItem = items.getClass().getComponentType().getComponentType();
        for (int i = 0; i < items.length; i++) {
            if (percent(20)) Array.set(items, i, rowItem != null && percent(30) ? Array.newInstance(rowItem, 0) : null);
        }
        return items;
    }

    public <T> List<T> list(T[] items) {
        if (percent(75)) return listOfAnyClass(items);
        T[] padded = Arrays.copyOf(items, items.length + 3);
        Arrays.fill(padded, items[0]);
        System.arraycopy(items, 0, padded, 2, items.length);
        return listOfAnyClass(padded).subList(2, 2 + items.length);
    }

    private <T> List<T> listOfAnyClass(T[] items) {
        return percent(50) ? new ArrayList<>(Arrays.asList(items)) : percent(50) ? Arrays.asList(items) : List.of(items);
    }

    /** A list or a tree, from a constructor that takes two children. Some subtrees are shared. */
    public <T> T tree(BinaryOperator<T> node) {
        return tree(node, between(1, 7), percent(50));
    }

    private <T> T tree(BinaryOperator<T> node, int size, boolean branches) {
        if (size == 0) return null;
        int aside = branches ? random.nextInt(size) : 0;
        T next = tree(node, size - 1 - aside, branches);
        return node.apply(next, aside == 0 && percent(10) ? next : tree(node, aside, branches));
    }

    public int[] permutation(int length) {
        int[] order = new int[length];
        for (int i = 0; i < length; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        return order;
    }

    /** On or off the heap, in either order, perhaps at an odd offset. */
    public ByteBuffer bytes(int length) {
        int offset = percent(70) ? 0 : between(1, 8);
        byte[] contents = new byte[offset + length];
        random.nextBytes(contents);
        ByteBuffer whole = percent(50) ? ByteBuffer.wrap(contents) : ByteBuffer.allocateDirect(contents.length).put(contents);
        return whole.position(offset).slice().order(percent(50) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    public BufferedImage image(int width, int height) {
        int type = oneOf(new Integer[] {BufferedImage.TYPE_INT_RGB, BufferedImage.TYPE_INT_ARGB, BufferedImage.TYPE_INT_BGR});
        int margin = percent(75) ? 0 : 2;
        BufferedImage image = new BufferedImage(width + margin, height + margin, type);
        if (margin > 0) image = image.getSubimage(1, 1, width, height);
        for (int i = 0; i < width * height; i++) image.setRGB(i % width, i / width, random.nextInt());
        return image;
    }
}
