// Blur: a thread per pixel, with the weights in constant memory.
#include "baseline.cuh"

namespace {

constexpr int radius = 7, width = 2 * radius + 1;

__constant__ float weights[width][width];

__device__ int clamp(int coordinate, int side) {
    return max(0, min(side - 1, coordinate));
}

__global__ void blur(int side, const int *__restrict__ source, int *__restrict__ target) {
    int x = thread_x(), y = thread_y();
    if (x >= side || y >= side) return;
    float red = 0, green = 0, blue = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            int pixel = source[clamp(y + dy, side) * side + clamp(x + dx, side)];
            float weight = weights[dy + radius][dx + radius];
            red += weight * (pixel >> 16 & 255);
            green += weight * (pixel >> 8 & 255);
            blue += weight * (pixel & 255);
        }
    }
    // roundf is Math.round for all that is not negative.
    target[y * side + x] = (int)roundf(red) << 16 | (int)roundf(green) << 8 | (int)roundf(blue);
}

struct Blur : Baseline {
    DeviceArray<int> source, target;

    Blur(const JavaObject &workload) : source(workload, "source"), target(workload, "target") {
        JNIEnv *env = workload.env;
        auto rows = (jobjectArray)workload.static_array_field("WEIGHTS", "[[F");
        float flat[width][width];
        for (int y = 0; y < width; y++)
            env->GetFloatArrayRegion((jfloatArray)env->GetObjectArrayElement(rows, y), 0, width, flat[y]);
        CHECK(cudaMemcpyToSymbol(weights, flat, sizeof flat));
    }

    void run(const JavaObject &workload) override {
        int side = workload.int_field("side");
        dim3 block(32, 8);
        source.upload(workload);
        time_kernels([&] { blur<<<blocks_for_square(side, block), block>>>(side, source, target); });
        target.download(workload);
    }
};
REGISTER_BASELINE(Blur);

} // namespace
