// MatMul: a thread per element, with shared tiles. cuBLAS would fuse and reorder the sums.
#include "baseline.cuh"

namespace {

constexpr int tile = 32;

__global__ void multiply_add(int n, const double *a, const double *b, double *c) {
    __shared__ double a_tile[tile][tile], b_tile[tile][tile];
    int column = thread_x(), row = thread_y(), x = threadIdx.x, y = threadIdx.y;
    bool is_inside = row < n && column < n;
    double sum = is_inside ? c[row * n + column] : 0;
    for (int first = 0; first < n; first += tile) {
        a_tile[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
        b_tile[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < tile; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (is_inside) c[row * n + column] = sum;
}

struct MatMul : Baseline {
    DeviceMatrix a, b, c;

    MatMul(const JavaObject &workload) : a(workload, "a"), b(workload, "b"), c(workload, "c") {
    }

    void run(const JavaObject &workload) override {
        for (auto *input : {&a, &b, &c}) input->upload(workload);
        dim3 block(tile, tile);
        time_kernels([&] { multiply_add<<<blocks_for_square(a.rows, block), block>>>(a.rows, a, b, c); });
        c.download(workload);
    }
};
REGISTER_BASELINE(MatMul);

} // namespace
