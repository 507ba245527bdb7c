import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The line that sums up the table. */
final class GeometricMeans {
    private static final Set<String> CLASSIC = Set.of("SortInts", "SortDoubles", "BlackScholes", "Mandelbrot", "MatMul", "NBody",
            "Heat", "KMeans", "MonteCarlo", "Blur", "MriQ", "RayTracer", "ConjugateGradient", "Train", "Increment");
    private static final Set<String> EVERYDAY = Set.of("Flocking", "WindTunnel", "ValueAtRisk", "RetirementPlan", "PhotoDenoise",
            "StereoDepth", "RandomForest", "Recommender", "PageRank", "Closeness");

    private final List<String> phrases = new ArrayList<>();

    private GeometricMeans() {}

    static void print(List<Comparison> all) {
        List<Comparison> everyday = all.stream().filter(row -> EVERYDAY.contains(row.name())).toList();
        List<Comparison> others = all.stream().filter(row -> !EVERYDAY.contains(row.name()) && !CLASSIC.contains(row.name())).toList();
        GeometricMeans means = new GeometricMeans();
        means.add("%.2fx the JVM (all %d)", all, Comparison::jwarpOverJvm);
        means.add("%.2fx by hand (%d)", all, Comparison::jwarpOverHand);
        means.add("%.2fx by hand with pageable arrays (%d)", all, Comparison::jwarpOverPageable);
        means.add("%.2fx the JVM (%d everyday)", everyday, Comparison::jwarpOverJvm);
        means.add("%.2fx the JVM (%d other)", others, Comparison::jwarpOverJvm);
        means.add("the limit is %.2fx by hand (%d)", all, Comparison::limitOverHand);
        if (!means.phrases.isEmpty()) System.out.println("Geometric means: " + String.join("; ", means.phrases) + ".");
    }

    private void add(String format, List<Comparison> rows, ToDoubleFunction<Comparison> ratio) {
        var logarithms = rows.stream().mapToDouble(ratio).map(Math::log).filter(Double::isFinite).summaryStatistics();
        if (logarithms.getCount() > 0) phrases.add(format.formatted(Math.exp(logarithms.getAverage()), logarithms.getCount()));
    }
}
