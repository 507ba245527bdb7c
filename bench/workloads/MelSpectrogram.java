import java.util.Arrays;
import java.util.Random;

/** Log-mel features of a long 16-bit recording, one FFT per frame. */
final class MelSpectrogram implements Workload {
    private static final int SAMPLE_RATE = 22050;
    private static final int N_FFT = 2048;
    private static final int HOP = 256;
    private static final int N_BINS = N_FFT / 2 + 1;
    private static final int N_MELS = 64;

    private final short[] pcm;
    private final float[] window = new float[N_FFT];
    private final float[][] melBank = new float[N_MELS][N_BINS];
    private final float[][] features;

    MelSpectrogram(double scale) {
        int frames = Math.max(1, (int) (220_000 * scale));
        pcm = new short[(frames - 1) * HOP + N_FFT];
        features = new float[frames][];

        Random rng = new Random(440);
        double freq = 440;
        for (int i = 0; i < pcm.length; i++) {
            if (i % (SAMPLE_RATE / 4) == 0) freq = 110 + rng.nextInt(3000);
            pcm[i] = (short) (12000 * Math.sin(2 * Math.PI * freq * i / SAMPLE_RATE) + rng.nextInt(2001) - 1000);
        }
        for (int i = 0; i < N_FFT; i++) {
            window[i] = (float) (0.5 - 0.5 * Math.cos(2 * Math.PI * i / N_FFT));
        }
        double melStep = 2595 * Math.log10(1 + SAMPLE_RATE / 2.0 / 700) / (N_MELS + 1);
        for (int m = 0; m < N_MELS; m++) {
            double lo = melToHz(m * melStep), mid = melToHz((m + 1) * melStep), hi = melToHz((m + 2) * melStep);
            for (int k = 0; k < N_BINS; k++) {
                double hz = (double) k * SAMPLE_RATE / N_FFT;
                melBank[m][k] = (float) Math.max(0, Math.min((hz - lo) / (mid - lo), (hi - hz) / (hi - mid)));
            }
        }
    }

    private static double melToHz(double mel) {
        return 700 * (Math.pow(10, mel / 2595) - 1);
    }

    // In-place radix-2; the length must be a power of two.
    private static void fft(double[] re, double[] im) {
        int n = re.length;
        int shift = 32 - Integer.numberOfTrailingZeros(n);
        for (int i = 0; i < n; i++) {
            int j = Integer.reverse(i) >>> shift;
            if (j > i) {
                double t = re[i]; re[i] = re[j]; re[j] = t;
                t = im[i]; im[i] = im[j]; im[j] = t;
            }
        }
        for (int half = 1; half < n; half *= 2) {
            double stepRe = Math.cos(Math.PI / half), stepIm = -Math.sin(Math.PI / half);
            for (int start = 0; start < n; start += 2 * half) {
                double wRe = 1, wIm = 0;
                for (int a = start; a < start + half; a++) {
                    int b = a + half;
                    double tRe = re[b] * wRe - im[b] * wIm;
                    double tIm = re[b] * wIm + im[b] * wRe;
                    re[b] = re[a] - tRe;
                    im[b] = im[a] - tIm;
                    re[a] += tRe;
                    im[a] += tIm;
                    double nextRe = wRe * stepRe - wIm * stepIm;
                    wIm = wRe * stepIm + wIm * stepRe;
                    wRe = nextRe;
                }
            }
        }
    }

    private float[] processFrame(int frame) {
        double[] re = new double[N_FFT];
        double[] im = new double[N_FFT];
        for (int i = 0; i < N_FFT; i++) {
            re[i] = pcm[frame * HOP + i] / 32768f * window[i];
        }
        fft(re, im);

        double[] power = new double[N_BINS];
        for (int k = 0; k < N_BINS; k++) {
            power[k] = re[k] * re[k] + im[k] * im[k];
        }
        float[] mel = new float[N_MELS];
        for (int m = 0; m < N_MELS; m++) {
            double energy = 0;
            for (int k = 0; k < N_BINS; k++) {
                energy += melBank[m][k] * power[k];
            }
            mel[m] = (float) (10 * Math.log10(Math.max(energy, 1e-10)));
        }
        return mel;
    }

    @Override
    public void run() {
        Arrays.parallelSetAll(features, this::processFrame);
    }

    @Override
    public String result() {
        double[] flat = new double[features.length * N_MELS];
        Arrays.setAll(flat, i -> features[i / N_MELS][i % N_MELS]);
        return Workload.close(flat);
    }
}
