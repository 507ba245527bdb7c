import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Lennard-Jones molecular dynamics in reduced units: linked cells, periodic box, velocity Verlet. */
final class LiquidArgon implements Workload {
    private static final double RHO = 0.8, RCUT = 2.5, DT = 0.004, TEMP = 1.2;

    private static final class Atom {
        double x, y, z;
        double vx, vy, vz;
        double fx, fy, fz;
        double pe;
    }

    private final int side, nsteps, ncell;
    private final double box;
    private final Atom[] atoms;
    private final int[] head, link;
    private final double[] energy;

    LiquidArgon(double scale) {
        side = Math.max(9, Workload.side(40, scale, 4));
        int n = side * side * side;
        nsteps = Math.max(1, (int) Math.round(scale * 7e6 / n));
        box = side / StrictMath.cbrt(RHO);
        ncell = (int) (box / RCUT);
        atoms = new Atom[n];
        head = new int[ncell * ncell * ncell];
        link = new int[n];
        energy = new double[nsteps];
        reset();
    }

    public void reset() {
        Random rand = new Random(1964);
        double a = box / side, v0 = Math.sqrt(TEMP);
        for (int i = 0; i < atoms.length; i++) {
            Atom p = new Atom();
            p.x = (i % side + 0.5) * a;
            p.y = (i / side % side + 0.5) * a;
            p.z = (i / (side * side) + 0.5) * a;
            p.vx = v0 * rand.nextGaussian();
            p.vy = v0 * rand.nextGaussian();
            p.vz = v0 * rand.nextGaussian();
            atoms[i] = p; // forces cancel on the perfect lattice
        }
    }

    public void run() {
        for (int step = 0; step < nsteps; step++) {
            Arrays.stream(atoms).parallel().forEach(p -> {
                halfKick(p);
                p.x = wrap(p.x + DT * p.vx);
                p.y = wrap(p.y + DT * p.vy);
                p.z = wrap(p.z + DT * p.vz);
            });
            buildCells();
            IntStream.range(0, atoms.length).parallel().forEach(this::computeForce);
            Arrays.stream(atoms).parallel().forEach(LiquidArgon::halfKick);
            energy[step] = Arrays.stream(atoms).parallel()
                    .mapToDouble(p -> p.pe + 0.5 * (p.vx * p.vx + p.vy * p.vy + p.vz * p.vz))
                    .sum() / atoms.length;
        }
    }

    private static void halfKick(Atom p) {
        p.vx += 0.5 * DT * p.fx;
        p.vy += 0.5 * DT * p.fy;
        p.vz += 0.5 * DT * p.fz;
    }

    private double wrap(double r) {
        return r - box * Math.floor(r / box);
    }

    private double minImage(double d) {
        if (d > 0.5 * box) return d - box;
        if (d < -0.5 * box) return d + box;
        return d;
    }

    private int cellOf(double r) {
        return (int) (r / box * ncell);
    }

    private int cellIndex(int cx, int cy, int cz) {
        return (Math.floorMod(cz, ncell) * ncell + Math.floorMod(cy, ncell)) * ncell + Math.floorMod(cx, ncell);
    }

    private void buildCells() {
        Arrays.fill(head, -1);
        for (int i = 0; i < atoms.length; i++) {
            int c = cellIndex(cellOf(atoms[i].x), cellOf(atoms[i].y), cellOf(atoms[i].z));
            link[i] = head[c];
            head[c] = i;
        }
    }

    // Each pair is visited twice so that threads write only to their own atom.
    private void computeForce(int i) {
        Atom p = atoms[i];
        p.fx = p.fy = p.fz = p.pe = 0;
        int cx = cellOf(p.x), cy = cellOf(p.y), cz = cellOf(p.z);
        for (int oz = -1; oz <= 1; oz++) {
            for (int oy = -1; oy <= 1; oy++) {
                for (int ox = -1; ox <= 1; ox++) {
                    for (int j = head[cellIndex(cx + ox, cy + oy, cz + oz)]; j >= 0; j = link[j]) {
                        if (j == i) continue;
                        Atom q = atoms[j];
                        double dx = minImage(p.x - q.x), dy = minImage(p.y - q.y), dz = minImage(p.z - q.z);
                        double r2 = dx * dx + dy * dy + dz * dz;
                        if (r2 >= RCUT * RCUT) continue;
                        double inv2 = 1 / r2, inv6 = inv2 * inv2 * inv2;
                        double f = 48 * inv2 * inv6 * (inv6 - 0.5);
                        p.fx += f * dx;
                        p.fy += f * dy;
                        p.fz += f * dz;
                        p.pe += 2 * inv6 * (inv6 - 1);
                    }
                }
            }
        }
    }

    public String result() {
        double[] out = Arrays.copyOf(energy, nsteps + 6 * atoms.length);
        int k = nsteps;
        for (Atom p : atoms) {
            for (double v : new double[] {p.x, p.y, p.z, p.vx, p.vy, p.vz}) out[k++] = v;
        }
        return Workload.close(out);
    }
}
