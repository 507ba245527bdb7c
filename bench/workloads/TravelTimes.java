import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Floyd-Warshall over a road network, with next hops for route reconstruction. */
final class TravelTimes implements Workload {
    static final int INF = Integer.MAX_VALUE / 2;

    final int n;
    final int[][] roads;
    final int[][] dist;
    final int[][] next;
    int diameter;

    TravelTimes(double scale) {
        n = Workload.side(3800, scale, 3);
        roads = new int[n][n];
        dist = new int[n][n];
        next = new int[n][n];
        Random rnd = new Random(2024);
        for (int i = 0; i < n; i++) {
            Arrays.fill(roads[i], INF);
            roads[i][(i + 1) % n] = 30 + rnd.nextInt(600); // ring road keeps it connected
            for (int e = 0; e < 5; e++) {
                roads[i][rnd.nextInt(n)] = 30 + rnd.nextInt(1800);
            }
            roads[i][i] = 0;
        }
        reset();
    }

    @Override
    public void reset() {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                dist[i][j] = roads[i][j];
                next[i][j] = roads[i][j] == INF ? -1 : j;
            }
        }
    }

    @Override
    public void run() {
        for (int k = 0; k < n; k++) {
            final int via = k;
            IntStream.range(0, n).parallel().forEach(i -> {
                if (dist[i][via] == INF) return;
                for (int j = 0; j < n; j++) {
                    int candidate = dist[i][via] + dist[via][j];
                    if (candidate < dist[i][j]) {
                        dist[i][j] = candidate;
                        next[i][j] = next[i][via];
                    }
                }
            });
        }
        diameter = Arrays.stream(dist).parallel().flatMapToInt(Arrays::stream).max().orElse(0);
    }

    @Override
    public String result() {
        return Workload.exact(new Object[] {dist, next, diameter});
    }
}
