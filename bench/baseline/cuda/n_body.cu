// NBody: a thread per body, with the others passing through a shared tile.
#include "baseline.cuh"

constexpr int block_size = 128;

// JCuda looks it up by name.
extern "C" __global__ void n_body(int count, const double *x, const double *y, const double *z,
                                  const double *mass, double *force) {
    __shared__ struct { double x, y, z, mass; } others[block_size];
    // Threads past the end must still help to fill the tile.
    int i = min(thread_x(), count - 1);
    double own_x = x[i], own_y = y[i], own_z = z[i], fx = 0, fy = 0, fz = 0;
    for (int first = 0; first < count; first += block_size) {
        int j = first + threadIdx.x, filled = min(block_size, count - first);
        if (j < count) others[threadIdx.x] = {x[j], y[j], z[j], mass[j]};
        __syncthreads();
        for (int k = 0; k < filled; k++) {
            double dx = others[k].x - own_x, dy = others[k].y - own_y, dz = others[k].z - own_z;
            double r2 = dx * dx + dy * dy + dz * dz + 1e-6;
            double pull = others[k].mass / (r2 * sqrt(r2));
            fx += dx * pull;
            fy += dy * pull;
            fz += dz * pull;
        }
        __syncthreads();
    }
    if (thread_x() >= count) return;
    force[3 * i] = fx;
    force[3 * i + 1] = fy;
    force[3 * i + 2] = fz;
}

namespace {

struct NBody : Baseline {
    DeviceArray<double> x, y, z, mass, force;

    NBody(const JavaObject &workload)
        : x(workload, "x"), y(workload, "y"), z(workload, "z"), mass(workload, "mass"),
          force(workload, "force") {
    }

    void run(const JavaObject &workload) override {
        for (auto *input : {&x, &y, &z, &mass}) input->upload(workload);
        time_kernels(
            [&] { n_body<<<blocks_for(x.count, block_size), block_size>>>(x.count, x, y, z, mass, force); });
        force.download(workload);
    }
};
REGISTER_BASELINE(NBody);

} // namespace
