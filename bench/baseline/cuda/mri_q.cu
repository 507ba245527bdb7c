// MriQ: a thread per voxel.
#include "baseline.cuh"

#include <math_constants.h>

namespace {

__global__ void compute_q(int voxel_count, const double *__restrict__ voxels, int sample_values,
                          const double *__restrict__ samples, double *__restrict__ q) {
    int v = thread_x();
    if (v >= voxel_count) return;
    double x = voxels[3 * v], y = voxels[3 * v + 1], z = voxels[3 * v + 2], re = 0, im = 0;
    for (int s = 0; s < sample_values; s += 4) {
        double sine, cosine;
        sincos(2 * CUDART_PI * (samples[s] * x + samples[s + 1] * y + samples[s + 2] * z), &sine, &cosine);
        re += samples[s + 3] * cosine;
        im += samples[s + 3] * sine;
    }
    q[2 * v] = re;
    q[2 * v + 1] = im;
}

struct MriQ : Baseline {
    DeviceArray<double> voxels, samples, q;

    MriQ(const JavaObject &workload)
        : voxels(workload, "voxels"), samples(workload, "samples"), q(workload, "q") {
    }

    void run(const JavaObject &workload) override {
        int count = q.count / 2;
        for (auto *input : {&voxels, &samples}) input->upload(workload);
        time_kernels(
            [&] { compute_q<<<blocks_for(count, 128), 128>>>(count, voxels, samples.count, samples, q); });
        q.download(workload);
    }
};
REGISTER_BASELINE(MriQ);

} // namespace
