import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Bootstrap confidence interval for the change in revenue per session in an A/B test. */
final class BootstrapUplift implements Workload {
    private static final long SEED = 20230517L;

    /** Per-user totals; users are the unit of resampling. */
    private record Arm(double[] revenue, int[] sessions) {
        int size() {
            return revenue.length;
        }
    }

    private final Arm control;
    private final Arm treatment;
    private final int resamples;

    private double[] uplifts;
    private double lower, upper, standardError, probabilityBetter;

    BootstrapUplift(double scale) {
        SplittableRandom rng = new SplittableRandom(SEED);
        control = simulate(60_000, 0.080, rng);
        treatment = simulate(60_000, 0.082, rng);
        resamples = Math.max(2, (int) Math.round(42_000 * scale));
    }

    private static Arm simulate(int users, double conversion, SplittableRandom rng) {
        double[] revenue = new double[users];
        int[] sessions = new int[users];
        for (int u = 0; u < users; u++) {
            sessions[u] = rng.nextInt(1, 12);
            for (int s = 0; s < sessions[u]; s++) {
                if (rng.nextDouble() < conversion) revenue[u] += 5 - 40 * Math.log(1 - rng.nextDouble());
            }
        }
        return new Arm(revenue, sessions);
    }

    private static double resampledRatio(Arm arm, SplittableRandom rng) {
        double revenue = 0;
        long sessions = 0;
        for (int i = 0; i < arm.size(); i++) {
            int user = rng.nextInt(arm.size());
            revenue += arm.revenue()[user];
            sessions += arm.sessions()[user];
        }
        return revenue / sessions;
    }

    @Override
    public void run() {
        uplifts = IntStream.range(0, resamples)
                .parallel()
                .mapToDouble(b -> {
                    SplittableRandom rng = new SplittableRandom(SEED + 1 + b);
                    return resampledRatio(treatment, rng) / resampledRatio(control, rng) - 1;
                })
                .toArray();
        Arrays.sort(uplifts);

        lower = uplifts[(int) (0.025 * resamples)];
        upper = uplifts[(int) (0.975 * resamples)];
        double mean = Arrays.stream(uplifts).average().orElseThrow();
        standardError = Math.sqrt(Arrays.stream(uplifts).map(u -> Math.pow(u - mean, 2)).sum() / (resamples - 1));
        probabilityBetter = Arrays.stream(uplifts).filter(u -> u > 0).count() / (double) resamples;
    }

    @Override
    public String result() {
        double[] all = Arrays.copyOf(uplifts, resamples + 4);
        System.arraycopy(new double[] {lower, upper, standardError, probabilityBetter}, 0, all, resamples, 4);
        return Workload.close(all);
    }
}
