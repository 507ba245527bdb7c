import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The line that sums up the table. */
final class GeometricMeans {
    private static final Set<String> CLASSIC = Set.of("SortInts", "SortDoubles", "BlackScholes", "Mandelbrot", "MatMul", "NBody",
            "Heat", "KMeans", "MonteCarlo", "Blur", "MriQ", "RayTracer", "ConjugateGradient", "Train", "Increment");
    private static final Set<String> EVERYDAY = Set.of("Flocking", "WindTunnel", "ValueAtRisk", "RetirementPlan", "PhotoDenoise",
            "StereoDepth", "RandomForest", "Recommender", "PageRank", "Closeness");
    private static final Set<String> UNTUNED = Set.of("ProteinSearch", "CtScan", "IsingMagnet", "QuakeDensity", "DigitClassifier");

    private final List<String> phrases = new ArrayList<>();

    private GeometricMeans() {}

    static void print(List<Comparison> all) {
        List<Comparison> others = all.stream()
                .filter(row -> Stream.of(CLASSIC, EVERYDAY, UNTUNED).noneMatch(group -> group.contains(row.name()))).toList();
        GeometricMeans means = new GeometricMeans();
        means.add("%.2fx the JVM (all %d)", all, Comparison::jwarpOverJvm);
        means.add("%.2fx the JVM (%d everyday)", among(all, EVERYDAY), Comparison::jwarpOverJvm);
        means.add("%.2fx the JVM (%d untuned)", among(all, UNTUNED), Comparison::jwarpOverJvm);
        means.add("%.2fx the JVM (%d other)", others, Comparison::jwarpOverJvm);
        means.add("%.2fx by hand with pageable arrays (%d)", all, Comparison::jwarpOverPageable);
        means.add("%.2fx by hand the faster way (%d)", all, Comparison::jwarpOverHand);
        means.add("the limit is %.2fx the faster way (%d)", all, Comparison::limitOverHand);
        if (!means.phrases.isEmpty()) System.out.println("Geometric means: " + String.join("; ", means.phrases) + ".");
    }

    private static List<Comparison> among(List<Comparison> rows, Set<String> names) {
        return rows.stream().filter(row -> names.contains(row.name())).toList();
    }

    private void add(String format, List<Comparison> rows, ToDoubleFunction<Comparison> ratio) {
        var logarithms = rows.stream().mapToDouble(ratio).map(Math::log).filter(Double::isFinite).summaryStatistics();
        if (logarithms.getCount() > 0) phrases.add(format.formatted(Math.exp(logarithms.getAverage()), logarithms.getCount()));
    }
}
