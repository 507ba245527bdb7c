import java.util.stream.IntStream;

/** Lattice-Boltzmann flow past a cylinder: an enum of directions, a three-level array, parallel over rows. */
final class WindTunnel implements Workload {
    enum Direction {
        REST(0, 0, 4.0 / 9),
        EAST(1, 0, 1.0 / 9), NORTH(0, 1, 1.0 / 9), WEST(-1, 0, 1.0 / 9), SOUTH(0, -1, 1.0 / 9),
        NORTH_EAST(1, 1, 1.0 / 36), NORTH_WEST(-1, 1, 1.0 / 36), SOUTH_WEST(-1, -1, 1.0 / 36), SOUTH_EAST(1, -1, 1.0 / 36);

        final int dx, dy;
        final double weight;

        Direction(int dx, int dy, double weight) {
            this.dx = dx;
            this.dy = dy;
            this.weight = weight;
        }

        Direction opposite() {
            return switch (this) {
                case REST -> REST;
                case EAST -> WEST;
                case NORTH -> SOUTH;
                case WEST -> EAST;
                case SOUTH -> NORTH;
                case NORTH_EAST -> SOUTH_WEST;
                case NORTH_WEST -> SOUTH_EAST;
                case SOUTH_WEST -> NORTH_EAST;
                case SOUTH_EAST -> NORTH_WEST;
            };
        }

        double equilibrium(double density, double ux, double uy) {
            double along = dx * ux + dy * uy;
            return weight * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy));
        }
    }

    private static final Direction[] DIRECTIONS = Direction.values();
    private static final int STEPS = 150;
    private static final double WIND_SPEED = 0.08, VISCOSITY = 0.02, RELAXATION = 1 / (3 * VISCOSITY + 0.5);

    private final int width, height;
    private final boolean[][] solid;
    private double[][][] cells, nextCells;

    WindTunnel(double scale) {
        height = Workload.side(640, scale, 2);
        width = 2 * height;
        solid = new boolean[height][width];
        cells = new double[height][width][DIRECTIONS.length];
        nextCells = new double[height][width][DIRECTIONS.length];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) solid[y][x] = Math.hypot(x - width / 4.0, y - height / 2.1) < height / 8.0;
        }
    }

    private void streamAndCollide(int x, int y) {
        double[] cell = nextCells[y][x];
        double density = 0, momentumX = 0, momentumY = 0;
        for (Direction direction : DIRECTIONS) {
            int fromX = Math.floorMod(x - direction.dx, width), fromY = Math.floorMod(y - direction.dy, height);
            // What would come out of a wall is what this cell sent into it.
            double arriving = solid[fromY][fromX]
                    ? cells[y][x][direction.opposite().ordinal()]
                    : cells[fromY][fromX][direction.ordinal()];
            cell[direction.ordinal()] = arriving;
            density += arriving;
            momentumX += arriving * direction.dx;
            momentumY += arriving * direction.dy;
        }
        if (!(density > 0)) throw new IllegalStateException("The flow became unstable at " + x + ", " + y);
        boolean inlet = x == 0;
        double ux = inlet ? WIND_SPEED : momentumX / density, uy = inlet ? 0 : momentumY / density;
        for (Direction direction : DIRECTIONS) {
            int i = direction.ordinal();
            cell[i] += RELAXATION * (direction.equilibrium(density, ux, uy) - cell[i]);
        }
    }

    public void reset() {
        for (double[][] row : cells) {
            for (double[] cell : row) {
                for (Direction direction : DIRECTIONS) cell[direction.ordinal()] = direction.equilibrium(1, WIND_SPEED, 0);
            }
        }
    }

    public void run() {
        for (int step = 0; step < STEPS; step++) {
            IntStream.range(0, height).parallel().forEach(y -> {
                for (int x = 0; x < width; x++) {
                    if (!solid[y][x]) streamAndCollide(x, y);
                }
            });
            double[][][] previous = cells;
            cells = nextCells;
            nextCells = previous;
        }
    }

    public String result() {
        return Workload.exact(cells);
    }
}
