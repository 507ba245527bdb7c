import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Forward pass of a small VGG-style feature extractor. Tensors are [channel][y][x]. */
final class ConvFeatures implements Workload {
    interface Layer {
        float[][][] forward(float[][][] input);
    }

    static final class Conv2D implements Layer {
        private final float[][][][] kernels;
        private final float[] bias;
        private final int size;

        Conv2D(int inChannels, int filters, int size, Random random) {
            this.size = size;
            kernels = new float[filters][inChannels][size][size];
            bias = new float[filters];
            double std = Math.sqrt(2.0 / (inChannels * size * size));
            for (int f = 0; f < filters; f++) {
                bias[f] = 0.01f;
                for (float[][] kernel : kernels[f])
                    for (float[] row : kernel)
                        for (int i = 0; i < size; i++) row[i] = (float) (random.nextGaussian() * std);
            }
        }

        @Override
        public float[][][] forward(float[][][] input) {
            int height = input[0].length, width = input[0][0].length, pad = size / 2;
            float[][][] output = new float[kernels.length][height][width];
            IntStream.range(0, kernels.length).parallel().forEach(f -> {
                for (int y = 0; y < height; y++) {
                    for (int x = 0; x < width; x++) {
                        float sum = bias[f];
                        for (int c = 0; c < input.length; c++) {
                            for (int ky = 0; ky < size; ky++) {
                                for (int kx = 0; kx < size; kx++) {
                                    int iy = y + ky - pad, ix = x + kx - pad;
                                    if (iy >= 0 && iy < height && ix >= 0 && ix < width) {
                                        sum += input[c][iy][ix] * kernels[f][c][ky][kx];
                                    }
                                }
                            }
                        }
                        output[f][y][x] = Math.max(0f, sum);
                    }
                }
            });
            return output;
        }
    }

    static final class MaxPool implements Layer {
        @Override
        public float[][][] forward(float[][][] input) {
            int height = input[0].length / 2, width = input[0][0].length / 2;
            float[][][] output = new float[input.length][height][width];
            IntStream.range(0, input.length).parallel().forEach(c -> {
                float[][] in = input[c];
                for (int y = 0; y < height; y++) {
                    for (int x = 0; x < width; x++) {
                        output[c][y][x] = Math.max(
                                Math.max(in[2 * y][2 * x], in[2 * y][2 * x + 1]),
                                Math.max(in[2 * y + 1][2 * x], in[2 * y + 1][2 * x + 1]));
                    }
                }
            });
            return output;
        }
    }

    private final List<Layer> layers = new ArrayList<>();
    private final float[][][] image;
    private float[][][] features;

    ConvFeatures(double scale) {
        Random random = new Random(16);
        int side = Math.max(8, Workload.side(384, scale, 2));
        image = new float[3][side][side];
        for (float[][] plane : image)
            for (float[] row : plane)
                for (int x = 0; x < side; x++) row[x] = random.nextFloat();

        int channels = 3;
        for (int filters : new int[] {32, 64, 128}) {
            layers.add(new Conv2D(channels, filters, 3, random));
            layers.add(new Conv2D(filters, filters, 3, random));
            layers.add(new MaxPool());
            channels = filters;
        }
    }

    @Override
    public void run() {
        float[][][] activation = image;
        for (Layer layer : layers) {
            activation = layer.forward(activation);
        }
        features = activation;
    }

    @Override
    public String result() {
        return Workload.exact(features);
    }
}
