import java.util.stream.IntStream;

/** Colours each starting point by the root of a polynomial that Newton's method finds from it. */
final class NewtonBasins implements Workload {
    static final class Complex {
        static final Complex ZERO = new Complex(0, 0);

        private final double re;
        private final double im;

        Complex(double re, double im) {
            this.re = re;
            this.im = im;
        }

        Complex add(Complex o) {
            return new Complex(re + o.re, im + o.im);
        }

        Complex subtract(Complex o) {
            return new Complex(re - o.re, im - o.im);
        }

        Complex multiply(Complex o) {
            return new Complex(re * o.re - im * o.im, re * o.im + im * o.re);
        }

        Complex divide(Complex o) {
            double d = o.re * o.re + o.im * o.im;
            return new Complex((re * o.re + im * o.im) / d, (im * o.re - re * o.im) / d);
        }

        double abs() {
            return Math.sqrt(re * re + im * im);
        }
    }

    static final class Polynomial {
        private final Complex[] coefficients; // lowest power first

        Polynomial(Complex... coefficients) {
            this.coefficients = coefficients;
        }

        static Polynomial fromRoots(Complex[] roots) {
            Complex[] c = {new Complex(1, 0)};
            for (Complex root : roots) {
                Complex[] next = new Complex[c.length + 1];
                for (int i = 0; i < next.length; i++) {
                    Complex shifted = i > 0 ? c[i - 1] : Complex.ZERO;
                    next[i] = i < c.length ? shifted.subtract(c[i].multiply(root)) : shifted;
                }
                c = next;
            }
            return new Polynomial(c);
        }

        Polynomial derivative() {
            Complex[] d = new Complex[coefficients.length - 1];
            for (int i = 0; i < d.length; i++) {
                d[i] = coefficients[i + 1].multiply(new Complex(i + 1, 0));
            }
            return new Polynomial(d);
        }

        Complex apply(Complex z) {
            Complex value = Complex.ZERO;
            for (int i = coefficients.length - 1; i >= 0; i--) {
                value = value.multiply(z).add(coefficients[i]);
            }
            return value;
        }
    }

    private static final int MAX_ITERATIONS = 64;
    private static final double TOLERANCE = 1e-8;
    private static final int[] PALETTE = {0xE63946, 0xF4A261, 0x2A9D8F, 0x457B9D, 0x9B5DE5, 0xFEE440};
    private static final Complex[] ROOTS = {
        new Complex(1, 0), new Complex(-1, 0.2), new Complex(0.3, 1.1),
        new Complex(0.4, -0.9), new Complex(-0.6, -0.7), new Complex(-0.5, 0.8)
    };

    private final Polynomial f = Polynomial.fromRoots(ROOTS);
    private final Polynomial df = f.derivative();
    private final int width;
    private final int height;
    private final int[] pixels;

    NewtonBasins(double scale) {
        width = Workload.side(5760, scale, 2);
        height = Workload.side(3240, scale, 2);
        pixels = new int[width * height];
    }

    @Override
    public void run() {
        double step = 4.0 / height;
        IntStream.range(0, height).parallel().forEach(y ->
                IntStream.range(0, width).forEach(x ->
                        pixels[y * width + x] = colour(new Complex((x - width / 2.0) * step, (y - height / 2.0) * step))));
    }

    private int colour(Complex z) {
        for (int n = 0; n < MAX_ITERATIONS; n++) {
            Complex next = z.subtract(f.apply(z).divide(df.apply(z)));
            if (next.subtract(z).abs() < TOLERANCE) {
                for (int r = 0; r < ROOTS.length; r++) {
                    if (next.subtract(ROOTS[r]).abs() < 1e-3) {
                        return darken(PALETTE[r], 1 - (float) n / MAX_ITERATIONS);
                    }
                }
            }
            z = next;
        }
        return 0;
    }

    private static int darken(int rgb, float factor) {
        int r = (int) ((rgb >> 16 & 0xFF) * factor);
        int g = (int) ((rgb >> 8 & 0xFF) * factor);
        int b = (int) ((rgb & 0xFF) * factor);
        return r << 16 | g << 8 | b;
    }

    @Override
    public String result() {
        return Workload.exact(pixels);
    }
}
