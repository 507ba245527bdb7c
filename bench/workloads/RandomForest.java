import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Classifies samples by the votes of many decision trees: a sealed interface, recursion, and a rare warning. */
final class RandomForest implements Workload {
    enum Cover { SPRUCE, PINE, WILLOW, ASPEN, FIR }

    sealed interface Node {
        Cover classify(float[] features);
    }

    record Leaf(Cover cover) implements Node {
        public Cover classify(float[] features) { return cover; }
    }

    record Split(int feature, float threshold, Node below, Node above) implements Node {
        public Cover classify(float[] features) {
            return features[feature] <= threshold ? below.classify(features) : above.classify(features);
        }
    }

    record Sample(int id, float[] features) {}

    record Prediction(int sampleId, Cover cover, double confidence) {}

    private static final int TREES = 200, MAX_DEPTH = 12, FEATURES = 24;
    private static final int SAMPLES_PER_GAP = 75_000;

    private final List<Node> trees = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private List<Prediction> predictions;

    RandomForest(double scale) {
        Random random = new Random(26);
        for (int i = 0; i < TREES; i++) trees.add(growTree(random, 0));
        int count = Workload.side(200_000, scale, 1);
        for (int id = 1; id <= count; id++) {
            float[] features = new float[FEATURES];
            for (int i = 0; i < FEATURES; i++) features[i] = random.nextFloat();
            if (id % SAMPLES_PER_GAP == 0) features[random.nextInt(FEATURES)] = Float.NaN;
            samples.add(new Sample(id, features));
        }
    }

    /** Stands in for loading a trained model. */
    private static Node growTree(Random random, int depth) {
        if (depth == MAX_DEPTH || depth > 4 && random.nextInt(6) == 0) {
            return new Leaf(Cover.values()[random.nextInt(Cover.values().length)]);
        }
        return new Split(random.nextInt(FEATURES), random.nextFloat(0.2f, 0.8f), growTree(random, depth + 1), growTree(random, depth + 1));
    }

    private static boolean isComplete(Sample sample) {
        for (float value : sample.features()) {
            if (Float.isNaN(value)) {
                System.err.println("Warning: skipping sample " + sample.id() + ", which has a missing value");
                return false;
            }
        }
        return true;
    }

    private Prediction predict(Sample sample) {
        int[] votes = new int[Cover.values().length];
        for (Node tree : trees) votes[tree.classify(sample.features()).ordinal()]++;
        Cover winner = Cover.SPRUCE;
        for (Cover cover : Cover.values()) {
            if (votes[cover.ordinal()] > votes[winner.ordinal()]) winner = cover;
        }
        return new Prediction(sample.id(), winner, (double) votes[winner.ordinal()] / trees.size());
    }

    public void run() {
        predictions = samples.parallelStream().filter(RandomForest::isComplete).map(this::predict).toList();
    }

    public String result() {
        return Workload.exact(predictions.stream()
                .map(prediction -> new double[] {prediction.sampleId(), prediction.cover().ordinal(), prediction.confidence()})
                .toArray());
    }
}
