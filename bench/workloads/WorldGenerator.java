import java.util.Random;
import java.util.stream.IntStream;

/** Builds a game map from domain-warped gradient noise and assigns a biome to each tile. */
final class WorldGenerator implements Workload {
    enum Biome {
        OCEAN(0x1c4f8c), BEACH(0xe3d39b), DESERT(0xd2b06a), GRASSLAND(0x7fae4c),
        FOREST(0x2f6b34), MOUNTAIN(0x7b736b), SNOW(0xf4f6f8);

        final int color;

        Biome(int color) {
            this.color = color;
        }

        static Biome of(float height, float moisture) {
            if (height < -0.05f) return OCEAN;
            if (height < -0.03f) return BEACH;
            if (height > 0.28f) return SNOW;
            if (height > 0.18f) return MOUNTAIN;
            if (moisture < -0.12f) return DESERT;
            return moisture < 0.08f ? GRASSLAND : FOREST;
        }
    }

    interface Noise {
        float sample(float x, float y);
    }

    static final class GradientNoise implements Noise {
        private final int[] perm = new int[512];

        GradientNoise(long seed) {
            Random random = new Random(seed);
            for (int i = 0; i < 256; i++) {
                int j = random.nextInt(i + 1);
                perm[i] = perm[j];
                perm[j] = i;
            }
            System.arraycopy(perm, 0, perm, 256, 256);
        }

        @Override
        public float sample(float x, float y) {
            int x0 = (int) Math.floor(x), y0 = (int) Math.floor(y);
            float fx = x - x0, fy = y - y0;
            float u = smooth(fx), v = smooth(fy);
            float top = lerp(corner(x0, y0, fx, fy), corner(x0 + 1, y0, fx - 1, fy), u);
            float bottom = lerp(corner(x0, y0 + 1, fx, fy - 1), corner(x0 + 1, y0 + 1, fx - 1, fy - 1), u);
            return lerp(top, bottom, v);
        }

        private float corner(int cellX, int cellY, float dx, float dy) {
            return switch (perm[perm[cellX & 255] + (cellY & 255)] & 3) {
                case 0 -> dx + dy;
                case 1 -> dy - dx;
                case 2 -> dx - dy;
                default -> -dx - dy;
            };
        }

        private static float smooth(float t) {
            return t * t * t * (t * (t * 6 - 15) + 10);
        }

        private static float lerp(float a, float b, float t) {
            return a + (b - a) * t;
        }
    }

    record Fractal(Noise source, int octaves, float frequency) implements Noise {
        @Override
        public float sample(float x, float y) {
            float total = 0, amplitude = 0.5f, f = frequency;
            for (int i = 0; i < octaves; i++) {
                total += amplitude * source.sample(x * f, y * f);
                amplitude *= 0.5f;
                f *= 1.97f;
            }
            return total;
        }
    }

    private static final float WARP_STRENGTH = 80f;

    private final Noise elevation = new Fractal(new GradientNoise(1), 8, 1 / 400f);
    private final Noise moisture = new Fractal(new GradientNoise(2), 5, 1 / 600f);
    private final Noise warpX = new Fractal(new GradientNoise(3), 4, 1 / 250f);
    private final Noise warpY = new Fractal(new GradientNoise(4), 4, 1 / 250f);

    private final int size;
    private final float[][] heightMap;
    private final Biome[][] biomes;
    private final int[] minimap;

    WorldGenerator(double scale) {
        size = Workload.side(9216, scale, 2);
        heightMap = new float[size][size];
        biomes = new Biome[size][size];
        minimap = new int[size * size];
    }

    @Override
    public void run() {
        IntStream.range(0, size).parallel().forEach(y -> {
            for (int x = 0; x < size; x++) {
                float wx = x + WARP_STRENGTH * warpX.sample(x, y);
                float wy = y + WARP_STRENGTH * warpY.sample(x, y);
                heightMap[y][x] = elevation.sample(wx, wy);
                biomes[y][x] = Biome.of(heightMap[y][x], moisture.sample(wx, wy));
            }
        });
        IntStream.range(0, minimap.length).parallel().forEach(i -> minimap[i] = shade(i % size, i / size));
    }

    private int shade(int x, int y) {
        Biome biome = biomes[y][x];
        if (biome == Biome.OCEAN) return biome.color;
        float slope = heightMap[y][x] - heightMap[Math.max(y - 1, 0)][Math.max(x - 1, 0)];
        float light = Math.max(0.4f, Math.min(1f, 0.8f + 30 * slope));
        int r = (int) ((biome.color >> 16 & 0xff) * light);
        int g = (int) ((biome.color >> 8 & 0xff) * light);
        int b = (int) ((biome.color & 0xff) * light);
        return r << 16 | g << 8 | b;
    }

    @Override
    public String result() {
        return Workload.exact(new Object[] {heightMap, minimap});
    }
}
