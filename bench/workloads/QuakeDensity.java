import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Maps earthquake activity: a weighted kernel density over great-circle distances, normalised to a mean of one. */
final class QuakeDensity implements Workload {
    record Location(double latitude, double longitude) {
        private static final double EARTH_RADIUS_KM = 6371;

        double kilometresTo(Location other) {
            double north = Math.sin(Math.toRadians(other.latitude - latitude) / 2);
            double east = Math.sin(Math.toRadians(other.longitude - longitude) / 2);
            double haversine = north * north
                    + Math.cos(Math.toRadians(latitude)) * Math.cos(Math.toRadians(other.latitude)) * east * east;
            return 2 * EARTH_RADIUS_KM * Math.atan2(Math.sqrt(haversine), Math.sqrt(1 - haversine));
        }
    }

    record Quake(Location epicentre, double magnitude) {
        double bandwidthKm() { return 30 * magnitude; }
    }

    private static final double SOUTH = 30, WEST = 130, SPAN_DEGREES = 15;

    private final List<Quake> catalogue = new ArrayList<>();
    private final int side;
    private final double[] density;

    QuakeDensity(double scale) {
        side = Workload.side(256, scale, 3);
        density = new double[side * side];
        Random random = new Random(34);
        int count = Workload.side(2000, scale, 3);
        for (int i = 0; i < count; i++) {
            double alongFault = random.nextDouble() * SPAN_DEGREES;
            Location epicentre = new Location(SOUTH + alongFault + random.nextGaussian(), WEST + alongFault + random.nextGaussian());
            catalogue.add(new Quake(epicentre, 3 + Math.abs(random.nextGaussian())));
        }
    }

    private Location centreOf(int cell) {
        double step = SPAN_DEGREES / side;
        return new Location(SOUTH + (cell / side + 0.5) * step, WEST + (cell % side + 0.5) * step);
    }

    private static double gaussian(double distance, double bandwidth) {
        return Math.exp(-0.5 * Math.pow(distance / bandwidth, 2)) / (2 * Math.PI * bandwidth * bandwidth);
    }

    private double densityAt(Location place) {
        return catalogue.stream()
                .mapToDouble(quake -> quake.magnitude() * gaussian(place.kilometresTo(quake.epicentre()), quake.bandwidthKm()))
                .sum();
    }

    public void run() {
        Arrays.parallelSetAll(density, cell -> densityAt(centreOf(cell)));
        double mean = Arrays.stream(density).parallel().average().orElseThrow();
        Arrays.parallelSetAll(density, cell -> density[cell] / mean);
    }

    public String result() {
        return Workload.close(density);
    }
}
