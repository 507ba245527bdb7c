import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** Labels accelerometer recordings with their nearest template under dynamic time warping. */
final class GestureMatcher implements Workload {
    enum Gesture { WAVE, CIRCLE, SHAKE, SWIPE, FLIP, TAP }

    record Sample(double x, double y, double z) {
        double distanceTo(Sample other) {
            double dx = x - other.x, dy = y - other.y, dz = z - other.z;
            return Math.sqrt(dx * dx + dy * dy + dz * dz);
        }
    }

    record Recording(int id, Gesture label, List<Sample> samples) {}

    record Match(Recording template, double cost) {}

    private final List<Recording> templates;
    private final List<Recording> incoming;
    private final List<Match> matches = new ArrayList<>();

    GestureMatcher(double scale) {
        var random = new SplittableRandom(7);
        templates = synthesize(Workload.side(1500, scale, 2), random);
        incoming = synthesize(Workload.side(120, scale, 2), random);
    }

    private static List<Recording> synthesize(int count, SplittableRandom random) {
        var recordings = new ArrayList<Recording>();
        for (int id = 0; id < count; id++) {
            Gesture gesture = Gesture.values()[random.nextInt(Gesture.values().length)];
            int length = random.nextInt(90, 170);
            var samples = new ArrayList<Sample>(length);
            double phase = 0;
            for (int t = 0; t < length; t++) {
                phase += random.nextDouble(0.5, 1.5) * 2 * Math.PI * (1 + gesture.ordinal()) / length;
                samples.add(new Sample(
                        StrictMath.sin(phase) + random.nextDouble(-0.2, 0.2),
                        StrictMath.cos(phase / 2) + random.nextDouble(-0.2, 0.2),
                        9.81 + random.nextDouble(-0.2, 0.2)));
            }
            recordings.add(new Recording(id, gesture, samples));
        }
        return recordings;
    }

    static double dtw(List<Sample> a, List<Sample> b) {
        int n = a.size(), m = b.size();
        double[] previous = new double[m + 1];
        double[] current = new double[m + 1];
        Arrays.fill(previous, Double.POSITIVE_INFINITY);
        previous[0] = 0;
        for (int i = 1; i <= n; i++) {
            current[0] = Double.POSITIVE_INFINITY;
            for (int j = 1; j <= m; j++) {
                double cost = a.get(i - 1).distanceTo(b.get(j - 1));
                current[j] = cost + Math.min(previous[j - 1], Math.min(previous[j], current[j - 1]));
            }
            double[] swap = previous;
            previous = current;
            current = swap;
        }
        return previous[m] / (n + m);
    }

    private Match classify(Recording recording) {
        return templates.parallelStream()
                .map(template -> new Match(template, dtw(recording.samples(), template.samples())))
                .min(Comparator.comparingDouble(Match::cost).thenComparingInt(match -> match.template().id()))
                .orElseThrow();
    }

    @Override
    public void run() {
        matches.clear();
        for (Recording recording : incoming) {
            matches.add(classify(recording));
        }
    }

    @Override
    public String result() {
        return Workload.exact(matches.stream()
                .map(match -> new double[] {match.template().id(), match.template().label().ordinal(), match.cost()})
                .toArray(double[][]::new));
    }
}
