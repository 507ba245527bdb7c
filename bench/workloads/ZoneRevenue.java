import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Totals taxi fares by the city zone whose polygon contains the pickup. */
final class ZoneRevenue implements Workload {
    private static final String UNZONED = "unzoned";
    private static final int ZONES_PER_SIDE = 16;
    private static final double WEST = -74.2, SOUTH = 40.5, SPACING = 0.025;

    record GeoPoint(double lon, double lat) {}

    record Trip(GeoPoint pickup, long fareCents) {}

    static final class Zone {
        private final String name;
        private final List<GeoPoint> boundary;
        private final double minLon, maxLon, minLat, maxLat;

        Zone(String name, List<GeoPoint> boundary) {
            this.name = name;
            this.boundary = List.copyOf(boundary);
            var lons = boundary.stream().mapToDouble(GeoPoint::lon).summaryStatistics();
            var lats = boundary.stream().mapToDouble(GeoPoint::lat).summaryStatistics();
            minLon = lons.getMin();
            maxLon = lons.getMax();
            minLat = lats.getMin();
            maxLat = lats.getMax();
        }

        String getName() {
            return name;
        }

        boolean contains(GeoPoint p) {
            if (p.lon() < minLon || p.lon() > maxLon || p.lat() < minLat || p.lat() > maxLat) {
                return false;
            }
            int crossings = 0;
            GeoPoint from = boundary.get(boundary.size() - 1);
            for (GeoPoint to : boundary) {
                if ((from.lat() > p.lat()) != (to.lat() > p.lat())) {
                    double t = (p.lat() - from.lat()) / (to.lat() - from.lat());
                    if (p.lon() < from.lon() + t * (to.lon() - from.lon())) {
                        crossings++;
                    }
                }
                from = to;
            }
            return crossings % 2 == 1;
        }
    }

    private final List<Zone> zones = new ArrayList<>();
    private final List<Trip> trips = new ArrayList<>();
    private Map<String, LongSummaryStatistics> faresByZone;

    ZoneRevenue(double scale) {
        Random random = new Random(311);
        for (int row = 0; row < ZONES_PER_SIDE; row++) {
            for (int col = 0; col < ZONES_PER_SIDE; col++) {
                GeoPoint centre = new GeoPoint(WEST + (col + 0.5) * SPACING, SOUTH + (row + 0.5) * SPACING);
                zones.add(new Zone("zone-" + row + "-" + col, outline(centre, random)));
            }
        }
        double extent = ZONES_PER_SIDE * SPACING;
        for (long i = 0; i < Math.round(2_800_000 * scale); i++) {
            GeoPoint pickup = new GeoPoint(WEST + extent * random.nextDouble(), SOUTH + extent * random.nextDouble());
            trips.add(new Trip(pickup, 350 + random.nextInt(6000)));
        }
    }

    private static List<GeoPoint> outline(GeoPoint centre, Random random) {
        int vertices = 400 + random.nextInt(1200);
        int lobes = 3 + random.nextInt(5);
        List<GeoPoint> points = new ArrayList<>();
        for (int v = 0; v < vertices; v++) {
            double angle = 2 * Math.PI * v / vertices;
            double radius = SPACING * (0.55 + 0.1 * StrictMath.sin(lobes * angle) + 0.02 * random.nextDouble());
            points.add(new GeoPoint(
                    centre.lon() + radius * StrictMath.cos(angle), centre.lat() + radius * StrictMath.sin(angle)));
        }
        return points;
    }

    private String zoneOf(Trip trip) {
        return zones.stream()
                .filter(zone -> zone.contains(trip.pickup()))
                .findFirst()
                .map(Zone::getName)
                .orElse(UNZONED);
    }

    @Override
    public void run() {
        faresByZone = trips.parallelStream()
                .collect(Collectors.groupingBy(this::zoneOf, Collectors.summarizingLong(Trip::fareCents)));
    }

    @Override
    public String result() {
        List<Object> rows = new ArrayList<>();
        new TreeMap<>(faresByZone).forEach((name, fares) ->
                rows.add(List.of(name, fares.getCount(), fares.getSum(), fares.getMin(), fares.getMax())));
        return Workload.exact(rows.toArray());
    }
}
