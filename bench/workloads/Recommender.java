import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Matrix factorisation by alternating least squares: each user and each film solves a small linear system. */
final class Recommender implements Workload {
    record Rating(int user, int film, float stars) {}

    private static final int FACTORS = 16, RATINGS_PER_USER = 40, ITERATIONS = 10;
    private static final double REGULARISATION = 0.05;

    private final List<Rating> ratings = new ArrayList<>();
    private final List<List<Rating>> ratingsByUser = new ArrayList<>(), ratingsByFilm = new ArrayList<>();
    private final double[][] userFactors, filmFactors;
    private double meanSquaredError;

    Recommender(double scale) {
        int users = Workload.side(50_000, scale, 1), films = Workload.side(10_000, scale, 1);
        userFactors = new double[users][];
        filmFactors = new double[films][];
        for (int film = 0; film < films; film++) ratingsByFilm.add(new ArrayList<>());
        Random random = new Random(27);
        for (int user = 0; user < users; user++) {
            ratingsByUser.add(new ArrayList<>());
            for (int remaining = 1 + random.nextInt(2 * RATINGS_PER_USER); remaining > 0; remaining--) {
                // The product makes some films far more popular than others.
                int film = (int) (films * random.nextDouble() * random.nextDouble());
                Rating rating = new Rating(user, film, 1 + (user + film) % 4 + random.nextInt(3) / 2f);
                ratings.add(rating);
                ratingsByUser.get(user).add(rating);
                ratingsByFilm.get(film).add(rating);
            }
        }
    }

    private static double[] fit(List<Rating> known, Function<Rating, double[]> counterpart) {
        double[][] normalMatrix = new double[FACTORS][FACTORS];
        double[] rightSide = new double[FACTORS];
        for (Rating rating : known) {
            double[] factors = counterpart.apply(rating);
            for (int i = 0; i < FACTORS; i++) {
                for (int j = 0; j < FACTORS; j++) normalMatrix[i][j] += factors[i] * factors[j];
                rightSide[i] += rating.stars() * factors[i];
            }
        }
        for (int i = 0; i < FACTORS; i++) normalMatrix[i][i] += REGULARISATION * Math.max(1, known.size());
        return solve(normalMatrix, rightSide);
    }

    /** Gaussian elimination, in place. A positive definite matrix needs no pivoting. */
    private static double[] solve(double[][] a, double[] b) {
        int n = b.length;
        for (int pivot = 0; pivot < n; pivot++) {
            if (a[pivot][pivot] <= 0) throw new ArithmeticException("The matrix is not positive definite");
            for (int row = pivot + 1; row < n; row++) {
                double ratio = a[row][pivot] / a[pivot][pivot];
                for (int column = pivot; column < n; column++) a[row][column] -= ratio * a[pivot][column];
                b[row] -= ratio * b[pivot];
            }
        }
        double[] x = new double[n];
        for (int row = n - 1; row >= 0; row--) x[row] = (b[row] - dot(a[row], x)) / a[row][row];
        return x;
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    public void reset() {
        Random random = new Random(28);
        Arrays.setAll(filmFactors, film -> random.doubles(FACTORS).toArray());
    }

    public void run() {
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            Arrays.parallelSetAll(userFactors, user -> fit(ratingsByUser.get(user), rating -> filmFactors[rating.film()]));
            Arrays.parallelSetAll(filmFactors, film -> fit(ratingsByFilm.get(film), rating -> userFactors[rating.user()]));
        }
        meanSquaredError = ratings.parallelStream()
                .mapToDouble(rating -> Math.pow(rating.stars() - dot(userFactors[rating.user()], filmFactors[rating.film()]), 2))
                .average()
                .orElseThrow();
    }

    public String result() {
        DoubleStream factors = Stream.of(userFactors, filmFactors).flatMap(Arrays::stream).flatMapToDouble(Arrays::stream);
        return Workload.close(DoubleStream.concat(factors, DoubleStream.of(meanSquaredError)).toArray());
    }
}
