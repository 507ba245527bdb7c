// What every hand-written version is built from: device buffers, copies, and a clock for the kernels.
#pragma once

#include "java_object.cuh"

#include <cuda_runtime.h>
#include <functional>

// Success is 0 in the CUDA runtime, cuBLAS and cuSPARSE alike.
#define CHECK(call) check_status(call, #call)
void check_status(cudaError_t status, const char *call);
void check_status(int status, const char *call);

// What one run cost, besides its time on the wall clock.
struct Costs {
    double kernel_millis = 0, link_bytes = 0;
};
extern Costs costs;

// Whether each copy pins a large Java array where it lies, instead of treating it as pageable memory.
extern bool pins_java_arrays;

void copy(void *to, const void *from, size_t bytes, cudaMemcpyKind direction);
void copy_java_array(JNIEnv *env, jarray array, void *device, size_t bytes, cudaMemcpyKind direction);

template <class T> class DeviceBuffer {
  public:
    const size_t count;

    explicit DeviceBuffer(size_t count) : count(count) {
        CHECK(cudaMalloc(&data, bytes()));
    }

    DeviceBuffer(const DeviceBuffer &) = delete;

    ~DeviceBuffer() {
        cudaFree(data);
    }

    operator T *() const {
        return data;
    }

    size_t bytes() const {
        return count * sizeof(T);
    }

  private:
    T *data;
};

template <class T> inline constexpr const char *array_signature = nullptr;
template <> inline constexpr const char *array_signature<int> = "[I";
template <> inline constexpr const char *array_signature<float> = "[F";
template <> inline constexpr const char *array_signature<double> = "[D";

// The device's copy of the array in one of a workload's fields.
template <class T> class DeviceArray : public DeviceBuffer<T> {
  public:
    DeviceArray(const JavaObject &workload, const char *field)
        : DeviceArray(field, workload.length_of(field, array_signature<T>)) {
    }

    // For a field that holds no array yet.
    DeviceArray(const char *field, size_t count) : DeviceBuffer<T>(count), field(field) {
    }

    void upload(const JavaObject &workload) {
        transfer(workload, cudaMemcpyHostToDevice);
    }

    void download(const JavaObject &workload) {
        transfer(workload, cudaMemcpyDeviceToHost);
    }

  private:
    const char *field;

    void transfer(const JavaObject &workload, cudaMemcpyKind direction) {
        jarray array = workload.array_field(field, array_signature<T>);
        copy_java_array(workload.env, array, *this, this->bytes(), direction);
    }
};

// The device's copy of a double[][]. One cudaMemcpy per row would be slow, so Java gathers the rows first,
// and as that takes a buffer anyway, it is a pinned one.
class DeviceMatrix : public DeviceBuffer<double> {
  public:
    const int rows;

    DeviceMatrix(const JavaObject &workload, const char *field);
    ~DeviceMatrix();
    void upload(const JavaObject &workload);
    void download(const JavaObject &workload);

  private:
    const char *field;
    double *flat;

    void call_rows(const char *method, const JavaObject &workload);
};

// Adds the device's time for what `launch` starts to the costs.
void time_kernels(const std::function<void()> &launch);

inline unsigned blocks_for(size_t threads, unsigned block_size) {
    return (threads + block_size - 1) / block_size;
}

// A grid with a thread for each point of a square.
inline dim3 blocks_for_square(int side, dim3 block) {
    return {blocks_for(side, block.x), blocks_for(side, block.y)};
}

__device__ inline int thread_x() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int thread_y() {
    return blockIdx.y * blockDim.y + threadIdx.y;
}

// The constructor allocates. A run leaves the workload's fields as its own run() would.
struct Baseline {
    virtual void run(const JavaObject &workload) = 0;
    virtual ~Baseline() = default;
};

using BaselineFactory = Baseline *(*)(const JavaObject &workload);
bool register_baseline(const char *name, BaselineFactory factory);

// The type is named as its workload's class is.
#define REGISTER_BASELINE(type)                          \
    const bool type##_is_registered = register_baseline( \
        #type, [](const JavaObject &workload) -> Baseline * { return new type(workload); })
