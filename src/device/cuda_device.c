// The device table over CUDA's driver API. It works in the GPU's primary context, which it shares with any
// other CUDA code in the process, and which is current only for the length of each call.
#include "device/cuda_device.h"

#include "base/os_thread.h"
#include "device/contract.h"
#include "device/cuda_driver.h"
#include "device/cuda_sort.h"
#include "device/nvrtc.h"

#include <stdlib.h>

typedef struct {
    Device device;
    CudaDriver driver;
    CUdevice gpu;
    int architecture;
    CUcontext context;
    _Atomic CUresult sticky_result; // the first one

    Nvrtc *nvrtc;
    Error why_no_nvrtc;

    OsMutex sort_lock; // guards the loading of the module, which waits for the first sort
    bool sort_tried, sort_loaded;
    SortModule sort;
    Error why_no_sort;
} Cuda;

static Cuda *cuda_of(Device *device) {
    return (Cuda *)device;
}

static void note_result(Cuda *cuda, CUresult result) {
    if (!cuda_is_sticky(result)) return;
    atomic_compare_exchange_strong(&cuda->sticky_result, &(CUresult){CUDA_SUCCESS}, result);
    cuda->device.lost = true;
}

static bool check(Cuda *cuda, CUresult result, const char *action, Error *error) {
    note_result(cuda, result);
    return cuda_check(&cuda->driver, result, action, error);
}

static bool enter(Cuda *cuda, Error *error) {
    return cuda_check(&cuda->driver, cuda->sticky_result, "use the GPU after an earlier error", error) &&
           check(cuda, cuda->driver.cuCtxPushCurrent_v2(cuda->context), "use the GPU", error);
}

static void leave(Cuda *cuda) {
    CUcontext ours;
    cuda->driver.cuCtxPopCurrent_v2(&ours);
}

static bool leave_with(Cuda *cuda, CUresult result, const char *action, Error *error) {
    leave(cuda);
    return check(cuda, result, action, error);
}

// Makes one call of the driver in the device's context. `action` follows "cannot" in the error.
#define CALL(device, action, error, call) \
    (enter(cuda_of(device), error) &&     \
     leave_with(cuda_of(device), cuda_of(device)->driver.call, action, error))

// The same for freeing, which has nobody to report to.
#define FREE(device, call)                          \
    do {                                            \
        Error ignored;                              \
        (void)CALL(device, "free", &ignored, call); \
    } while (0)

static bool allocate(Device *device, size_t size, DeviceAddress *address, Error *error) {
    return CALL(device, "allocate GPU memory", error, cuMemAlloc_v2(address, MAX(size, 1)));
}

// The driver's functions that free usually wait for queued work too, but do not promise it.
static void finish_all_work(Device *device) {
    FREE(device, cuCtxSynchronize());
}

static void release(Device *device, DeviceAddress address) {
    if (!address) return;
    finish_all_work(device);
    FREE(device, cuMemFree_v2(address));
}

static bool allocate_pinned(Device *device, size_t size, void **memory, Error *error) {
    return CALL(device, "pin host memory", error, cuMemHostAlloc(memory, MAX(size, 1), 0));
}

static void release_pinned(Device *device, void *memory) {
    if (!memory) return;
    finish_all_work(device);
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

static bool launch(Device *device, DeviceQueue *queue, const DeviceLaunch *request, Error *error) {
    if (!check_launch(request, error)) return false;
    KernelArgument argument;
    copy_argument(request, &argument);
    return CALL(device, "launch the kernel", error,
                cuLaunchKernel(request->kernel.handle, request->blocks, 1, 1, request->block_threads, 1, 1, 0,
                               (CUstream)queue, (void *[]){&argument}, NULL));
}

static bool wait_for(Device *device, DeviceQueue *queue, Error *error) {
    return CALL(device, "finish the work on the GPU", error, cuStreamSynchronize((CUstream)queue));
}

static bool enter_sort_module(Cuda *cuda, JavaType type, size_t count, Error *error) {
    if (!check_sort(type, count, error)) return false;
    os_lock(&cuda->sort_lock);
    if (!cuda->sort_tried) cuda->sort_loaded = sort_module_load(&cuda->sort, &cuda->why_no_sort);
    cuda->sort_tried = true;
    os_unlock(&cuda->sort_lock);
    return cuda->sort_loaded ? enter(cuda, error) : fail(error, "%s", cuda->why_no_sort.text);
}

// The CUDA runtime numbers the sticky errors as the driver does.
static bool leave_sort_module(Cuda *cuda, int result, Error *error) {
    enum {
        DRIVER_TOO_OLD = 35,
        NO_CODE_FOR_GPU = 209,
        PTX_TOO_NEW = 222
    };
    leave(cuda);
    note_result(cuda, result);
    bool misfit = result == DRIVER_TOO_OLD || result == NO_CODE_FOR_GPU || result == PTX_TOO_NEW;
    return !result ||
           fail(error, "cannot sort on the GPU: %s%s", cuda->sort.jwarp_sort_error_text(result),
                misfit ? "; build jwarp with a CUDA toolkit that fits this GPU and its driver" : "");
}

static bool sort_scratch_size(Device *device, JavaType type, size_t count, size_t *size, Error *error) {
    Cuda *cuda = cuda_of(device);
    return enter_sort_module(cuda, type, count, error) &&
           leave_sort_module(cuda, cuda->sort.jwarp_sort_scratch_size(type, count, size), error);
}

static bool sort(Device *device, DeviceQueue *queue, const DeviceSort *request, Error *error) {
    Cuda *cuda = cuda_of(device);
    return enter_sort_module(cuda, request->type, request->count, error) &&
           leave_sort_module(
               cuda,
               cuda->sort.jwarp_sort(request->type, request->count, request->keys, request->scratch, queue),
               error);
}

static bool build(Device *device, const KernelSource *source, DeviceModule **module, Error *error) {
    Cuda *cuda = cuda_of(device);
    if (!cuda->nvrtc) return fail(error, "%s", cuda->why_no_nvrtc.text);
    Buffer image = {0};
    CUmodule loaded = NULL;
    bool built = nvrtc_compile_cached(cuda->nvrtc, source, cuda->architecture, &image, error) &&
                 CALL(device, "load the kernel", error, cuModuleLoadData(&loaded, image.data));
    buffer_free(&image);
    *module = (DeviceModule *)loaded;
    return built;
}

static bool find_kernel(Device *device, DeviceModule *module, const char *name, DeviceKernel *kernel,
                        Error *error) {
    CUfunction function = NULL;
    if (!CALL(device, "find the kernel", error, cuModuleGetFunction(&function, (CUmodule)module, name)))
        return fail(error, "%s: %s", name, error->text);
    kernel->handle = function;
    return CALL(
        device, "inspect the kernel", error,
        cuFuncGetAttribute(&kernel->max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
}

static void unload(Device *device, DeviceModule *module) {
    if (!module) return;
    finish_all_work(device);
    FREE(device, cuModuleUnload((CUmodule)module));
}

static void close_device(Device *device) {
    Cuda *cuda = cuda_of(device);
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
    .launch = launch,
    .sort = sort,
    .wait = wait_for,
    .sort_scratch_size = sort_scratch_size,
    .build = build,
    .find_kernel = find_kernel,
    .unload = unload,
    .close = close_device,
};

// The driver has no attribute for this.
static int float_lanes_of(int architecture) {
    return architecture == 60 || (architecture >= 70 && architecture <= 80) ? 64 : 128;
}

static bool describe_gpu(Cuda *cuda, Error *error) {
    const CudaDriver *driver = &cuda->driver;
    DeviceInfo *info = &cuda->device.info;
    int major = 0, minor = 0, double_slowdown = 1;
    const struct {
        int attribute, *value;
    } queries[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->processors},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &info->threads_per_processor},
        {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, &double_slowdown},
    };
    CUresult result = driver->cuDeviceGetName(info->name, sizeof info->name, cuda->gpu);
    if (!result) result = driver->cuDeviceTotalMem_v2(&info->memory, cuda->gpu);
    for (size_t i = 0; !result && i < COUNT_OF(queries); i++)
        result = driver->cuDeviceGetAttribute(queries[i].value, queries[i].attribute, cuda->gpu);
    cuda->architecture = major * 10 + minor;
    info->float_lanes = float_lanes_of(cuda->architecture);
    info->double_lanes = MAX(info->float_lanes / MAX(double_slowdown, 1), 1);
    return cuda_check(driver, result, "inspect the GPU", error);
}

static bool start_gpu(Cuda *cuda, int index, int *gpu_count, Error *error) {
    const CudaDriver *driver = &cuda->driver;
    if (!cuda_driver_start(driver, gpu_count, error)) return false;
    if (index < 0 || index >= *gpu_count) return fail(error, "the NVIDIA driver sees no GPU %d", index);
    return cuda_check(driver, driver->cuDeviceGet(&cuda->gpu, index), "find the GPU", error) &&
           describe_gpu(cuda, error) &&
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
    if (started && cuda->nvrtc && !nvrtc_knows(cuda->nvrtc, cuda->architecture)) {
        nvrtc_close(cuda->nvrtc);
        cuda->nvrtc = nvrtc_open(cuda->driver.cuda_major, cuda->architecture, &cuda->why_no_nvrtc);
    }
    return started;
}

static bool check_is_of_use(Cuda *cuda, Error *error) {
    size_t size;
    return cuda->nvrtc || sort_scratch_size(&cuda->device, TYPE_INT, 2, &size, error) ||
           fail(error, "%s; and %s", cuda->why_no_nvrtc.text, error->text);
}

Device *cuda_open(int index, int *gpu_count, Error *error) {
    Cuda *cuda = malloc(sizeof *cuda);
    if (!cuda) {
        fail(error, "out of memory");
        return NULL;
    }
    *cuda = (Cuda){.device.ops = &cuda_ops, .sort_lock = OS_MUTEX_INIT};
    if (cuda_driver_load(&cuda->driver, error) && start_gpu_and_nvrtc(cuda, index, gpu_count, error) &&
        check_is_of_use(cuda, error))
        return &cuda->device;
    close_device(&cuda->device);
    return NULL;
}
