// libjwarp-sort.so: CUB's radix sort, which needs nvcc and so is kept out of libjwarp.so.
// All four types are sorted as unsigned keys. The scratch memory holds a second array, then CUB's own.
#include "device/sort_key.h"
#include "device/sort_module/interface.h"

#include <cub/device/device_radix_sort.cuh>

#define DECLARE(result, name, parameters) \
    extern "C" __attribute__((visibility("default"))) result name parameters;
SORT_MODULE_FUNCTIONS(DECLARE)

namespace {

constexpr unsigned block_threads = 256, keys_per_thread = 4, keys_per_block = block_threads * keys_per_thread;

enum class Direction {
    encode,
    decode
};

template <class Key>
__global__ void transform(const Key *from, Key *to, unsigned count, SortKeyFormat format,
                          Direction direction) {
    // All loads come first, so that enough of them are in flight to fill the memory bus.
    unsigned first = blockIdx.x * keys_per_block + threadIdx.x;
    Key keys[keys_per_thread];
    for (unsigned k = 0; k < keys_per_thread; k++)
        if (first + k * block_threads < count) keys[k] = from[first + k * block_threads];
    for (unsigned k = 0; k < keys_per_thread; k++)
        if (first + k * block_threads < count)
            to[first + k * block_threads] = direction == Direction::encode ? sort_key_encode(keys[k], format)
                                                                           : sort_key_decode(keys[k], format);
}

template <class Key>
cudaError_t launch_transform(const Key *from, Key *to, unsigned count, JavaType type, Direction direction,
                             cudaStream_t stream) {
    unsigned blocks = (count + keys_per_block - 1) / keys_per_block;
    transform<<<blocks, block_threads, 0, stream>>>(from, to, count, sort_key_format(type), direction);
    return cudaGetLastError();
}

template <class Key> cudaError_t measure_work_area(unsigned count, size_t &size) {
    cub::DoubleBuffer<Key> none;
    return cub::DeviceRadixSort::SortKeys(nullptr, size, none, count);
}

template <class Key> cudaError_t measure_scratch(unsigned count, size_t &size) {
    // This fails if the module has no code for the GPU, and so does it before any keys are copied.
    cudaFuncAttributes attributes;
    cudaError_t error = cudaFuncGetAttributes(&attributes, transform<Key>);
    if (!error) error = measure_work_area<Key>(count, size);
    if (!error) size += count * sizeof(Key);
    return error;
}

template <class Key>
cudaError_t sort(JavaType type, unsigned count, uint64_t address, uint64_t scratch, void *queue) {
    Key *keys = reinterpret_cast<Key *>(address), *spare = reinterpret_cast<Key *>(scratch);
    cudaStream_t stream = static_cast<cudaStream_t>(queue);
    cub::DoubleBuffer<Key> arrays(keys, spare);
    size_t work_size = 0;
    // An earlier failure of this thread's, already reported, would be taken for one of this sort's.
    cudaGetLastError();
    cudaError_t error = measure_work_area<Key>(count, work_size);
    if (!error) error = launch_transform(keys, keys, count, type, Direction::encode, stream);
    // CUB aligns its work area itself, and has counted the bytes for that.
    if (!error)
        error = cub::DeviceRadixSort::SortKeys(spare + count, work_size, arrays, count, 0, 8 * sizeof(Key),
                                               stream);
    if (!error) error = launch_transform(arrays.Current(), keys, count, type, Direction::decode, stream);
    return error;
}

bool is_wide(JavaType type) {
    return type == TYPE_LONG || type == TYPE_DOUBLE;
}

} // namespace

int jwarp_sort_scratch_size(JavaType type, size_t count, size_t *size) {
    return is_wide(type) ? measure_scratch<uint64_t>(count, *size) : measure_scratch<uint32_t>(count, *size);
}

int jwarp_sort(JavaType type, size_t count, uint64_t keys, uint64_t scratch, void *stream) {
    if (count < 2) return cudaSuccess;
    return is_wide(type) ? sort<uint64_t>(type, count, keys, scratch, stream)
                         : sort<uint32_t>(type, count, keys, scratch, stream);
}

const char *jwarp_sort_error_text(int error) {
    return cudaGetErrorString(static_cast<cudaError_t>(error));
}
