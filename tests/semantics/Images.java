import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** BufferedImage.getRGB and setRGB. */
public final class Images {
    static final int WIDTH = 67, HEIGHT = 45;

    static BufferedImage noise(int type) {
        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, type);
        image.setRGB(0, 0, WIDTH, HEIGHT, new SplittableRandom(type).ints(WIDTH * HEIGHT).toArray(), 0, WIDTH);
        return image;
    }

    /** What is stored, with the bits that getRGB would hide. */
    static Object stored(BufferedImage image) {
        return image.getRaster().getDataElements(0, 0, WIDTH, HEIGHT, null);
    }

    static void mirror(BufferedImage from, BufferedImage to) {
        Cases.range(to.getHeight()).forEach(y -> {
            for (int x = 0; x < to.getWidth(); x++) to.setRGB(x, y, from.getRGB(to.getWidth() - 1 - x, y) ^ x * 0x01030507);
        });
    }

    static Object[] mirrorEach(int... types) {
        List<Object> results = new ArrayList<>();
        for (int type : types) {
            BufferedImage to = noise(type);
            mirror(noise(type), to);
            results.add(stored(to));
        }
        return results.toArray();
    }

    @Check.Offloads public static Object intPackedTypes() {
        return mirrorEach(BufferedImage.TYPE_INT_RGB, BufferedImage.TYPE_INT_ARGB, BufferedImage.TYPE_INT_BGR);
    }

    @Check.Offloads public static Object premultipliedAlpha() {
        return mirrorEach(BufferedImage.TYPE_INT_ARGB_PRE);
    }

    @Check.Offloads public static Object subImagesShareTheirPixels() {
        BufferedImage image = noise(BufferedImage.TYPE_INT_ARGB);
        mirror(image.getSubimage(1, 2, 30, 20), image.getSubimage(35, 23, 30, 20));
        int[] pixels = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
        Cases.range(pixels.length).forEach(i -> {
            pixels[i] += i;
            image.setRGB(i % WIDTH, i / WIDTH, ~image.getRGB(i % WIDTH, i / WIDTH));
        });
        return pixels;
    }

    public static Object otherTypesAndBadCoordinates() {
        BufferedImage image = noise(BufferedImage.TYPE_INT_RGB), part = image.getSubimage(5, 5, 10, 10);
        BufferedImage inverting = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB) {
            @Override public int getRGB(int x, int y) { return ~super.getRGB(x, y); }
        };
        return new Object[] {
            Cases.thrownBy(() -> Cases.range(WIDTH + 1).map(x -> image.getRGB(x, 0)).sum()),
            Cases.thrownBy(() -> Cases.range(10).forEach(y -> part.setRGB(0, y - 1, 0))),
            Cases.range(WIDTH).map(x -> inverting.getRGB(x, 0)).sum(),
            mirrorEach(BufferedImage.TYPE_3BYTE_BGR, BufferedImage.TYPE_BYTE_GRAY, BufferedImage.TYPE_USHORT_565_RGB),
        };
    }
}
