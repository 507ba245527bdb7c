// SortInts and SortDoubles with CUB. The inputs hold no NaN or -0.0, so CUB's order is Java's.
#include "baseline.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace {

template <class Key> struct Sort : Baseline {
    DeviceArray<Key> unsorted, sorted;
    DeviceBuffer<char> scratch;

    Sort(const JavaObject &workload)
        : unsorted(workload, "keys"), sorted(workload, "keys"), scratch(sort(nullptr, 0)) {
    }

    // Given no scratch memory, CUB only says how much it needs.
    size_t sort(void *memory, size_t bytes) {
        CHECK(cub::DeviceRadixSort::SortKeys(memory, bytes, (const Key *)unsorted, (Key *)sorted,
                                             (int)sorted.count));
        return bytes;
    }

    void run(const JavaObject &workload) override {
        unsorted.upload(workload);
        time_kernels([&] { sort(scratch, scratch.bytes()); });
        sorted.download(workload);
    }
};

using SortInts = Sort<int>;
using SortDoubles = Sort<double>;
REGISTER_BASELINE(SortInts);
REGISTER_BASELINE(SortDoubles);

} // namespace
