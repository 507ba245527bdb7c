// The part of CUDA's driver API that jwarp uses, declared here so that building needs no toolkit.
#pragma once

#include "base/os_library.h"
#include "device/device.h"

#include <stdint.h>

typedef int CUresult;
typedef int CUdevice;
typedef uint64_t CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUevent_st *CUevent;
typedef struct {
    unsigned char bytes[16];
} CUuuid;

enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CUDA_ERROR_NOT_READY = 600,
    CUDA_ERROR_SYSTEM_NOT_READY = 802,
    CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
    CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
    CUDA_ERROR_UNKNOWN = 999,

    CU_STREAM_NON_BLOCKING = 1,
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
    CU_JIT_ERROR_LOG_BUFFER = 5,
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,

    OLDEST_CUDA_MAJOR = 12,
    OLDEST_ARCHITECTURE = 50, // of CUDA 12
    OLDEST_ARCHITECTURE_OF_CUDA_13 = 75
};

// Where there is a _v2, the plain name is an old function with other parameters.
// clang-format off
#define CUDA_DRIVER_FUNCTIONS(X)                                                                            \
    X(CUresult, cuInit, (unsigned flags))                                                                   \
    X(CUresult, cuDriverGetVersion, (int *version))                                                         \
    X(CUresult, cuGetErrorName, (CUresult, const char **name))                                              \
    X(CUresult, cuGetErrorString, (CUresult, const char **text))                                            \
    X(CUresult, cuDeviceGetCount, (int *count))                                                             \
    X(CUresult, cuDeviceGet, (CUdevice *, int index))                                                       \
    X(CUresult, cuDeviceGetName, (char *name, int size, CUdevice))                                          \
    X(CUresult, cuDeviceGetAttribute, (int *value, int attribute, CUdevice))                                \
    X(CUresult, cuDeviceGetUuid_v2, (CUuuid *, CUdevice))                                                   \
    X(CUresult, cuDeviceGetPCIBusId, (char *id, int size, CUdevice))                                        \
    X(CUresult, cuDeviceCanAccessPeer, (int *can, CUdevice, CUdevice peer))                                 \
    X(CUresult, cuDeviceTotalMem_v2, (size_t *size, CUdevice))                                              \
    X(CUresult, cuDevicePrimaryCtxRetain, (CUcontext *, CUdevice))                                          \
    X(CUresult, cuDevicePrimaryCtxRelease_v2, (CUdevice))                                                   \
    X(CUresult, cuCtxPushCurrent_v2, (CUcontext))                                                           \
    X(CUresult, cuCtxPopCurrent_v2, (CUcontext *))                                                          \
    X(CUresult, cuCtxSynchronize, (void))                                                                   \
    X(CUresult, cuMemAlloc_v2, (CUdeviceptr *, size_t))                                                     \
    X(CUresult, cuMemFree_v2, (CUdeviceptr))                                                                \
    X(CUresult, cuMemHostAlloc, (void **, size_t, unsigned flags))                                          \
    X(CUresult, cuMemFreeHost, (void *))                                                                    \
    X(CUresult, cuMemcpyHtoDAsync_v2, (CUdeviceptr to, const void *from, size_t, CUstream))                 \
    X(CUresult, cuMemcpyDtoHAsync_v2, (void *to, CUdeviceptr from, size_t, CUstream))                       \
    X(CUresult, cuMemsetD8Async, (CUdeviceptr, unsigned char value, size_t, CUstream))                      \
    X(CUresult, cuMemsetD16Async, (CUdeviceptr, unsigned short value, size_t, CUstream))                    \
    X(CUresult, cuMemsetD32Async, (CUdeviceptr, unsigned value, size_t, CUstream))                          \
    X(CUresult, cuMemcpyAsync, (CUdeviceptr to, CUdeviceptr from, size_t, CUstream))                        \
    X(CUresult, cuMemGetInfo_v2, (size_t *free, size_t *total))                                             \
    X(CUresult, cuEventCreate, (CUevent *, unsigned flags))                                                 \
    X(CUresult, cuEventRecord, (CUevent, CUstream))                                                         \
    X(CUresult, cuEventQuery, (CUevent))                                                                    \
    X(CUresult, cuEventSynchronize, (CUevent))                                                              \
    X(CUresult, cuEventElapsedTime, (float *millis, CUevent start, CUevent end))                            \
    X(CUresult, cuEventDestroy_v2, (CUevent))                                                               \
    X(CUresult, cuStreamWaitEvent, (CUstream, CUevent, unsigned flags))                                     \
    X(CUresult, cuStreamCreate, (CUstream *, unsigned flags))                                               \
    X(CUresult, cuStreamDestroy_v2, (CUstream))                                                             \
    X(CUresult, cuStreamQuery, (CUstream))                                                                  \
    X(CUresult, cuStreamSynchronize, (CUstream))                                                            \
    X(CUresult, cuModuleLoadData, (CUmodule *, const void *image))                                          \
    X(CUresult, cuModuleLoadDataEx, (CUmodule *, const void *image, unsigned, int *options, void **values)) \
    X(CUresult, cuModuleGetGlobal_v2, (CUdeviceptr *, size_t *, CUmodule, const char *name))                \
    X(CUresult, cuFuncSetAttribute, (CUfunction, int attribute, int value))                                 \
    X(CUresult, cuModuleUnload, (CUmodule))                                                                 \
    X(CUresult, cuModuleGetFunction, (CUfunction *, CUmodule, const char *name))                            \
    X(CUresult, cuFuncGetAttribute, (int *value, int attribute, CUfunction))                                \
    X(CUresult, cuOccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, CUfunction, int block, size_t))  \
    X(CUresult, cuLaunchKernel, (CUfunction, unsigned grid_x, unsigned grid_y, unsigned grid_z,             \
                                 unsigned block_x, unsigned block_y, unsigned block_z,                      \
                                 unsigned shared_size, CUstream, void **arguments, void **extra))

// From CUDA 12.4 on. Only users' kernels need them.
#define NEWER_CUDA_DRIVER_FUNCTIONS(X)                                                                      \
    X(CUresult, cuModuleGetFunctionCount, (unsigned *count, CUmodule))                                      \
    X(CUresult, cuModuleEnumerateFunctions, (CUfunction *, unsigned count, CUmodule))                       \
    X(CUresult, cuFuncGetName, (const char **name, CUfunction))                                             \
    X(CUresult, cuFuncGetParamInfo, (CUfunction, size_t index, size_t *offset, size_t *size))
// clang-format on

typedef struct {
    CUDA_DRIVER_FUNCTIONS(OS_FUNCTION_POINTER)
    struct {
        NEWER_CUDA_DRIVER_FUNCTIONS(OS_FUNCTION_POINTER)
    } newer;                    // the last is NULL if the driver lacks any
    int cuda_major, cuda_minor; // of the newest toolkit that it supports; 0 if none was found
    CUresult start_result;
} CudaDriver;

// Whether the system has the device files of an NVIDIA GPU. It loads nothing.
bool cuda_driver_may_exist(Error *why_not);
// Loads the library, for good, but does not start it.
bool cuda_driver_load(CudaDriver *driver, Error *error);
bool cuda_driver_start(CudaDriver *driver, int *gpu_count, Error *error);
// Takes all three steps. 0 if one fails.
int cuda_count_gpus(CudaDriver *driver, Error *why_none);
// Needs no context, and so takes none of the GPU's memory.
bool cuda_describe_gpu(const CudaDriver *driver, int index, CUdevice *gpu, DeviceInfo *info, Error *error);
// Of the toolkits that suit both the driver and a GPU of this architecture.
int cuda_newest_major_for(const CudaDriver *driver, int architecture);

// True for success; otherwise fails with "cannot ACTION: " and the driver's words.
bool cuda_check(const CudaDriver *driver, CUresult result, const char *action, Error *error);
// Whether the context is of no use after this result.
bool cuda_is_sticky(CUresult result);
