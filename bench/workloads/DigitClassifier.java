import java.util.Random;
import java.util.stream.IntStream;

/** Labels a batch of 28 x 28 images with a small convolutional network in single precision. */
final class DigitClassifier implements Workload {
    private static final int SIDE = 28, CLASSES = 10;

    private static final class Convolution {
        private static final int KERNEL = 5;

        private final float[][][] kernels;
        private final float[] bias;

        Convolution(int inputs, int outputs, Random random) {
            kernels = new float[outputs][inputs][];
            for (float[][] filter : kernels) {
                for (int in = 0; in < inputs; in++) filter[in] = weights(KERNEL * KERNEL, random);
            }
            bias = weights(outputs, random);
        }

        /** Convolution, ReLU and 2 x 2 max pooling in one pass. */
        float[][] apply(float[][] channels, int side) {
            int convolved = side - KERNEL + 1, pooled = convolved / 2;
            float[][] output = new float[kernels.length][pooled * pooled];
            for (int out = 0; out < kernels.length; out++) {
                for (int y = 0; y < convolved; y++) {
                    for (int x = 0; x < convolved; x++) {
                        float sum = bias[out];
                        for (int in = 0; in < channels.length; in++) {
                            float[] kernel = kernels[out][in], channel = channels[in];
                            for (int ky = 0; ky < KERNEL; ky++) {
                                for (int kx = 0; kx < KERNEL; kx++) sum += kernel[ky * KERNEL + kx] * channel[(y + ky) * side + x + kx];
                            }
                        }
                        int cell = y / 2 * pooled + x / 2;
                        output[out][cell] = Math.max(output[out][cell], sum);
                    }
                }
            }
            return output;
        }
    }

    private final Convolution first, second;
    private final float[][] dense = new float[CLASSES][];
    private final float[][] images, logits;
    private int[] labels;

    DigitClassifier(double scale) {
        Random random = new Random(35);
        first = new Convolution(1, 8, random);
        second = new Convolution(8, 16, random);
        for (int digit = 0; digit < CLASSES; digit++) dense[digit] = weights(16 * 4 * 4, random);
        images = new float[Workload.side(48_000, scale, 1)][SIDE * SIDE];
        for (float[] image : images) {
            for (int i = 0; i < image.length; i++) image[i] = random.nextInt(5) == 0 ? random.nextFloat() : 0;
        }
        logits = new float[images.length][CLASSES];
    }

    private static float[] weights(int count, Random random) {
        float[] weights = new float[count];
        for (int i = 0; i < count; i++) weights[i] = (random.nextFloat() - 0.5f) * 0.4f;
        return weights;
    }

    private int classify(float[] image, float[] scores) {
        float[][] features = second.apply(first.apply(new float[][] {image}, SIDE), 12);
        int best = 0;
        for (int digit = 0; digit < CLASSES; digit++) {
            float sum = 0;
            int next = 0;
            for (float[] channel : features) {
                for (float feature : channel) sum += dense[digit][next++] * feature;
            }
            scores[digit] = sum;
            if (sum > scores[best]) best = digit;
        }
        return best;
    }

    public void run() {
        labels = IntStream.range(0, images.length).parallel().map(i -> classify(images[i], logits[i])).toArray();
    }

    public String result() {
        return Workload.exact(new Object[] {labels, logits});
    }
}
