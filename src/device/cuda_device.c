// The device table over CUDA's driver API. It works in the GPU's primary context, which it shares with any
// other CUDA code in the process, and which is current only for the length of each call.
#include "device/cuda_device.h"

#include "device/contract.h"
#include "device/cuda_context.h"

#include <stdlib.h>
#include <string.h>

static bool check(Cuda *cuda, CUresult result, const char *action, Error *error) {
    if (cuda_is_sticky(result)) {
        atomic_compare_exchange_strong(&cuda->sticky_result, &(CUresult){CUDA_SUCCESS}, result);
        cuda->device.lost = true;
    }
    return cuda_check(&cuda->driver, result, action, error);
}

bool cuda_enter(Cuda *cuda, Error *error) {
    return cuda_check(&cuda->driver, cuda->sticky_result, "use the GPU after an earlier error", error) &&
           check(cuda, cuda->driver.cuCtxPushCurrent_v2(cuda->context), "use the GPU", error);
}

static void leave(Cuda *cuda) {
    CUcontext ours;
    cuda->driver.cuCtxPopCurrent_v2(&ours);
}

bool cuda_leave_with(Cuda *cuda, CUresult result, const char *action, Error *error) {
    leave(cuda);
    return check(cuda, result, action, error);
}

static bool allocate(Device *device, size_t size, DeviceAddress *address, Error *error) {
    return CALL(device, "allocate GPU memory", error, cuMemAlloc_v2(address, MAX(size, 1)));
}

bool cuda_wait_for_all(Device *device, Error *error) {
    return CALL(device, "finish the work on the GPU", error, cuCtxSynchronize());
}

static bool free_memory(Device *device, size_t *bytes, Error *error) {
    return CALL(device, "ask for the GPU's free memory", error, cuMemGetInfo_v2(bytes, &(size_t){0}));
}

static void release(Device *device, DeviceAddress address) {
    if (!address) return;
    cuda_wait_for_all(device, &(Error){0});
    FREE(device, cuMemFree_v2(address));
}

static bool allocate_pinned(Device *device, size_t size, void **memory, Error *error) {
    return CALL(device, "pin host memory", error, cuMemHostAlloc(memory, MAX(size, 1), 0));
}

static void release_pinned(Device *device, void *memory) {
    if (!memory) return;
    cuda_wait_for_all(device, &(Error){0});
    FREE(device, cuMemFreeHost(memory));
}

static bool open_queue(Device *device, DeviceQueue **queue, Error *error) {
    CUstream stream = NULL;
    bool opened = CALL(device, "make a CUDA stream", error, cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    *queue = (DeviceQueue *)stream;
    return opened;
}

static void close_queue(Device *device, DeviceQueue *queue) {
    if (!queue) return;
    FREE(device, cuStreamSynchronize((CUstream)queue));
    FREE(device, cuStreamDestroy_v2((CUstream)queue));
}

static bool upload(Device *device, DeviceQueue *queue, DeviceAddress to, const void *from, size_t size,
                   Error *error) {
    return !size ||
           CALL(device, "copy to the GPU", error, cuMemcpyHtoDAsync_v2(to, from, size, (CUstream)queue));
}

static bool download(Device *device, DeviceQueue *queue, void *to, DeviceAddress from, size_t size,
                     Error *error) {
    return !size ||
           CALL(device, "copy from the GPU", error, cuMemcpyDtoHAsync_v2(to, from, size, (CUstream)queue));
}

static bool clear(Device *device, DeviceQueue *queue, DeviceAddress address, size_t size, Error *error) {
    return !size ||
           CALL(device, "clear GPU memory", error, cuMemsetD8Async(address, 0, size, (CUstream)queue));
}

static bool copy(Device *device, DeviceQueue *queue, DeviceAddress to, DeviceAddress from, size_t size,
                 Error *error) {
    return !size || CALL(device, "copy on the GPU", error, cuMemcpyAsync(to, from, size, (CUstream)queue));
}

// The driver has no fill with values of 8 bytes, so the first is copied onwards, in ever larger runs.
static bool fill(Device *device, DeviceQueue *queue, DeviceAddress address, size_t count, const void *value,
                 size_t size, Error *error) {
    const char *action = "fill GPU memory";
    CUstream stream = (CUstream)queue;
    union {
        unsigned char byte;
        unsigned short half;
        unsigned words[2];
    } bits = {0};
    memcpy(&bits, value, size);
    if (!count) return true;
    if (size == 1) return CALL(device, action, error, cuMemsetD8Async(address, bits.byte, count, stream));
    if (size == 2) return CALL(device, action, error, cuMemsetD16Async(address, bits.half, count, stream));
    if (size == 4 || bits.words[0] == bits.words[1])
        return CALL(device, action, error,
                    cuMemsetD32Async(address, bits.words[0], count * size / 4, stream));
    bool filled = CALL(device, action, error, cuMemsetD32Async(address, bits.words[0], 1, stream)) &&
                  CALL(device, action, error, cuMemsetD32Async(address + 4, bits.words[1], 1, stream));
    for (size_t done = 1; filled && done < count; done *= 2)
        filled = copy(device, queue, address + done * size, address, MIN(done, count - done) * size, error);
    return filled;
}

static bool launch(Device *device, DeviceQueue *queue, const DeviceLaunch *request, Error *error) {
    if (!check_launch(device, request, error)) return false;
    DeviceKernel kernel = request->kernel;
    if (request->shared_bytes + (size_t)kernel.static_shared_bytes > DEFAULT_SHARED_BYTES &&
        !CALL(device, "give the kernel its shared memory", error,
              cuFuncSetAttribute(kernel.handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 (int)device->info.max_shared_bytes - kernel.static_shared_bytes)))
        return false;
    KernelArgument argument;
    void *pointers[MAX_PARAMETERS];
    copy_argument(request, &argument);
    pointers[0] = &argument;
    for (int index = 0; index < request->parameter_count; index++)
        pointers[index] = argument.bytes + request->parameters[index].offset;
    DeviceDims blocks = request->blocks, block = request->block;
    return CALL(device, "launch the kernel", error,
                cuLaunchKernel(kernel.handle, blocks.x, blocks.y, blocks.z, block.x, block.y, block.z,
                               (unsigned)request->shared_bytes, (CUstream)queue, pointers, NULL));
}

// A library does not say whether its error has spoilt the context; the next wait does.
static bool call_library(Device *device, DeviceQueue *queue, LibraryCall *call, void *context, Error *error) {
    if (!cuda_enter(cuda_of(device), error)) return false;
    bool succeeded = call(queue, context, error);
    leave(cuda_of(device));
    return succeeded;
}

static bool wait_for(Device *device, DeviceQueue *queue, Error *error) {
    return CALL(device, "finish the work on the GPU", error, cuStreamSynchronize((CUstream)queue));
}

static bool is_busy(Device *device, DeviceQueue *queue, bool *is, Error *error) {
    Cuda *cuda = cuda_of(device);
    if (!cuda_enter(cuda, error)) return false;
    CUresult result = cuda->driver.cuStreamQuery((CUstream)queue);
    *is = result == CUDA_ERROR_NOT_READY;
    return cuda_leave_with(cuda, *is ? CUDA_SUCCESS : result, "ask about a stream", error);
}

static bool build(Device *device, const KernelSource *source, DeviceModule **module, Error *error) {
    Cuda *cuda = cuda_of(device);
    if (!cuda->nvrtc) return fail(error, "%s", cuda->why_no_nvrtc.text);
    Buffer image = {0};
    CUmodule loaded = NULL;
    bool built = nvrtc_compile_cached(cuda->nvrtc, source, cuda->device.info.architecture, &image, error) &&
                 CALL(device, "load the kernel", error, cuModuleLoadData(&loaded, image.data));
    buffer_free(&image);
    *module = (DeviceModule *)loaded;
    return built;
}

static bool find_residency(Device *device, DeviceKernel *kernel, Error *error) {
    for (int size = 0; size < BLOCK_SIZES; size++) {
        int block = SMALLEST_BLOCK << size, blocks = 0;
        if (block <= kernel->max_block_threads &&
            !CALL(device, "inspect the kernel", error,
                  cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel->handle, block, 0)))
            return false;
        kernel->resident_threads[size] = blocks * block;
    }
    return true;
}

static bool find_kernel(Device *device, DeviceModule *module, const char *name, DeviceKernel *kernel,
                        Error *error) {
    CUfunction function = NULL;
    if (!CALL(device, "find the kernel", error, cuModuleGetFunction(&function, (CUmodule)module, name)))
        return fail(error, "%s: %s", name, error->text);
    kernel->handle = function;
    return CALL(device, "inspect the kernel", error,
                cuFuncGetAttribute(&kernel->max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                   function)) &&
           CALL(device, "inspect the kernel", error,
                cuFuncGetAttribute(&kernel->static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                   function)) &&
           find_residency(device, kernel, error);
}

static void unload(Device *device, DeviceModule *module) {
    if (!module) return;
    cuda_wait_for_all(device, &(Error){0});
    FREE(device, cuModuleUnload((CUmodule)module));
}

static void close_device(Device *device) {
    Cuda *cuda = cuda_of(device);
    unload(device, cuda->sort.module);
    if (cuda->context) cuda->driver.cuDevicePrimaryCtxRelease_v2(cuda->gpu);
    nvrtc_close(cuda->nvrtc);
    free(cuda);
}

static const DeviceOps cuda_ops = {
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .upload = upload,
    .download = download,
    .clear = clear,
    .fill = fill,
    .copy = copy,
    .launch = launch,
    .sort = cuda_sort,
    .call_library = call_library,
    .wait = wait_for,
    .is_busy = is_busy,
    .wait_for_all = cuda_wait_for_all,
    .free_memory = free_memory,
    .events = &CUDA_EVENT_OPS,
    .sort_scratch_size = cuda_sort_scratch_size,
    .build = build,
    .find_kernel = find_kernel,
    .unload = unload,
    .modules = &CUDA_MODULE_OPS,
    .close = close_device,
};

static bool start_gpu(Cuda *cuda, int index, int *gpu_count, Error *error) {
    CudaDriver *driver = &cuda->driver;
    if (!cuda_driver_start(driver, gpu_count, error)) return false;
    if (index < 0 || index >= *gpu_count) return fail(error, "the NVIDIA driver sees no GPU %d", index);
    return cuda_describe_gpu(driver, index, &cuda->gpu, &cuda->device.info, error) &&
           cuda_check(driver, driver->cuDevicePrimaryCtxRetain(&cuda->context, cuda->gpu), "open the GPU",
                      error);
}

static void *open_any_nvrtc(void *context) {
    Cuda *cuda = context;
    cuda->nvrtc = nvrtc_open(cuda->driver.cuda_major, ANY_ARCHITECTURE, &cuda->why_no_nvrtc);
    return NULL;
}

// NVRTC loads while the driver starts, before the GPU is known. It is chosen again if it does not fit.
static bool start_gpu_and_nvrtc(Cuda *cuda, int index, int *gpu_count, Error *error) {
    OsThread loader;
    if (!os_thread_start(&loader, open_any_nvrtc, cuda, error)) return false;
    bool started = start_gpu(cuda, index, gpu_count, error);
    os_thread_join(loader);
    if (started && cuda->nvrtc && !nvrtc_knows(cuda->nvrtc, cuda->device.info.architecture)) {
        nvrtc_close(cuda->nvrtc);
        cuda->nvrtc =
            nvrtc_open(cuda->driver.cuda_major, cuda->device.info.architecture, &cuda->why_no_nvrtc);
    }
    return started;
}

static bool check_is_of_use(Cuda *cuda, Error *error) {
    size_t size;
    return cuda->nvrtc || cuda_sort_scratch_size(&cuda->device, TYPE_INT, 2, &size, error) ||
           fail(error, "%s; and %s", cuda->why_no_nvrtc.text, error->text);
}

Device *cuda_open(int index, int *gpu_count, Error *error) {
    Cuda *cuda = malloc(sizeof *cuda);
    if (!cuda) {
        fail(error, "out of memory");
        return NULL;
    }
    *cuda = (Cuda){.device.ops = &cuda_ops, .sort.mutex = OS_MUTEX_INIT};
    if (cuda_driver_load(&cuda->driver, error) && start_gpu_and_nvrtc(cuda, index, gpu_count, error) &&
        check_is_of_use(cuda, error))
        return &cuda->device;
    close_device(&cuda->device);
    return NULL;
}
