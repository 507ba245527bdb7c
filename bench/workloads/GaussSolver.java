import java.util.Random;
import java.util.stream.IntStream;

/** Solves Ax = b by Gaussian elimination with partial pivoting. */
final class GaussSolver implements Workload {
    private final int n;
    private final double[][] original;
    private double[][] a;
    private double[] x;

    GaussSolver(double scale) {
        n = Workload.side(5000, scale, 3);
        Random rnd = new Random(42);
        original = new double[n][n + 1];
        for (double[] row : original) {
            for (int j = 0; j <= n; j++) {
                row[j] = rnd.nextDouble() * 20 - 10;
            }
        }
        reset();
    }

    @Override
    public void reset() {
        a = new double[n][];
        for (int i = 0; i < n; i++) {
            a[i] = original[i].clone();
        }
    }

    @Override
    public void run() {
        for (int col = 0; col < n; col++) {
            swapRows(col, findPivot(col));
            final int k = col;
            IntStream.range(k + 1, n).parallel().forEach(i -> {
                double factor = a[i][k] / a[k][k];
                for (int j = k; j <= n; j++) {
                    a[i][j] -= factor * a[k][j];
                }
            });
        }

        x = new double[n];
        for (int i = n - 1; i >= 0; i--) {
            double sum = 0.0;
            for (int j = i + 1; j < n; j++) {
                sum += a[i][j] * x[j];
            }
            x[i] = (a[i][n] - sum) / a[i][i];
        }
    }

    private int findPivot(int col) {
        int best = col;
        for (int i = col + 1; i < n; i++) {
            if (Math.abs(a[i][col]) > Math.abs(a[best][col])) {
                best = i;
            }
        }
        if (Math.abs(a[best][col]) < 1e-12) {
            throw new ArithmeticException("Matrix is singular at column " + col);
        }
        return best;
    }

    private void swapRows(int i, int j) {
        double[] tmp = a[i];
        a[i] = a[j];
        a[j] = tmp;
    }

    @Override
    public String result() {
        return Workload.exact(x);
    }
}
