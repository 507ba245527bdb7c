import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Reynolds' boids with immutable records: each tick maps the old flock to a new one. */
final class Flocking implements Workload {
    record Vector2(double x, double y) {
        static final Vector2 ZERO = new Vector2(0, 0);

        Vector2 add(Vector2 other) { return new Vector2(x + other.x, y + other.y); }
        Vector2 subtract(Vector2 other) { return new Vector2(x - other.x, y - other.y); }
        Vector2 scale(double factor) { return new Vector2(x * factor, y * factor); }
        double length() { return Math.sqrt(x * x + y * y); }
        double distanceTo(Vector2 other) { return subtract(other).length(); }

        Vector2 limit(double maximum) {
            double length = length();
            return length > maximum ? scale(maximum / length) : this;
        }
    }

    record Boid(Vector2 position, Vector2 velocity) {}

    private static final int TICKS = 10;
    private static final double SIGHT = 50, PERSONAL_SPACE = 12, MAX_SPEED = 4, MAX_STEERING = 0.3;
    private static final double COHESION = 0.01, ALIGNMENT = 0.12, SEPARATION = 1.5;

    private final List<Boid> initialFlock = new ArrayList<>();
    private final double worldSize;
    private List<Boid> flock;

    Flocking(double scale) {
        int count = Workload.side(18_000, scale, 2);
        worldSize = 20 * Math.sqrt(count);
        Random random = new Random(21);
        for (int i = 0; i < count; i++) {
            Vector2 position = new Vector2(random.nextDouble() * worldSize, random.nextDouble() * worldSize);
            Vector2 velocity = new Vector2(random.nextDouble() - 0.5, random.nextDouble() - 0.5).scale(MAX_SPEED);
            initialFlock.add(new Boid(position, velocity));
        }
    }

    private Vector2 steering(Boid boid) {
        Vector2 positions = Vector2.ZERO, velocities = Vector2.ZERO, repulsion = Vector2.ZERO;
        int neighbours = 0;
        for (Boid other : flock) {
            if (other == boid) continue;
            double distance = boid.position().distanceTo(other.position());
            if (distance > SIGHT) continue;
            neighbours++;
            positions = positions.add(other.position());
            velocities = velocities.add(other.velocity());
            if (distance > 0 && distance < PERSONAL_SPACE) {
                repulsion = repulsion.add(boid.position().subtract(other.position()).scale(1 / (distance * distance)));
            }
        }
        if (neighbours == 0) return Vector2.ZERO;
        Vector2 cohesion = positions.scale(1.0 / neighbours).subtract(boid.position()).scale(COHESION);
        Vector2 alignment = velocities.scale(1.0 / neighbours).subtract(boid.velocity()).scale(ALIGNMENT);
        return cohesion.add(alignment).add(repulsion.scale(SEPARATION)).limit(MAX_STEERING);
    }

    private Boid advance(Boid boid) {
        Vector2 velocity = boid.velocity().add(steering(boid)).limit(MAX_SPEED);
        Vector2 moved = boid.position().add(velocity);
        return new Boid(new Vector2((moved.x() + worldSize) % worldSize, (moved.y() + worldSize) % worldSize), velocity);
    }

    public void reset() {
        flock = initialFlock;
    }

    public void run() {
        for (int tick = 0; tick < TICKS; tick++) {
            flock = flock.parallelStream().map(this::advance).collect(Collectors.toList());
        }
    }

    public String result() {
        return Workload.exact(flock.stream()
                .map(boid -> new double[] {boid.position().x(), boid.position().y(), boid.velocity().x(), boid.velocity().y()})
                .toArray());
    }
}
