import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reconstructs a CT slice from parallel-beam projections by filtered back projection. */
final class CtScan implements Workload {
    record Disc(double x, double y, double radius, double density) {}

    private static final List<Disc> PHANTOM = List.of(
            new Disc(0, 0, 0.9, 2), new Disc(0, 0, 0.84, -1), new Disc(-0.3, 0.1, 0.22, -0.2),
            new Disc(0.32, 0.05, 0.17, -0.2), new Disc(0.05, -0.55, 0.04, 0.3));

    private final int size, views, detectors;
    private final double spacing;
    private final double[] cos, sin, ramp;
    private final double[][] sinogram, image;

    CtScan(double scale) {
        size = Workload.side(1400, scale, 3);
        views = size;
        detectors = size * 3 / 2 + 4; // Wider than the image's diagonal, so that every ray lands on the detector.
        spacing = 2.0 / size;
        cos = new double[views];
        sin = new double[views];
        sinogram = new double[views][detectors];
        for (int view = 0; view < views; view++) {
            cos[view] = Math.cos(Math.PI * view / views);
            sin[view] = Math.sin(Math.PI * view / views);
            for (int d = 0; d < detectors; d++) sinogram[view][d] = attenuation(view, (d - (detectors - 1) / 2.0) * spacing);
        }
        ramp = new double[detectors];
        ramp[0] = 1 / (4 * spacing);
        for (int k = 1; k < detectors; k += 2) ramp[k] = -1 / (Math.PI * Math.PI * k * k * spacing);
        image = new double[size][size];
    }

    private double attenuation(int view, double offset) {
        double total = 0;
        for (Disc disc : PHANTOM) {
            double miss = (offset - disc.x() * cos[view] - disc.y() * sin[view]) / disc.radius();
            double inside = Math.max(0, 1 - miss * miss); // Each disc fades out towards its rim.
            total += 4.0 / 3 * disc.density() * disc.radius() * inside * Math.sqrt(inside);
        }
        return total;
    }

    private double[] filter(double[] projection) {
        double[] filtered = new double[projection.length];
        for (int i = 0; i < filtered.length; i++) {
            double sum = 0;
            for (int j = 0; j < projection.length; j++) sum += projection[j] * ramp[Math.abs(i - j)];
            filtered[i] = sum;
        }
        return filtered;
    }

    private static double interpolate(double[] samples, double position) {
        int left = (int) Math.floor(position);
        double fraction = position - left;
        return (1 - fraction) * samples[left] + fraction * samples[left + 1];
    }

    public void run() {
        double[][] filtered = new double[views][];
        Arrays.parallelSetAll(filtered, view -> filter(sinogram[view]));

        double imageCentre = (size - 1) / 2.0, detectorCentre = (detectors - 1) / 2.0;
        IntStream.range(0, size).parallel().forEach(row -> {
            double y = row - imageCentre;
            for (int column = 0; column < size; column++) {
                double x = column - imageCentre;
                double sum = 0;
                for (int view = 0; view < views; view++) {
                    sum += interpolate(filtered[view], x * cos[view] + y * sin[view] + detectorCentre);
                }
                image[row][column] = sum * Math.PI / views;
            }
        });
    }

    public String result() {
        return Workload.close(Arrays.stream(image).flatMapToDouble(Arrays::stream).toArray());
    }
}
