import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Random;
import java.util.stream.IntStream;

/** An edge-preserving bilateral filter on a BufferedImage, with getRGB, setRGB and Color, parallel over rows. */
final class PhotoDenoise implements Workload {
    static final class BilateralFilter {
        private final int radius;
        private final float[][] spatialWeights;
        private final float[] colourWeights = new float[3 * 255 + 1];

        BilateralFilter(int radius, double spatialSigma, double colourSigma) {
            if (radius < 1) throw new IllegalArgumentException("The radius must be at least 1: " + radius);
            this.radius = radius;
            spatialWeights = new float[2 * radius + 1][2 * radius + 1];
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    spatialWeights[dy + radius][dx + radius] = gaussian(Math.hypot(dx, dy), spatialSigma);
                }
            }
            for (int difference = 0; difference < colourWeights.length; difference++) {
                colourWeights[difference] = gaussian(difference, colourSigma);
            }
        }

        private static float gaussian(double x, double sigma) {
            return (float) Math.exp(-x * x / (2 * sigma * sigma));
        }

        BufferedImage apply(BufferedImage source) {
            BufferedImage target = new BufferedImage(source.getWidth(), source.getHeight(), BufferedImage.TYPE_INT_RGB);
            IntStream.range(0, source.getHeight()).parallel().forEach(y -> {
                for (int x = 0; x < source.getWidth(); x++) target.setRGB(x, y, filterPixel(source, x, y).getRGB());
            });
            return target;
        }

        private Color filterPixel(BufferedImage image, int x, int y) {
            Color centre = new Color(image.getRGB(x, y));
            float red = 0, green = 0, blue = 0, totalWeight = 0;
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    Color sample = new Color(image.getRGB(clamp(x + dx, image.getWidth() - 1), clamp(y + dy, image.getHeight() - 1)));
                    int difference = Math.abs(sample.getRed() - centre.getRed())
                            + Math.abs(sample.getGreen() - centre.getGreen())
                            + Math.abs(sample.getBlue() - centre.getBlue());
                    float weight = spatialWeights[dy + radius][dx + radius] * colourWeights[difference];
                    red += weight * sample.getRed();
                    green += weight * sample.getGreen();
                    blue += weight * sample.getBlue();
                    totalWeight += weight;
                }
            }
            return new Color(Math.round(red / totalWeight), Math.round(green / totalWeight), Math.round(blue / totalWeight));
        }
    }

    private final BilateralFilter filter = new BilateralFilter(6, 3, 80);
    private final BufferedImage photo;
    private BufferedImage denoised;

    PhotoDenoise(double scale) {
        int width = Workload.side(3840, scale, 2), height = Workload.side(2160, scale, 2);
        photo = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Random random = new Random(24);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int tile = (x / 16 + y / 16) % 2 == 0 ? 40 : 210;
                Color colour = new Color(noisy(255 * x / width, random), noisy(255 * y / height, random), noisy(tile, random));
                photo.setRGB(x, y, colour.getRGB());
            }
        }
    }

    private static int noisy(int level, Random random) {
        return clamp(level + random.nextInt(41) - 20, 255);
    }

    private static int clamp(int value, int maximum) {
        return Math.max(0, Math.min(maximum, value));
    }

    public void run() {
        denoised = filter.apply(photo);
    }

    public String result() {
        return Workload.exact(denoised.getRGB(0, 0, denoised.getWidth(), denoised.getHeight(), null, 0, denoised.getWidth()));
    }
}
