import static java.lang.Math.PI;
import static java.lang.Math.atan2;
import static java.lang.Math.cos;
import static java.lang.Math.sin;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;

/** Period search in the unevenly sampled light curve of a variable star. */
final class LombScargle implements Workload {
    private static final double BASELINE = 1400; // days
    private static final double F_MIN = 0.01, F_MAX = 12;

    private final double[] t, mag, power;
    private double bestPeriod;

    LombScargle(double scale) {
        int nObs = Workload.side(1800, scale, 2);
        Random rng = new Random(1982);
        t = rng.doubles(nObs, 0, BASELINE).sorted().toArray();
        mag = Arrays.stream(t)
                .map(ti -> 14.2 + 0.35 * StrictMath.sin(2 * PI * ti / 0.5668) + 0.08 * rng.nextGaussian())
                .toArray();
        power = new double[Workload.side(200_000, scale, 2)];
    }

    private double frequency(int k) {
        return F_MIN + k * (F_MAX - F_MIN) / power.length;
    }

    private double powerAt(double omega, double mean, double var) {
        double s2 = 0, c2 = 0;
        for (double ti : t) {
            s2 += sin(2 * omega * ti);
            c2 += cos(2 * omega * ti);
        }
        double tau = atan2(s2, c2) / (2 * omega);

        double yc = 0, ys = 0, cc = 0, ss = 0;
        for (int i = 0; i < t.length; i++) {
            double c = cos(omega * (t[i] - tau));
            double s = sin(omega * (t[i] - tau));
            yc += (mag[i] - mean) * c;
            ys += (mag[i] - mean) * s;
            cc += c * c;
            ss += s * s;
        }
        return (yc * yc / cc + ys * ys / ss) / (2 * var);
    }

    @Override
    public void run() {
        double mean = Arrays.stream(mag).average().orElse(0);
        double var = Arrays.stream(mag).map(m -> (m - mean) * (m - mean)).sum() / (mag.length - 1);
        Arrays.parallelSetAll(power, k -> powerAt(2 * PI * frequency(k), mean, var));
        int peak = IntStream.range(0, power.length).boxed().max(Comparator.comparingDouble(k -> power[k])).get();
        bestPeriod = 1 / frequency(peak);
    }

    @Override
    public String result() {
        double[] all = Arrays.copyOf(power, power.length + 1);
        all[power.length] = bestPeriod;
        return Workload.close(all);
    }
}
