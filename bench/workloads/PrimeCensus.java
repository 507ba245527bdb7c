import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts primes and twin primes above a billion, and finds the widest gap. */
final class PrimeCensus implements Workload {
    private static final long FROM = 1_000_000_000L;
    private static final int[] SMALL_PRIMES = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    // Enough for any n whose square fits in a long.
    private static final int[] WITNESSES = {2, 7, 61};

    private final long to;
    private long[] primes;
    private long twins, widestGap;

    PrimeCensus(double scale) {
        to = FROM + (long) (300_000_000 * scale);
    }

    static long modPow(long base, long exp, long mod) {
        long result = 1;
        while (exp > 0) {
            if ((exp & 1) == 1) result = result * base % mod;
            base = base * base % mod;
            exp >>= 1;
        }
        return result;
    }

    static boolean isPrime(long n) {
        if (n < 2) return false;
        for (int p : SMALL_PRIMES) {
            if (n % p == 0) return n == p;
        }
        int s = Long.numberOfTrailingZeros(n - 1);
        long d = (n - 1) >> s;
        nextWitness:
        for (int a : WITNESSES) {
            if (a == n) continue;
            long x = modPow(a, d, n);
            if (x == 1 || x == n - 1) continue;
            for (int r = 1; r < s; r++) {
                x = x * x % n;
                if (x == n - 1) continue nextWitness;
            }
            return false;
        }
        return true;
    }

    @Override
    public void run() {
        primes = LongStream.rangeClosed(FROM, to).parallel().filter(PrimeCensus::isPrime).toArray();
        twins = IntStream.range(1, primes.length).parallel().filter(i -> primes[i] - primes[i - 1] == 2).count();
        widestGap = IntStream.range(1, primes.length).parallel()
                .mapToLong(i -> primes[i] - primes[i - 1])
                .reduce(0, Math::max);
    }

    @Override
    public String result() {
        return Workload.exact(new Object[] {primes, twins, widestGap});
    }
}
