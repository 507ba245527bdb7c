import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.Collectors;

/** Recognises activities from wearable sensor features with k nearest neighbours. */
final class KnnClassifier implements Workload {
    enum Activity { WALKING, RUNNING, CYCLING, SITTING, STANDING, LYING }

    record Sample(double[] features, Activity label) {
        double distanceTo(Sample other) {
            double sum = 0;
            for (int i = 0; i < features.length; i++) {
                sum += Math.pow(features[i] - other.features[i], 2);
            }
            return Math.sqrt(sum);
        }
    }

    record Neighbour(Activity label, double distance) {}

    private static final int K = 7;
    private static final int FEATURES = 32;

    private final List<Sample> training;
    private final List<Sample> test;
    private List<Activity> predictions;

    KnnClassifier(double scale) {
        Random random = new Random(7);
        Map<Activity, double[]> centres = new EnumMap<>(Activity.class);
        for (Activity activity : Activity.values()) {
            centres.put(activity, random.doubles(FEATURES, -1, 1).toArray());
        }
        training = generate(Workload.side(40_000, scale, 2), centres, random);
        test = generate(Workload.side(20_000, scale, 2), centres, random);
    }

    private static List<Sample> generate(int count, Map<Activity, double[]> centres, Random random) {
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Activity label = Activity.values()[random.nextInt(centres.size())];
            double[] features = centres.get(label).clone();
            for (int f = 0; f < FEATURES; f++) {
                features[f] += 1.5 * random.nextGaussian();
            }
            samples.add(new Sample(features, label));
        }
        return samples;
    }

    private Activity classify(Sample query) {
        PriorityQueue<Neighbour> nearest =
                new PriorityQueue<>(Comparator.comparingDouble(Neighbour::distance).reversed());
        for (Sample candidate : training) {
            double distance = query.distanceTo(candidate);
            if (nearest.size() < K) {
                nearest.add(new Neighbour(candidate.label(), distance));
            } else if (distance < nearest.peek().distance()) {
                nearest.poll();
                nearest.add(new Neighbour(candidate.label(), distance));
            }
        }
        Map<Activity, Long> votes = nearest.stream()
                .collect(Collectors.groupingBy(Neighbour::label, () -> new EnumMap<>(Activity.class), Collectors.counting()));
        return votes.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
    }

    @Override
    public void run() {
        predictions = test.parallelStream().map(this::classify).collect(Collectors.toList());
    }

    @Override
    public String result() {
        return Workload.exact(predictions.stream().mapToInt(Activity::ordinal).toArray());
    }
}
