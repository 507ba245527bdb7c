import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** The 2-D Ising model near its critical point: checkerboard Metropolis sweeps with a counter-based generator. */
final class IsingMagnet implements Workload {
    private static final int SWEEPS = 300, MEASURE_EVERY = 10;
    private static final double TEMPERATURE = 2.3;

    private final int size;
    private final byte[][] spins;
    private final double[] acceptance = new double[5];
    private final long[] energy = new long[SWEEPS / MEASURE_EVERY], magnetisation = new long[SWEEPS / MEASURE_EVERY];

    IsingMagnet(double scale) {
        size = 2 * Workload.side(1024, scale, 2); // Even, so that the checkerboard wraps around.
        spins = new byte[size][size];
        for (int alignment = 0; alignment < acceptance.length; alignment++) {
            acceptance[alignment] = StrictMath.exp(-2 * alignment / TEMPERATURE); // The same on every platform.
        }
    }

    private static double uniform(int sweep, int site) {
        long z = (((long) sweep << 32) + site + 1) * 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return ((z ^ (z >>> 31)) >>> 11) * 0x1.0p-53;
    }

    private int neighbourSum(int row, int column) {
        return spins[(row + size - 1) % size][column] + spins[(row + 1) % size][column]
                + spins[row][(column + size - 1) % size] + spins[row][(column + 1) % size];
    }

    private void updateColour(int sweep, int colour) {
        IntStream.range(0, size).parallel().forEach(row -> {
            for (int column = (row + colour) % 2; column < size; column += 2) {
                int alignment = spins[row][column] * neighbourSum(row, column);
                if (alignment <= 0 || uniform(sweep, row * size + column) < acceptance[alignment]) {
                    spins[row][column] = (byte) -spins[row][column];
                }
            }
        });
    }

    private long rowEnergy(int row) {
        long sum = 0;
        for (int column = 0; column < size; column++) sum -= spins[row][column] * neighbourSum(row, column);
        return sum;
    }

    private static long total(byte[] row) {
        long sum = 0;
        for (byte spin : row) sum += spin;
        return sum;
    }

    public void reset() {
        Random random = new Random(33);
        for (byte[] row : spins) {
            for (int column = 0; column < size; column++) row[column] = (byte) (random.nextBoolean() ? 1 : -1);
        }
    }

    public void run() {
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            updateColour(sweep, 0);
            updateColour(sweep, 1);
            if (sweep % MEASURE_EVERY == 0) {
                energy[sweep / MEASURE_EVERY] = IntStream.range(0, size).parallel().mapToLong(this::rowEnergy).sum() / 2;
                magnetisation[sweep / MEASURE_EVERY] = Arrays.stream(spins).parallel().mapToLong(IsingMagnet::total).sum();
            }
        }
    }

    public String result() {
        return Workload.exact(new Object[] {spins, energy, magnetisation});
    }
}
