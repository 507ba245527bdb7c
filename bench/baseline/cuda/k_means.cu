// KMeans: a thread per point, held in registers, with the centres passing through a shared tile.
#include "baseline.cuh"

#include <math_constants.h>

namespace {

constexpr int dimensions = 32, tile = 64, block_size = 128;

__global__ void assign(int point_count, const double *points, int centre_count, const double *centres,
                       int *nearest) {
    __shared__ double tiled[tile * dimensions];
    // Threads past the end must still help to fill the tile.
    size_t i = min(thread_x(), point_count - 1);
    double point[dimensions], least = CUDART_INF;
    for (int d = 0; d < dimensions; d++) point[d] = points[i * dimensions + d];
    int best = -1;
    for (int first = 0; first < centre_count; first += tile) {
        int filled = min(tile, centre_count - first);
        for (int at = threadIdx.x; at < filled * dimensions; at += block_size)
            tiled[at] = centres[first * dimensions + at];
        __syncthreads();
        for (int c = 0; c < filled; c++) {
            double sum = 0;
            for (int d = 0; d < dimensions; d++) {
                double difference = point[d] - tiled[c * dimensions + d];
                sum += difference * difference;
            }
            if (sum < least) {
                least = sum;
                best = first + c;
            }
        }
        __syncthreads();
    }
    if (thread_x() < point_count) nearest[i] = best;
}

struct KMeans : Baseline {
    DeviceMatrix points, centres;
    DeviceArray<int> nearest;

    KMeans(const JavaObject &workload)
        : points(workload, "points"), centres(workload, "centres"), nearest("nearest", points.rows) {
    }

    void run(const JavaObject &workload) override {
        for (auto *input : {&points, &centres}) input->upload(workload);
        time_kernels([&] {
            assign<<<blocks_for(points.rows, block_size), block_size>>>(points.rows, points, centres.rows,
                                                                        centres, nearest);
        });
        workload.set_array_field("nearest", "[I", workload.env->NewIntArray(points.rows));
        nearest.download(workload);
    }
};
REGISTER_BASELINE(KMeans);

} // namespace
