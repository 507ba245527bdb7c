import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Seeded generators give the JVM's numbers. The others pass checks that a sound one fails less than once in 10^12 runs. */
public final class RandomNumbers {
    static final int N = 1 << 16;
    static final double DEVIATIONS = 9;

    static boolean meanIsNear(double sum, int count, double mean, double variance) {
        return Math.abs(sum / count - mean) < DEVIATIONS * Math.sqrt(variance / count);
    }

    /** Neighbours in the array are one element's draws, and every second value comes from the next element. */
    static String judgeUniform(double[] draws) {
        Set<Double> distinct = new HashSet<>();
        double sum = 0, nextDraw = 0, nextElement = 0;
        boolean inRange = true;
        for (int i = 0; i < draws.length; i++) {
            distinct.add(draws[i]);
            inRange &= draws[i] >= 0 && draws[i] < 1;
            sum += draws[i];
            nextDraw += (draws[i] - 0.5) * (draws[(i + 1) % draws.length] - 0.5);
            nextElement += (draws[i] - 0.5) * (draws[(i + 2) % draws.length] - 0.5);
        }
        return "range " + inRange + ", distinct " + (distinct.size() > draws.length - 10)
                + ", mean " + meanIsNear(sum, draws.length, 0.5, 1 / 12.0)
                + ", unrelated " + (meanIsNear(nextDraw, draws.length, 0, 1 / 144.0) && meanIsNear(nextElement, draws.length, 0, 1 / 144.0));
    }

    @Check.Offloads public static Object seededGeneratorsInEachForm() {
        SplittableRandom[] own = new SplittableRandom[Cases.N];
        for (int i = 0; i < own.length; i++) own[i] = new SplittableRandom(i);
        double[] made = Cases.range(Cases.N).mapToDouble(i -> {
            Random random = new Random(31L * i);
            SplittableRandom child = new SplittableRandom(i).split();
            return random.nextInt((1 << 30) + 1) + random.nextInt(64) + random.nextLong() % 1000 + random.nextFloat() + random.nextDouble()
                    + (random.nextBoolean() ? child.nextInt(-5, 1000) : child.nextLong(1L << 40)) + child.nextDouble(2, 3);
        }).toArray();
        long[] drawn = Cases.range(Cases.N).mapToLong(i -> own[i].nextLong() ^ own[i].nextInt(10)).toArray();
        return new Object[] {own[77].nextLong(), made, drawn};
    }

    /** The later calls must not repeat the first. */
    @Check.Offloads public static Object unseededStreamsAreIndependent() {
        double[] local = new double[4 * N], global = new double[4 * N];
        for (int call = 0; call < 2; call++) {
            int start = 2 * N * call;
            Cases.range(N).forEach(i -> {
                local[start + 2 * i] = ThreadLocalRandom.current().nextDouble();
                local[start + 2 * i + 1] = ThreadLocalRandom.current().nextDouble();
            });
            Cases.range(N).forEach(i -> {
                for (int draw = 0; draw < 2; draw++) global[start + 2 * i + draw] = Math.random();
            });
        }
        return new Object[] {judgeUniform(local), judgeUniform(global)};
    }

    @Check.Offloads public static Object boundsAndBellCurves() {
        int[] faces = new int[7];
        for (int face : Cases.range(N).map(i -> ThreadLocalRandom.current().nextInt(1, 7)).toArray()) faces[face]++;
        boolean isFair = faces[0] == 0;
        for (int face = 1; face <= 6; face++) isFair &= meanIsNear(faces[face], N, 1 / 6.0, 5 / 36.0);
        double sum = 0, squares = 0;
        for (double draw : Cases.range(N).mapToDouble(i -> ThreadLocalRandom.current().nextGaussian()).toArray()) {
            sum += draw;
            squares += draw * draw;
        }
        return new Object[] {isFair, meanIsNear(sum, N, 0, 1), meanIsNear(squares, N, 1, 2)};
    }

    /** Which element gets which number is open, but each is drawn once. */
    public static Object sharedGeneratorsAndBadBounds() {
        Random shared = new Random(5);
        return new Object[] {
            Cases.range(N).mapToLong(i -> shared.nextInt()).sum(),
            shared.nextInt(),
            Cases.range(Cases.N).mapToDouble(i -> {
                Random random = new Random(i);
                return random.nextGaussian() - random.nextGaussian();
            }).toArray(),
            Cases.thrownBy(() -> Cases.range(N).map(i -> ThreadLocalRandom.current().nextInt(i)).sum()),
        };
    }
}
