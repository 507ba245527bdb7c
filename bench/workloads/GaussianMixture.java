import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Fits a diagonal-covariance Gaussian mixture by expectation-maximisation. */
final class GaussianMixture implements Workload {
    private static final int DIM = 13;
    private static final int COMPONENTS = 32;
    private static final int ITERATIONS = 25;
    private static final double VARIANCE_FLOOR = 1e-3;

    private static final class Component {
        final double weight;
        final double[] mean;
        final double[] variance;
        private final double logNorm;

        Component(double weight, double[] mean, double[] variance) {
            this.weight = weight;
            this.mean = mean;
            this.variance = variance;
            double logDet = Arrays.stream(variance).map(Math::log).sum();
            logNorm = Math.log(weight) - 0.5 * (mean.length * Math.log(2 * Math.PI) + logDet);
        }

        double weightedLogDensity(double[] x) {
            double q = 0;
            for (int d = 0; d < x.length; d++) {
                double diff = x[d] - mean[d];
                q += diff * diff / variance[d];
            }
            return logNorm - 0.5 * q;
        }
    }

    private final double[][] frames;
    private final double[][] gamma;
    private Component[] model;
    private double logLikelihood;

    GaussianMixture(double scale) {
        int n = Math.max(4 * COMPONENTS, (int) (500_000 * scale));
        Random rng = new Random(11);
        double[][] sources = new double[COMPONENTS][];
        Arrays.setAll(sources, k -> rng.doubles(DIM, -2, 2).toArray());
        frames = new double[n][DIM];
        for (double[] frame : frames) {
            double[] source = sources[rng.nextInt(COMPONENTS)];
            Arrays.setAll(frame, d -> source[d] + rng.nextGaussian());
        }
        gamma = new double[n][COMPONENTS];
    }

    @Override
    public void run() {
        double[] ones = new double[DIM];
        Arrays.fill(ones, 1.0);
        model = new Component[COMPONENTS];
        Arrays.setAll(model, k -> new Component(1.0 / COMPONENTS, frames[k], ones));

        for (int iter = 0; iter < ITERATIONS; iter++) {
            logLikelihood = IntStream.range(0, frames.length).parallel().mapToDouble(this::expect).sum();
            model = IntStream.range(0, COMPONENTS).parallel().mapToObj(this::maximise).toArray(Component[]::new);
        }
    }

    /** Fills in the responsibilities of frame i and returns its log-likelihood. */
    private double expect(int i) {
        double[] g = gamma[i];
        double max = Double.NEGATIVE_INFINITY;
        for (int k = 0; k < model.length; k++) {
            g[k] = model[k].weightedLogDensity(frames[i]);
            max = Math.max(max, g[k]);
        }
        double total = 0;
        for (int k = 0; k < g.length; k++) {
            g[k] = Math.exp(g[k] - max);
            total += g[k];
        }
        for (int k = 0; k < g.length; k++) {
            g[k] /= total;
        }
        return max + Math.log(total);
    }

    private Component maximise(int k) {
        double nk = 1e-10;
        double[] mean = new double[DIM];
        double[] variance = new double[DIM];
        for (int i = 0; i < frames.length; i++) {
            double g = gamma[i][k];
            nk += g;
            for (int d = 0; d < DIM; d++) {
                mean[d] += g * frames[i][d];
                variance[d] += g * frames[i][d] * frames[i][d];
            }
        }
        for (int d = 0; d < DIM; d++) {
            mean[d] /= nk;
            variance[d] = Math.max(variance[d] / nk - mean[d] * mean[d], VARIANCE_FLOOR);
        }
        return new Component(nk / frames.length, mean, variance);
    }

    @Override
    public String result() {
        DoubleStream.Builder out = DoubleStream.builder().add(logLikelihood / frames.length);
        for (Component c : model) {
            out.add(c.weight);
            Arrays.stream(c.mean).forEach(out);
            Arrays.stream(c.variance).forEach(out);
        }
        return Workload.close(out.build().toArray());
    }
}
