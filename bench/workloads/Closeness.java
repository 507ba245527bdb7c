import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;

/** Closeness centrality in a social network: the textbook breadth-first search, from every member, over boxed lists. */
final class Closeness implements Workload {
    static final class Graph {
        private final List<List<Integer>> adjacency = new ArrayList<>();

        Graph(int vertices) {
            for (int i = 0; i < vertices; i++) adjacency.add(new ArrayList<>());
        }

        int size() { return adjacency.size(); }

        List<Integer> neighbours(int vertex) {
            if (vertex < 0 || vertex >= size()) throw new IllegalArgumentException("No such vertex: " + vertex);
            return adjacency.get(vertex);
        }

        void addEdge(int a, int b) {
            if (a == b || neighbours(a).contains(b)) return;
            neighbours(a).add(b);
            neighbours(b).add(a);
        }
    }

    private static final int UNREACHED = -1, FRIENDS_MADE = 4;
    private static final double CHANCE_OF_DISTANT_FRIEND = 0.1;

    private final Graph network;
    private double[] centrality;

    /** A small world, after Watts and Strogatz. */
    Closeness(double scale) {
        int members = Workload.side(13_000, scale, 2);
        network = new Graph(members);
        Random random = new Random(30);
        for (int member = 0; member < members; member++) {
            for (int offset = 1; offset <= FRIENDS_MADE; offset++) {
                boolean distant = random.nextDouble() < CHANCE_OF_DISTANT_FRIEND;
                network.addEdge(member, distant ? random.nextInt(members) : (member + offset) % members);
            }
        }
    }

    private int[] distancesFrom(int source) {
        int[] distances = new int[network.size()];
        Arrays.fill(distances, UNREACHED);
        distances[source] = 0;
        Queue<Integer> queue = new ArrayDeque<>();
        queue.add(source);
        while (!queue.isEmpty()) {
            int vertex = queue.poll();
            for (int neighbour : network.neighbours(vertex)) {
                if (distances[neighbour] == UNREACHED) {
                    distances[neighbour] = distances[vertex] + 1;
                    queue.add(neighbour);
                }
            }
        }
        return distances;
    }

    /** The harmonic form, which also suits a network that is not connected. */
    private double closeness(int member) {
        double sum = 0;
        for (int distance : distancesFrom(member)) {
            if (distance > 0) sum += 1.0 / distance;
        }
        return sum / (network.size() - 1);
    }

    public void run() {
        centrality = IntStream.range(0, network.size()).parallel().mapToDouble(this::closeness).toArray();
    }

    public String result() {
        return Workload.exact(centrality);
    }
}
