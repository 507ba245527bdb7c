import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Brute-force top-k retrieval by cosine similarity, used as ground truth for an approximate index. */
final class SemanticSearch implements Workload {
    private static final int DIMENSIONS = 384;
    private static final int TOPICS = 50;
    private static final int TOP_K = 10;

    record Document(int id, float[] embedding) {}

    record Hit(int documentId, float score) {}

    private static final Comparator<Hit> BY_SCORE =
            Comparator.comparingDouble(Hit::score).thenComparingInt(Hit::documentId);

    private final List<Document> corpus = new ArrayList<>();
    private final List<float[]> queries = new ArrayList<>();
    private List<List<Hit>> hits;

    SemanticSearch(double scale) {
        Random random = new Random(42);
        float[][] topics = new float[TOPICS][DIMENSIONS];
        for (float[] topic : topics) {
            for (int d = 0; d < DIMENSIONS; d++) {
                topic[d] = (float) random.nextGaussian();
            }
        }
        int documentCount = Workload.side(50_000, scale, 2);
        for (int id = 0; id < documentCount; id++) {
            corpus.add(new Document(id, embedNear(topics[random.nextInt(TOPICS)], random)));
        }
        int queryCount = Workload.side(1_600, scale, 2);
        for (int q = 0; q < queryCount; q++) {
            queries.add(embedNear(topics[random.nextInt(TOPICS)], random));
        }
    }

    private static float[] embedNear(float[] topic, Random random) {
        float[] vector = new float[topic.length];
        for (int d = 0; d < vector.length; d++) {
            vector[d] = topic[d] + (float) random.nextGaussian();
        }
        float norm = (float) Math.sqrt(dot(vector, vector));
        for (int d = 0; d < vector.length; d++) {
            vector[d] /= norm;
        }
        return vector;
    }

    private static float dot(float[] a, float[] b) {
        if (a.length != b.length) {
            throw new IllegalArgumentException("Dimension mismatch: " + a.length + " vs " + b.length);
        }
        float sum = 0f;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private List<Hit> search(float[] query) {
        PriorityQueue<Hit> best = new PriorityQueue<>(BY_SCORE);
        for (Document document : corpus) {
            float score = dot(query, document.embedding());
            if (best.size() < TOP_K) {
                best.add(new Hit(document.id(), score));
            } else if (score > best.peek().score()) {
                best.poll();
                best.add(new Hit(document.id(), score));
            }
        }
        List<Hit> ranked = new ArrayList<>(best);
        ranked.sort(BY_SCORE.reversed());
        return ranked;
    }

    @Override
    public void run() {
        hits = queries.parallelStream().map(this::search).toList();
    }

    @Override
    public String result() {
        return Workload.exact(hits.stream()
                .flatMap(List::stream)
                .map(hit -> new int[] {hit.documentId(), Float.floatToIntBits(hit.score())})
                .toArray(int[][]::new));
    }
}
