import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/**
 * Usage: java Mandelbulb WIDTH HEIGHT FRAMES FILE.png
 *
 * <p>Flies around a Mandelbulb, the fractal of p -> p^8 + c in three dimensions, marching four rays for each pixel.
 * Prints each frame's time in ms and checksum, and saves the last frame. It uses only arithmetic that Java fixes to
 * the bit, so every machine draws the same picture.
 */
public final class Mandelbulb {
    /** A sphere of this radius holds the whole fractal. */
    static final float BOUND = 1.2f;
    static final float CAMERA_DISTANCE = 2.9f, ZOOM = 2.3f;
    static final float SUN_X = 0.6f, SUN_Y = 0.64f, SUN_Z = 0.48f;

    public static void main(String[] args) throws IOException {
        int width = Integer.parseInt(args[0]), height = Integer.parseInt(args[1]), frames = Integer.parseInt(args[2]);
        int[] pixels = new int[width * height];
        for (int frame = 1; frame <= frames; frame++) {
            long start = System.nanoTime();
            render(pixels, width, height, 0.1 * (frame - frames) - 0.25);
            double millis = (System.nanoTime() - start) / 1e6;
            System.out.printf(Locale.ROOT, "%.1f %08x%n", millis, Arrays.hashCode(pixels));
        }
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, pixels, 0, width);
        ImageIO.write(image, "png", new File(args[3]));
    }

    static void render(int[] pixels, int width, int height, double turn) {
        float sin = (float) StrictMath.sin(turn), cos = (float) StrictMath.cos(turn);
        float down = 0.56f, level = sqrt(1 - down * down); // The camera's tilt.
        IntStream.range(0, pixels.length).parallel().forEach(i -> {
            int sum = 0;
            for (int ray = 0; ray < 4; ray++) {
                float u = (2 * (i % width) + 0.5f + ray % 2 - width) / height, v = (height - 0.5f - ray / 2 - 2 * (i / width)) / height;
                float toUnit = 1 / sqrt(u * u + v * v + ZOOM * ZOOM);
                float rise = v * level - ZOOM * down, ahead = v * down + ZOOM * level;
                sum += trace(CAMERA_DISTANCE * level * sin, CAMERA_DISTANCE * down, CAMERA_DISTANCE * level * cos,
                        (u * cos - ahead * sin) * toUnit, rise * toUnit, (-u * sin - ahead * cos) * toUnit, 0.6f / (ZOOM * height));
            }
            pixels[i] = (sum >> 22 & 0xff) << 16 | (sum >> 12 & 0xff) << 8 | sum >> 2 & 0xff;
        });
    }

    /** The colour seen from (x, y, z) along the unit vector (dx, dy, dz), by a ray that widens by `spread`. */
    static int trace(float x, float y, float z, float dx, float dy, float dz, float spread) {
        float nearest = -(x * dx + y * dy + z * dz), missSquared = CAMERA_DISTANCE * CAMERA_DISTANCE - nearest * nearest;
        if (missSquared < BOUND * BOUND) {
            float halfChord = sqrt(BOUND * BOUND - missSquared), t = nearest - halfChord;
            for (int step = 0; t < nearest + halfChord; step++) {
                float px = x + t * dx, py = y + t * dy, pz = z + t * dz, gap = orbit(px, py, pz, false);
                if (gap < t * spread || step == 200) return shade(px, py, pz, dx, dy, dz, t * spread);
                t += gap;
            }
        }
        float halo = 1 / (0.6f + missSquared);
        halo *= halo;
        return rgb(0.002f + 0.05f * halo * halo, 0.003f + 0.1f * halo * halo, 0.008f + 0.13f * halo);
    }

    /** Lights a point of the surface: a warm sun with soft shadows, a blue sky, and darkness in the folds. */
    static int shade(float x, float y, float z, float dx, float dy, float dz, float detail) {
        float here = orbit(x, y, z, false);
        float nx = orbit(x + detail, y, z, false) - here;
        float ny = orbit(x, y + detail, z, false) - here;
        float nz = orbit(x, y, z + detail, false) - here;
        float toUnit = 1 / sqrt(nx * nx + ny * ny + nz * nz + 1e-20f);
        nx *= toUnit;
        ny *= toUnit;
        nz *= toUnit;

        float open = 0;
        for (float reach = 0.01f; reach < 0.1f; reach *= 2) {
            open += 0.3f * clamp(orbit(x + reach * nx, y + reach * ny, z + reach * nz, false) / reach);
        }
        open *= open;
        float lit = sunlight(x + 2 * detail * nx, y + 2 * detail * ny, z + 2 * detail * nz);
        float facingSun = nx * SUN_X + ny * SUN_Y + nz * SUN_Z, facingEye = -(nx * dx + ny * dy + nz * dz);
        float sun = 2.4f * lit * clamp(facingSun), sky = open * (0.6f + 0.3f * ny);
        float gloss = clamp(2 * facingEye * facingSun + dx * SUN_X + dy * SUN_Y + dz * SUN_Z);
        for (int i = 0; i < 4; i++) gloss *= gloss;
        gloss *= 0.9f * lit;
        float edge = clamp(1 - facingEye), rim = 0.7f * open * edge * edge * edge;

        // From crimson in the valleys through gold to ivory at the tips.
        float height = clamp(2.7f * orbit(x, y, z, true) - 1.85f);
        float red = 0.4f + 0.5f * height, green = 0.015f + 0.6f * height * height, blue = 0.025f + 0.2f * height * height * height * height;
        return rgb(red * (sun + 0.45f * sky) + gloss + 0.1f * rim,
                green * (0.85f * sun + 0.6f * sky) + 0.85f * gloss + 0.45f * rim,
                blue * (0.65f * sun + 1.4f * sky) + 0.6f * gloss + rim);
    }

    /** How much of the sun a point sees: a ray that only just clears the fractal is in half shadow. */
    static float sunlight(float x, float y, float z) {
        float light = 1;
        for (float t = 0.005f; t < 1 && light > 0.01f; ) {
            float gap = orbit(x + t * SUN_X, y + t * SUN_Y, z + t * SUN_Z, false);
            light = Math.min(light, 14 * gap / t);
            t += Math.max(gap, 0.008f);
        }
        return clamp(light);
    }

    /**
     * Iterates from the point c. Returns about how far c is from the fractal or, for the colour, how near the
     * iteration came to the centre.
     */
    static float orbit(float cx, float cy, float cz, boolean forColour) {
        float x = cx, y = cy, z = cz, slope = 1, radius = sqrt(x * x + y * y + z * z), least = radius;
        for (int i = 0; i < 6 && radius < 4; i++) {
            float squared = radius * radius, ring = sqrt(x * x + z * z) + 1e-20f;
            slope = 8 * squared * squared * squared * radius * slope + 1;
            // Latitude and longitude as complex numbers: three squarings multiply both angles by eight.
            float up = y, out = ring, east = x / ring, north = z / ring;
            for (int j = 0; j < 3; j++) {
                float nextUp = up * up - out * out, nextEast = east * east - north * north;
                out *= 2 * up;
                north *= 2 * east;
                up = nextUp;
                east = nextEast;
            }
            x = out * east + cx;
            y = up + cy;
            z = out * north + cz;
            radius = sqrt(x * x + y * y + z * z);
            least = Math.min(least, radius);
        }
        if (forColour) return least;
        float root = sqrt(sqrt(sqrt(radius))), logRadius = 4 * (root - 1 / root);
        return 0.5f * radius * logRadius / slope;
    }

    /** Ten bits for each channel, so that four colours can be added up. */
    static int rgb(float red, float green, float blue) {
        return channel(red) << 20 | channel(green) << 10 | channel(blue);
    }

    /** Squeezes any brightness into a byte, as film does. */
    static int channel(float light) {
        return (int) (255 * sqrt(clamp(1.3f * light / (0.7f + light))));
    }

    static float clamp(float value) {
        return Math.max(0, Math.min(1, value));
    }

    static float sqrt(float value) {
        return (float) Math.sqrt(value);
    }
}
