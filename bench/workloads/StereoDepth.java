import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Block matching between two cameras' pictures: a small image class over bytes, and one parallel stream in another. */
final class StereoDepth implements Workload {
    static final class GreyImage {
        final int width, height;
        private final byte[] pixels;

        GreyImage(int width, int height) {
            this.width = width;
            this.height = height;
            pixels = new byte[width * height];
        }

        boolean contains(int x, int y) {
            return x >= 0 && x < width && y >= 0 && y < height;
        }

        /** Black outside the picture. */
        int get(int x, int y) {
            return contains(x, y) ? pixels[y * width + x] & 0xff : 0;
        }

        void set(int x, int y, int level) {
            if (!contains(x, y)) throw new IndexOutOfBoundsException(String.format("(%d, %d) is outside the image", x, y));
            pixels[y * width + x] = (byte) level;
        }
    }

    private static final int DISPARITIES = 64, BLOCK_RADIUS = 3, UNKNOWN = 255;
    private static final double UNIQUENESS = 1.15;

    private final GreyImage left, right, disparityMap;
    private final LongAdder ambiguousPixels = new LongAdder();

    StereoDepth(double scale) {
        int width = Workload.side(1920, scale, 2), height = Workload.side(1080, scale, 2);
        left = new GreyImage(width, height);
        right = new GreyImage(width, height);
        disparityMap = new GreyImage(width, height);
        SplittableRandom random = new SplittableRandom(25);
        random.nextBytes(right.pixels);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int shift = 2 + 5 * ((x / 90 + y / 70) % 12);
                left.set(x, y, Math.min(255, right.get(x - shift, y) + random.nextInt(12)));
            }
        }
    }

    private int blockDifference(int x, int y, int disparity) {
        int sum = 0;
        for (int dy = -BLOCK_RADIUS; dy <= BLOCK_RADIUS; dy++) {
            for (int dx = -BLOCK_RADIUS; dx <= BLOCK_RADIUS; dx++) {
                sum += Math.abs(left.get(x + dx, y + dy) - right.get(x + dx - disparity, y + dy));
            }
        }
        return sum;
    }

    private int bestDisparity(int x, int y) {
        int[] costs = new int[Math.min(DISPARITIES, x + 1)];
        int best = 0;
        for (int disparity = 0; disparity < costs.length; disparity++) {
            costs[disparity] = blockDifference(x, y, disparity);
            if (costs[disparity] < costs[best]) best = disparity;
        }
        for (int rival = 0; rival < costs.length; rival++) {
            if (Math.abs(rival - best) > 1 && costs[rival] < UNIQUENESS * costs[best]) {
                ambiguousPixels.increment();
                return UNKNOWN;
            }
        }
        return best;
    }

    public void reset() {
        ambiguousPixels.reset();
    }

    public void run() {
        IntStream.range(0, left.height).parallel().forEach(y ->
                IntStream.range(0, left.width).parallel().forEach(x -> disparityMap.set(x, y, bestDisparity(x, y))));
    }

    public String result() {
        return Workload.exact(new Object[] {disparityMap.pixels, ambiguousPixels.sum()});
    }
}
