// The emulator's memory and queues. It is as strict as the contract allows, so that mistakes show without a
// GPU: queued work runs as late as it may, and every range must lie inside an allocation of the right kind.
#include "device/emulator.h"

#include "base/os_memory.h"
#include "base/os_process.h"
#include "base/os_thread.h"
#include "base/sanitizer.h"
#include "device/contract.h"
#include "device/emulator_checked/grid.h"
#include "device/emulator_generated.h"
#include "device/emulator_grid.h"
#include "device/emulator_sort.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    GAP_BYTES = 64 << 10, // after each allocation, so that an overrun does not land in the next
    MAX_PENDING = 1024    // as on a GPU, a caller who is further ahead waits
};

typedef enum {
    DEVICE_MEMORY = 1,
    PINNED_MEMORY,
    EITHER_MEMORY
} MemoryKind;

typedef struct Allocation {
    struct Allocation *next;
    MemoryKind kind;
    void *start;
    size_t size;
} Allocation;

typedef struct Queue {
    struct Queue *next;
    atomic_uint looks;
    bool failed;
    Error error; // the first, for `wait` to report
} Queue;

typedef struct Module {
    struct Module *next;
    OsLibrary *generated; // or else
    CheckedModule *checked;
} Module;

typedef struct Work {
    struct Work *next;
    Queue *queue;
    enum {
        WORK_COPY,
        WORK_FILL,
        WORK_LAUNCH,
        WORK_SORT
    } kind;
    union {
        struct {
            void *to;
            const void *from;
            size_t size;
        } bytes;
        struct {
            char *to;
            size_t count, size;
            uint64_t value;
        } fill;
        DeviceLaunch launch;
        DeviceSort sort;
    };
} Work;

typedef struct {
    Device device;
    HostCompiler compiler;
    OsMutex lock; // guards the rest, and is held while work runs
    Allocation *allocations;
    size_t allocated;
    Queue *queues;
    Module *modules;
    Work *pending; // of all queues, oldest first
} Emulator;

static Emulator *emulator_of(Device *device) {
    return (Emulator *)device;
}

static void *pointer_to(DeviceAddress address) {
    return (void *)(uintptr_t)address;
}

// Appends the Regions of all allocations and modules.
static void list_memory(const Emulator *emulator, Buffer *regions) {
    for (const Allocation *each = emulator->allocations; each; each = each->next)
        append_region(regions, (Region){(uintptr_t)each->start, each->size, "a buffer", true});
    for (const Module *each = emulator->modules; each; each = each->next)
        if (each->checked) checked_list_memory(each->checked, regions);
}

static void run_kernel(const Emulator *emulator, const DeviceLaunch *launch, Queue *queue) {
    if (queue->failed) return;
    int threads = emulator->device.info.processors;
    Buffer regions = {0};
    Error error;
    if (launch->kernel.is_checked) list_memory(emulator, &regions);
    bool ran = launch->kernel.is_checked ? checked_run_grid(launch, &regions, threads, &error)
                                         : emulator_run_grid(launch, threads, &error);
    buffer_free(&regions);
    if (ran) return;
    queue->failed = true;
    queue->error = error;
}

static void run(const Emulator *emulator, const Work *work) {
    switch (work->kind) {
    case WORK_COPY: memcpy(work->bytes.to, work->bytes.from, work->bytes.size); break;
    case WORK_FILL:
        if (!work->fill.value) memset(work->fill.to, 0, work->fill.count * work->fill.size);
        for (size_t at = 0; work->fill.value && at < work->fill.count; at++)
            memcpy(work->fill.to + at * work->fill.size, &work->fill.value, work->fill.size);
        break;
    case WORK_LAUNCH: run_kernel(emulator, &work->launch, work->queue); break;
    case WORK_SORT:
        emulator_sort(work->sort.type, work->sort.count, pointer_to(work->sort.keys),
                      pointer_to(work->sort.scratch));
        break;
    }
}

// Runs the work of one queue, or of all if `queue` is NULL.
static void run_pending(Emulator *emulator, const Queue *queue) {
    os_lock(&emulator->lock);
    for (Work **link = &emulator->pending; *link;) {
        Work *work = *link;
        if (queue && work->queue != queue) {
            link = &work->next;
            continue;
        }
        *link = work->next;
        run(emulator, work);
        if (work->kind == WORK_LAUNCH) os_free_aligned((void *)work->launch.argument);
        free(work);
    }
    os_unlock(&emulator->lock);
}

static bool enqueue(Device *device, DeviceQueue *queue, Work work, Error *error) {
    Emulator *emulator = emulator_of(device);
    Work *queued = malloc(sizeof *queued);
    if (!queued) return fail(error, "out of memory");
    *queued = work;
    queued->queue = (Queue *)queue;
    os_lock(&emulator->lock);
    Work **link = &emulator->pending;
    int count = 0;
    for (; *link; count++) link = &(*link)->next;
    *link = queued;
    os_unlock(&emulator->lock);
    if (count >= MAX_PENDING) run_pending(emulator, NULL);
    return true;
}

static void *allocate_memory(Device *device, MemoryKind kind, size_t size, Error *error) {
    Emulator *emulator = emulator_of(device);
    Allocation *allocation = malloc(sizeof *allocation);
    void *start = NULL;
    os_lock(&emulator->lock);
    if (allocation && size <= device->info.memory - (kind == DEVICE_MEMORY ? emulator->allocated : 0))
        start = os_allocate_aligned(DEVICE_ALIGNMENT, align_for_device(size) + GAP_BYTES);
    if (start) {
        *allocation = (Allocation){emulator->allocations, kind, start, size};
        emulator->allocations = allocation;
        if (kind == DEVICE_MEMORY) emulator->allocated += size;
    }
    os_unlock(&emulator->lock);
    if (start) __asan_poison_memory_region((char *)start + align_for_device(size), GAP_BYTES);
    if (start) return memset(start, EMULATOR_POISON, size);
    free(allocation);
    fail(error, "cannot allocate %zu bytes: out of memory", size);
    return NULL;
}

static void release_memory(Device *device, void *start) {
    Emulator *emulator = emulator_of(device);
    run_pending(emulator, NULL);
    os_lock(&emulator->lock);
    Allocation **link = &emulator->allocations;
    while (*link && (*link)->start != start) link = &(*link)->next;
    Allocation *allocation = *link;
    if (allocation) {
        *link = allocation->next;
        if (allocation->kind == DEVICE_MEMORY) emulator->allocated -= allocation->size;
        os_free_aligned(start);
        free(allocation);
    }
    os_unlock(&emulator->lock);
}

static bool check_range(Device *device, MemoryKind kind, const void *start, size_t size, Error *error) {
    Emulator *emulator = emulator_of(device);
    bool inside = false;
    os_lock(&emulator->lock);
    for (const Allocation *allocation = emulator->allocations; allocation && !inside;
         allocation = allocation->next)
        inside = allocation->kind & kind &&
                 range_holds((uintptr_t)allocation->start, allocation->size, (uintptr_t)start, size);
    for (const Module *module = emulator->modules; module && !inside; module = module->next)
        inside = kind & DEVICE_MEMORY && module->checked &&
                 checked_has_variable_at(module->checked, (uintptr_t)start, size);
    os_unlock(&emulator->lock);
    return inside || fail(error, "the %zu bytes at %p are not inside one allocation of %s memory", size,
                          start, kind == PINNED_MEMORY ? "pinned" : "device");
}

static bool allocate(Device *device, size_t size, DeviceAddress *address, Error *error) {
    *address = (uintptr_t)allocate_memory(device, DEVICE_MEMORY, size, error);
    return *address != 0;
}

static void release(Device *device, DeviceAddress address) {
    release_memory(device, pointer_to(address));
}

static bool allocate_pinned(Device *device, size_t size, void **memory, Error *error) {
    *memory = allocate_memory(device, PINNED_MEMORY, size, error);
    return *memory != NULL;
}

static bool open_queue(Device *device, DeviceQueue **queue, Error *error) {
    Emulator *emulator = emulator_of(device);
    Queue *opened = calloc(1, sizeof *opened);
    *queue = (DeviceQueue *)opened;
    if (!opened) return fail(error, "out of memory");
    os_lock(&emulator->lock);
    opened->next = emulator->queues;
    emulator->queues = opened;
    os_unlock(&emulator->lock);
    return true;
}

static void close_queue(Device *device, DeviceQueue *handle) {
    Emulator *emulator = emulator_of(device);
    Queue *queue = (Queue *)handle, **link = &emulator->queues;
    if (!queue) return;
    run_pending(emulator, queue);
    os_lock(&emulator->lock);
    while (*link != queue) link = &(*link)->next;
    *link = queue->next;
    os_unlock(&emulator->lock);
    free(queue);
}

static bool copy_between(Device *device, DeviceQueue *queue, void *to, MemoryKind to_kind, const void *from,
                         MemoryKind from_kind, size_t size, Error *error) {
    return !size || (check_range(device, to_kind, to, size, error) &&
                     check_range(device, from_kind, from, size, error) &&
                     enqueue(device, queue, (Work){.kind = WORK_COPY, .bytes = {to, from, size}}, error));
}

static bool upload(Device *device, DeviceQueue *queue, DeviceAddress to, const void *from, size_t size,
                   Error *error) {
    return copy_between(device, queue, pointer_to(to), DEVICE_MEMORY, from, PINNED_MEMORY, size, error);
}

static bool download(Device *device, DeviceQueue *queue, void *to, DeviceAddress from, size_t size,
                     Error *error) {
    return copy_between(device, queue, to, PINNED_MEMORY, pointer_to(from), DEVICE_MEMORY, size, error);
}

static bool copy(Device *device, DeviceQueue *queue, DeviceAddress to, DeviceAddress from, size_t size,
                 Error *error) {
    return copy_between(device, queue, pointer_to(to), EITHER_MEMORY, pointer_to(from), EITHER_MEMORY, size,
                        error);
}

static bool fill(Device *device, DeviceQueue *queue, DeviceAddress address, size_t count, const void *value,
                 size_t size, Error *error) {
    Work work = {.kind = WORK_FILL, .fill = {pointer_to(address), count, size, 0}};
    memcpy(&work.fill.value, value, size);
    return !count || (check_range(device, EITHER_MEMORY, work.fill.to, count * size, error) &&
                      enqueue(device, queue, work, error));
}

static bool clear(Device *device, DeviceQueue *queue, DeviceAddress address, size_t size, Error *error) {
    return fill(device, queue, address, size, "", 1, error);
}

static bool launch(Device *device, DeviceQueue *queue, const DeviceLaunch *request, Error *error) {
    if (!check_launch(device, request, error)) return false;
    KernelArgument *argument = os_allocate_aligned(alignof(KernelArgument), sizeof *argument);
    if (!argument) return fail(error, "out of memory");
    copy_argument(request, argument);
    Work work = {.kind = WORK_LAUNCH, .launch = *request};
    work.launch.argument = argument;
    if (enqueue(device, queue, work, error)) return true;
    os_free_aligned(argument);
    return false;
}

static bool sort_scratch_size(Device *device, JavaType type, size_t count, size_t *size, Error *error) {
    (void)device;
    *size = count * type_size(type);
    return check_sort(type, count, error);
}

static bool sort(Device *device, DeviceQueue *queue, const DeviceSort *request, Error *error) {
    size_t size;
    if (!sort_scratch_size(device, request->type, request->count, &size, error)) return false;
    return !size || (check_range(device, EITHER_MEMORY, pointer_to(request->keys), size, error) &&
                     check_range(device, DEVICE_MEMORY, pointer_to(request->scratch), size, error) &&
                     enqueue(device, queue, (Work){.kind = WORK_SORT, .sort = *request}, error));
}

// For all queues if it is NULL. A failure is reported once.
static bool wait_for(Device *device, DeviceQueue *queue, Error *error) {
    Emulator *emulator = emulator_of(device);
    run_pending(emulator, (Queue *)queue);
    os_lock(&emulator->lock);
    Queue *failed = emulator->queues;
    while (failed && !(failed->failed && (!queue || failed == (Queue *)queue))) failed = failed->next;
    if (failed) {
        failed->failed = false;
        *error = failed->error;
    }
    os_unlock(&emulator->lock);
    return !failed;
}

// Work runs only in a wait. Every other look finds a queue busy, so that callers meet both answers.
static bool is_busy(Device *device, DeviceQueue *queue, bool *is, Error *error) {
    (void)device, (void)error;
    *is = ((Queue *)queue)->looks++ % 2 == 0;
    return true;
}

static bool wait_for_all(Device *device, Error *error) {
    return wait_for(device, NULL, error);
}

typedef struct {
    LibraryCall *call;
    DeviceQueue *queue;
    void *context;
    Error *error;
    bool succeeded;
} LibraryJob;

static void *run_library(void *context) {
    LibraryJob *job = context;
    job->succeeded = job->call(job->queue, job->context, job->error);
    return NULL;
}

// The caller may be a Java thread, whose stack is too small for OpenBLAS.
static bool call_library(Device *device, DeviceQueue *queue, LibraryCall *call, void *context, Error *error) {
    LibraryJob job = {call, queue, context, error, false};
    OsThread thread;
    if (!wait_for(device, queue, error) || !os_thread_start(&thread, run_library, &job, error)) return false;
    os_thread_join(thread);
    return job.succeeded;
}

static bool free_memory(Device *device, size_t *bytes, Error *error) {
    (void)error;
    Emulator *emulator = emulator_of(device);
    os_lock(&emulator->lock);
    *bytes = device->info.memory - emulator->allocated;
    os_unlock(&emulator->lock);
    return true;
}

static bool build(Device *device, const KernelSource *source, DeviceModule **handle, Error *error) {
    Emulator *emulator = emulator_of(device);
    Module *module = calloc(1, sizeof *module);
    *handle = NULL;
    if (!module) return fail(error, "out of memory");
    if (source->users_options)
        module->checked = checked_load(&emulator->compiler, source, error);
    else
        module->generated = emulator_build_generated(&emulator->compiler, source, error);
    if (!module->checked && !module->generated) {
        free(module);
        return false;
    }
    os_lock(&emulator->lock);
    module->next = emulator->modules;
    emulator->modules = module;
    os_unlock(&emulator->lock);
    *handle = (DeviceModule *)module;
    return true;
}

static bool find_kernel(Device *device, DeviceModule *handle, const char *name, DeviceKernel *kernel,
                        Error *error) {
    (void)device;
    const Module *module = (Module *)handle;
    *kernel = module->checked ? checked_find_kernel(module->checked, name)
                              : (DeviceKernel){.handle = (void *)emulator_find_entry(module->generated, name),
                                               .max_block_threads = MAX_BLOCK_THREADS};
    return kernel->handle || fail(error, "cannot find the kernel %s", name);
}

static void unload(Device *device, DeviceModule *handle) {
    Emulator *emulator = emulator_of(device);
    Module *module = (Module *)handle, **link = &emulator->modules;
    run_pending(emulator, NULL);
    if (!module) return;
    os_lock(&emulator->lock);
    while (*link != module) link = &(*link)->next;
    *link = module->next;
    os_unlock(&emulator->lock);
    if (module->checked)
        checked_unload(module->checked);
    else
        os_library_close(module->generated);
    free(module);
}

static bool list_kernels(Device *device, DeviceModule *module, Buffer *names, Error *error) {
    (void)device;
    checked_list_kernels(((Module *)module)->checked, names);
    return !names->failed || fail(error, "out of memory");
}

static bool list_parameters(Device *device, DeviceKernel kernel, Buffer *parameters, Error *error) {
    (void)device;
    checked_list_parameters(kernel.handle, parameters);
    return !parameters->failed || fail(error, "out of memory");
}

static bool find_global(Device *device, DeviceModule *module, const char *name, DeviceAddress *address,
                        size_t *size, Error *error) {
    (void)device;
    return checked_find_variable(((Module *)module)->checked, name, address, size) ||
           fail(error, "cannot find the variable: the module has none of this name that can be written");
}

static const DeviceModuleOps module_ops = {NULL, list_kernels, list_parameters, find_global};

// Memory that was not released is left for a leak checker to find.
static void close_device(Device *device) {
    run_pending(emulator_of(device), NULL);
    host_compiler_free(&emulator_of(device)->compiler);
    free(device);
}

static const DeviceOps emulator_ops = {
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_memory,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .upload = upload,
    .download = download,
    .clear = clear,
    .fill = fill,
    .copy = copy,
    .launch = launch,
    .sort = sort,
    .call_library = call_library,
    .wait = wait_for,
    .is_busy = is_busy,
    .wait_for_all = wait_for_all,
    .free_memory = free_memory,
    .events = &EMULATOR_EVENT_OPS,
    .sort_scratch_size = sort_scratch_size,
    .build = build,
    .find_kernel = find_kernel,
    .unload = unload,
    .modules = &module_ops,
    .close = close_device,
};

bool emulator_may_exist(Error *why_not) {
    HostCompiler compiler;
    if (!host_compiler_find(&compiler, why_not)) return false;
    host_compiler_free(&compiler);
    return true;
}

static Emulator *new_emulator(Error *error) {
    Emulator *emulator = malloc(sizeof *emulator);
    if (!emulator) {
        fail(error, "out of memory");
        return NULL;
    }
    // With one thread, a kernel that needs an atomic and lacks it would never go wrong.
    int threads = MIN(MAX(os_processor_count(), 2), MAX_EMULATOR_THREADS);
    DeviceInfo info = {.name = "emulator",
                       .processors = threads,
                       .threads_per_processor = MAX_BLOCK_THREADS,
                       .float_lanes = 1,
                       .double_lanes = 1,
                       .memory = os_physical_memory() / 2,
                       .max_shared_bytes = DEFAULT_SHARED_BYTES};
    *emulator = (Emulator){.device = {.ops = &emulator_ops, .info = info}, .lock = OS_MUTEX_INIT};
    return emulator;
}

Device *emulator_open(Error *error) {
    Emulator *emulator = new_emulator(error);
    if (emulator && host_compiler_find(&emulator->compiler, error)) return &emulator->device;
    free(emulator);
    return NULL;
}

Device *emulator_open_for_program(CheckedModule *program, Error *error) {
    static Module module;
    Emulator *emulator = new_emulator(error);
    module.checked = program;
    if (emulator) emulator->modules = &module;
    return (Device *)emulator;
}
