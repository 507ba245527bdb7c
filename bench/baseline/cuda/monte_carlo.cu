// MonteCarlo: a grid-stride loop, a sum over each warp, and one atomic addition per warp.
#include "baseline.cuh"

namespace {

using Word = unsigned long long;

__device__ Word mix(Word z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

__global__ void count_hits(Word samples, Word *total) {
    unsigned hits = 0;
    for (Word i = thread_x(); i < samples; i += gridDim.x * blockDim.x) {
        Word bits = mix(i * 0x9e3779b97f4a7c15);
        double x = (unsigned)(bits >> 32) * 0x1p-32, y = (unsigned)bits * 0x1p-32;
        hits += x * x + y * y < 1;
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        hits += __shfl_down_sync(~0u, hits, distance);
    if (threadIdx.x % warpSize == 0) atomicAdd(total, (Word)hits);
}

struct MonteCarlo : Baseline {
    DeviceBuffer<Word> total{1};

    MonteCarlo(const JavaObject &) {
    }

    void run(const JavaObject &workload) override {
        Word samples = workload.long_field("samples"), inside;
        CHECK(cudaMemset(total, 0, total.bytes()));
        time_kernels([&] { count_hits<<<8192, 256>>>(samples, total); });
        copy(&inside, total, total.bytes(), cudaMemcpyDeviceToHost);
        workload.set_long_field("inside", inside);
    }
};
REGISTER_BASELINE(MonteCarlo);

} // namespace
