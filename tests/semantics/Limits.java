/** Work that is past the device's or the compiler's limits still gets the JVM's answer. */
public final class Limits {
    static final class Link {
        final int value;
        final Link next;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    static int depthOf(int n) {
        return n == 0 ? 0 : depthOf(n - 1) * 3 + n;
    }

    static int endless(int n) {
        return endless(n + 1) * 3 + n;
    }

    static int mix(int x) { return x * 31 + (x >>> 7); }

    static int mix8(int x) { return mix(mix(mix(mix(mix(mix(mix(mix(x)))))))); }

    static int mix64(int x) { return mix8(mix8(mix8(mix8(mix8(mix8(mix8(mix8(x)))))))); }

    static int mix512(int x) { return mix64(mix64(mix64(mix64(mix64(mix64(mix64(mix64(x)))))))); }

    static int mix4096(int x) { return mix512(mix512(mix512(mix512(mix512(mix512(mix512(mix512(x)))))))); }

    static int mix32768(int x) { return mix4096(mix4096(mix4096(mix4096(mix4096(mix4096(mix4096(mix4096(x)))))))); }

    public static Object recursionTooDeep() {
        int[] few = new int[Cases.N], all = new int[64];
        Cases.range(few.length).forEach(i -> few[i] += 1 + depthOf(i % 1000 == 999 ? 3000 : i % 4));
        Cases.range(all.length).forEach(i -> all[i] += 1 + depthOf(3000 + i));
        return new Object[] {Cases.thrownBy(() -> Cases.range(64).map(i -> i == 9 ? endless(i) : i).sum()), few, all};
    }

    public static Object scratchTooLarge() {
        int[] runs = new int[Cases.N];
        long oneLarge = Cases.range(runs.length).mapToLong(i -> {
            runs[i]++;
            long[] scratch = new long[i == 77 ? 4 << 20 : 4];
            scratch[i % scratch.length] = i;
            return scratch[77 % scratch.length] + scratch.length;
        }).sum();
        long manySmall = Cases.range(8).mapToLong(i -> {
            Link chain = null;
            for (int k = 0; k < 200_000; k++) chain = new Link(k ^ i, chain);
            long sum = 0;
            for (; chain != null; chain = chain.next) sum = 3 * sum + chain.value;
            return sum;
        }).sum();
        String impossible = Cases.thrownBy(() -> Cases.range(64).mapToObj(i -> new long[i == 9 ? Integer.MAX_VALUE : 1]).toArray());
        return new Object[] {oneLarge, manySmall, impossible, runs};
    }

    /** A chain this long overflows the stack of whatever follows it by recursion. */
    public static Object objectGraphTooLarge() {
        Link chain = null;
        for (int k = 0; k < 2_000_000; k++) chain = new Link(k, chain);
        Link first = chain;
        return Cases.range(64).map(i -> {
            int sum = 0;
            for (Link at = first; at != null && at.value >= 30_000 * i; at = at.next) sum += at.value;
            return sum;
        }).toArray();
    }

    public static Object codeTooLarge() {
        int[] out = new int[64];
        Cases.range(out.length).forEach(i -> out[i] = mix32768(i));
        return out;
    }
}
