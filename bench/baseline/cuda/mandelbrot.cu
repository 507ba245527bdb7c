// Mandelbrot: a thread per pixel.
#include "baseline.cuh"

// JCuda looks it up by name.
extern "C" __global__ void mandelbrot(int side, int *pixels) {
    int column = thread_x(), row = thread_y();
    if (column >= side || row >= side) return;
    double re = 3.0 * column / side - 2.1, im = 3.0 * row / side - 1.5, x = 0, y = 0;
    int n = 0;
    while (n < 1000 && x * x + y * y <= 4) {
        double next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
        n++;
    }
    pixels[row * side + column] = n;
}

namespace {

struct Mandelbrot : Baseline {
    DeviceArray<int> pixels;

    Mandelbrot(const JavaObject &workload) : pixels(workload, "pixels") {
    }

    void run(const JavaObject &workload) override {
        int side = workload.int_field("side");
        dim3 block(16, 8);
        time_kernels([&] { mandelbrot<<<blocks_for_square(side, block), block>>>(side, pixels); });
        pixels.download(workload);
    }
};
REGISTER_BASELINE(Mandelbrot);

} // namespace
