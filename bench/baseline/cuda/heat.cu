// Heat: a thread per point, with both grids on the device for all steps.
#include "baseline.cuh"

namespace {

__global__ void jacobi_step(int n, const double *__restrict__ from, double *__restrict__ to) {
    int x = thread_x(), y = thread_y(), at = y * n + x;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    to[at] = 0.25 * (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]);
}

struct Heat : Baseline {
    DeviceArray<double> grid, spare;

    Heat(const JavaObject &workload) : grid(workload, "grid"), spare(workload, "spare") {
    }

    void run(const JavaObject &workload) override {
        int side = workload.int_field("side");
        dim3 block(128, 2), blocks = blocks_for_square(side, block);
        for (auto *array : {&grid, &spare}) array->upload(workload);
        time_kernels([&] {
            for (int step = 0; step < 200; step += 2) {
                jacobi_step<<<blocks, block>>>(side, grid, spare);
                jacobi_step<<<blocks, block>>>(side, spare, grid);
            }
        });
        for (auto *array : {&grid, &spare}) array->download(workload);
    }
};
REGISTER_BASELINE(Heat);

} // namespace
