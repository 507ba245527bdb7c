import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Pearson co-expression matrix and soft-thresholded connectivity of each gene. */
final class GeneCorrelation implements Workload {
    private static final int SAMPLES = 600;
    private static final int MODULES = 12;
    private static final int BETA = 6;

    private final double[][] expression;
    private double[][] correlation;
    private double[] connectivity;

    GeneCorrelation(double scale) {
        int genes = Workload.side(7000, scale, 2);
        Random random = new Random(2019);
        double[][] eigengenes = new double[MODULES][SAMPLES];
        for (double[] e : eigengenes) {
            Arrays.setAll(e, s -> random.nextGaussian());
        }
        expression = new double[genes][SAMPLES];
        for (double[] gene : expression) {
            double[] module = eigengenes[random.nextInt(MODULES)];
            double loading = 2 * random.nextGaussian();
            Arrays.setAll(gene, s -> 8 + loading * module[s] + random.nextGaussian());
        }
    }

    static double pearson(double[] x, double[] y) {
        if (x.length != y.length) {
            throw new IllegalArgumentException("vectors differ in length");
        }
        int n = x.length;
        double sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0;
        for (int i = 0; i < n; i++) {
            sx += x[i];
            sy += y[i];
            sxx += x[i] * x[i];
            syy += y[i] * y[i];
            sxy += x[i] * y[i];
        }
        double denominator = Math.sqrt((n * sxx - sx * sx) * (n * syy - sy * sy));
        return denominator == 0 ? 0 : (n * sxy - sx * sy) / denominator;
    }

    @Override
    public void run() {
        int genes = expression.length;
        double[][] r = new double[genes][genes];
        IntStream.range(0, genes).parallel().forEach(i -> {
            r[i][i] = 1.0;
            for (int j = i + 1; j < genes; j++) {
                r[i][j] = r[j][i] = pearson(expression[i], expression[j]);
            }
        });
        correlation = r;
        connectivity = Arrays.stream(r).parallel()
                .mapToDouble(row -> Arrays.stream(row).map(v -> Math.pow(Math.abs(v), BETA)).sum() - 1)
                .toArray();
    }

    @Override
    public String result() {
        double[] summary = connectivity.clone();
        for (int i = 0; i < summary.length; i++) {
            for (int j = 0; j < summary.length; j++) {
                summary[i] += correlation[i][j] * (1 + j % 7);
            }
        }
        return Workload.close(summary);
    }
}
