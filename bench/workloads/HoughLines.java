import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the strongest straight lines in the edge map of a scanned drawing. */
final class HoughLines implements Workload {
    private static final int CHUNKS = 16;
    private static final int MAX_LINES = 40;

    record Line(int theta, int rho, int votes) {}

    private final int width, height, angles, maxRho;
    private final byte[] edges;
    private final double[] cosTable, sinTable;
    private int[] accumulator;
    private List<Line> lines;

    HoughLines(double scale) {
        width = Workload.side(5600, scale, 3);
        height = Workload.side(4000, scale, 3);
        angles = Workload.side(900, scale, 3);
        maxRho = (int) Math.ceil(Math.hypot(width, height));
        cosTable = new double[angles];
        sinTable = new double[angles];
        for (int t = 0; t < angles; t++) {
            cosTable[t] = StrictMath.cos(Math.PI * t / angles);
            sinTable[t] = StrictMath.sin(Math.PI * t / angles);
        }

        Random random = new Random(1962);
        edges = new byte[width * height];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = (byte) random.nextInt(160);
        }
        for (int n = 0; n < MAX_LINES; n++) {
            int x0 = random.nextInt(width), y0 = random.nextInt(height);
            int x1 = random.nextInt(width), y1 = random.nextInt(height);
            for (int s = 0; s < maxRho; s++) {
                edges[(y0 + (y1 - y0) * s / maxRho) * width + x0 + (x1 - x0) * s / maxRho] = (byte) 255;
            }
        }
    }

    @Override
    public void run() {
        // One accumulator per band of rows, so no locking is needed.
        accumulator = IntStream.range(0, CHUNKS).parallel()
                .mapToObj(chunk -> vote(chunk * height / CHUNKS, (chunk + 1) * height / CHUNKS))
                .reduce(HoughLines::merge)
                .orElseThrow();

        int rhos = 2 * maxRho + 1;
        int threshold = height / 4;
        lines = IntStream.range(0, accumulator.length).parallel()
                .filter(i -> accumulator[i] > threshold && isPeak(i / rhos, i % rhos, rhos))
                .mapToObj(i -> new Line(i / rhos, i % rhos - maxRho, accumulator[i]))
                .sorted(Comparator.comparingInt(Line::votes).reversed())
                .limit(MAX_LINES)
                .collect(Collectors.toList());
    }

    private int[] vote(int fromRow, int toRow) {
        int rhos = 2 * maxRho + 1;
        int[] votes = new int[angles * rhos];
        for (int y = fromRow; y < toRow; y++) {
            for (int x = 0; x < width; x++) {
                if ((edges[y * width + x] & 0xff) < 128) continue;
                for (int t = 0; t < angles; t++) {
                    int rho = (int) Math.round(x * cosTable[t] + y * sinTable[t]);
                    votes[t * rhos + rho + maxRho]++;
                }
            }
        }
        return votes;
    }

    private static int[] merge(int[] a, int[] b) {
        for (int i = 0; i < a.length; i++) a[i] += b[i];
        return a;
    }

    private boolean isPeak(int theta, int rho, int rhos) {
        int centre = accumulator[theta * rhos + rho];
        for (int t = Math.max(0, theta - 2); t <= Math.min(angles - 1, theta + 2); t++) {
            for (int r = Math.max(0, rho - 2); r <= Math.min(rhos - 1, rho + 2); r++) {
                if (accumulator[t * rhos + r] > centre) return false;
            }
        }
        return true;
    }

    @Override
    public String result() {
        int[][] found = lines.stream().map(l -> new int[] {l.theta(), l.rho(), l.votes()}).toArray(int[][]::new);
        return Workload.exact(new Object[] {accumulator, found});
    }
}
