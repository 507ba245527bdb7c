import java.util.Arrays;
import java.util.stream.IntStream;

/** Largest Lyapunov exponent of the Lorenz system over a (sigma, rho) grid, by the two-trajectory method. */
final class LyapunovSweep implements Workload {
    @FunctionalInterface
    interface Ode {
        double[] derivative(double[] y);
    }

    private static final double DT = 0.01;
    private static final double D0 = 1e-8;
    private static final int TRANSIENT = 1000;
    private static final int RENORMALISATIONS = 200;
    private static final int STEPS_BETWEEN = 20;

    private final double[] sigmas;
    private final double[] rhos;
    private double[][] lambda;

    LyapunovSweep(double scale) {
        int n = Workload.side(208, scale, 2);
        sigmas = linspace(5, 20, n);
        rhos = linspace(10, 100, n);
    }

    static double[] linspace(double from, double to, int n) {
        return IntStream.range(0, n).mapToDouble(i -> from + (to - from) * i / (n - 1)).toArray();
    }

    static Ode lorenz(double sigma, double rho, double beta) {
        return y -> new double[] {sigma * (y[1] - y[0]), y[0] * (rho - y[2]) - y[1], y[0] * y[1] - beta * y[2]};
    }

    static double[] axpy(double a, double[] x, double[] y) {
        double[] out = new double[y.length];
        for (int i = 0; i < out.length; i++) out[i] = a * x[i] + y[i];
        return out;
    }

    static double[] rk4(Ode f, double[] y, double h) {
        double[] k1 = f.derivative(y);
        double[] k2 = f.derivative(axpy(h / 2, k1, y));
        double[] k3 = f.derivative(axpy(h / 2, k2, y));
        double[] k4 = f.derivative(axpy(h, k3, y));
        double[] next = new double[y.length];
        for (int i = 0; i < y.length; i++) next[i] = y[i] + h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
        return next;
    }

    static double largestExponent(Ode f) {
        double[] y = {1, 1, 1};
        for (int i = 0; i < TRANSIENT; i++) y = rk4(f, y, DT);
        double[] z = y.clone();
        z[0] += D0;

        double sum = 0;
        for (int r = 0; r < RENORMALISATIONS; r++) {
            for (int s = 0; s < STEPS_BETWEEN; s++) {
                y = rk4(f, y, DT);
                z = rk4(f, z, DT);
            }
            double[] delta = axpy(-1, y, z);
            double d = Math.sqrt(delta[0] * delta[0] + delta[1] * delta[1] + delta[2] * delta[2]);
            sum += Math.log(d / D0);
            z = axpy(D0 / d, delta, y);
        }
        return sum / (RENORMALISATIONS * STEPS_BETWEEN * DT);
    }

    @Override
    public void run() {
        lambda = Arrays.stream(sigmas).parallel()
                .mapToObj(sigma -> Arrays.stream(rhos).map(rho -> largestExponent(lorenz(sigma, rho, 8.0 / 3))).toArray())
                .toArray(double[][]::new);
    }

    @Override
    public String result() {
        return Workload.close(Arrays.stream(lambda).flatMapToDouble(Arrays::stream).toArray());
    }
}
