// Work that fails is not done, nor is what follows it in its queue. Every download that no wait has confirmed
// is then filled with garbage.
#include "device/faulty.h"

#include "base/os_thread.h"

#include <string.h>

enum {
    MAX_DEVICES = 8,
    MAX_UNCONFIRMED = 1024,
    GARBAGE = 0x5B
};

typedef struct {
    DeviceOps ops; // first, so that a device's table leads here
    DeviceEventOps events;
    DeviceModuleOps modules;
    const DeviceOps *real;
    Device *device;
    bool is_dead;              // `lost` is set only when an operation has said so
    DeviceQueue *failed_queue; // whose next wait fails
} Wrapper;

typedef struct {
    Device *device;
    DeviceQueue *queue;
    char *to;
    size_t size;
} Download;

typedef enum {
    FATE_DONE,
    FATE_DROPPED, // with no error yet
    FATE_REFUSED
} Fate;

static OsMutex mutex = OS_MUTEX_INIT;
static DeviceFault planned;
static Wrapper wrappers[MAX_DEVICES];
static Download unconfirmed[MAX_UNCONFIRMED];
static int wrapper_count, unconfirmed_count;
static atomic_long operations, held[HELD_KINDS];

static Wrapper *wrapper_of(Device *device) {
    return (Wrapper *)device->ops;
}

#define REAL (wrapper_of(device)->real)

// Counts an operation. `queue` is NULL unless it only queues its work.
static Fate fate_of(Device *device, DeviceQueue *queue, Error *error) {
    Wrapper *wrapper = wrapper_of(device);
    os_lock(&mutex);
    bool strikes = ++operations == planned.operation, can_wait = queue && planned.is_late && !device->lost;
    wrapper->is_dead |= strikes && planned.is_sticky;
    if (strikes && can_wait) wrapper->failed_queue = queue;
    Fate fate = strikes || wrapper->is_dead               ? (can_wait ? FATE_DROPPED : FATE_REFUSED)
                : queue && queue == wrapper->failed_queue ? FATE_DROPPED
                                                          : FATE_DONE;
    if (fate == FATE_REFUSED && wrapper->is_dead) device->lost = true;
    os_unlock(&mutex);
    if (fate == FATE_REFUSED) fail(error, "the option fail has made the device fail");
    return fate;
}

static bool works(Device *device, Error *error) {
    return fate_of(device, NULL, error) == FATE_DONE;
}

static bool enqueued(Fate fate, bool was_done) {
    return fate == FATE_DROPPED || was_done;
}

#define ENQUEUE(operation, ...)                \
    Fate fate = fate_of(device, queue, error); \
    return enqueued(fate, fate == FATE_DONE && REAL->operation(device, queue, __VA_ARGS__, error))

static bool acquired(HeldKind kind, bool succeeded) {
    held[kind] += succeeded;
    return succeeded;
}

// For all of the device's queues if `queue` is NULL. Returns whether their work has succeeded.
static bool settle(Device *device, DeviceQueue *queue, bool succeeded, Error *error) {
    Wrapper *wrapper = wrapper_of(device);
    os_lock(&mutex);
    if (wrapper->failed_queue && (!queue || queue == wrapper->failed_queue)) {
        succeeded = fail(error, "the option fail has made queued work fail");
        wrapper->failed_queue = NULL;
    }
    for (Download *each = unconfirmed + unconfirmed_count; each-- > unconfirmed;) {
        if (each->device != device || (queue && each->queue != queue)) continue;
        if (!succeeded) memset(each->to, GARBAGE, each->size);
        *each = unconfirmed[--unconfirmed_count];
    }
    os_unlock(&mutex);
    return succeeded;
}

static bool wait_for_queue(Device *device, DeviceQueue *queue, Error *error) {
    return settle(device, queue, REAL->wait(device, queue, error) && works(device, error), error);
}

static bool is_busy(Device *device, DeviceQueue *queue, bool *is, Error *error) {
    return REAL->is_busy(device, queue, is, error) && works(device, error);
}

static bool wait_for_all(Device *device, Error *error) {
    return settle(device, NULL, REAL->wait_for_all(device, error) && works(device, error), error);
}

static bool allocate(Device *device, size_t size, DeviceAddress *address, Error *error) {
    return acquired(HELD_MEMORY, works(device, error) && REAL->allocate(device, size, address, error));
}

static void release(Device *device, DeviceAddress address) {
    held[HELD_MEMORY] -= address != 0;
    REAL->release(device, address);
}

static bool allocate_pinned(Device *device, size_t size, void **memory, Error *error) {
    return acquired(HELD_PINNED, works(device, error) && REAL->allocate_pinned(device, size, memory, error));
}

// The downloads have been made by now, and their memory may be this.
static void release_pinned(Device *device, void *memory) {
    held[HELD_PINNED] -= memory != NULL;
    os_lock(&mutex);
    for (int index = 0; memory && index < unconfirmed_count; index++)
        if (unconfirmed[index].device == device) unconfirmed[index].size = 0;
    os_unlock(&mutex);
    REAL->release_pinned(device, memory);
}

static bool open_queue(Device *device, DeviceQueue **queue, Error *error) {
    return acquired(HELD_QUEUES, works(device, error) && REAL->open_queue(device, queue, error));
}

static void close_queue(Device *device, DeviceQueue *queue) {
    if (!queue) return;
    held[HELD_QUEUES]--;
    settle(device, queue, true, &(Error){0});
    REAL->close_queue(device, queue);
}

static bool upload(Device *device, DeviceQueue *queue, DeviceAddress to, const void *from, size_t size,
                   Error *error) {
    ENQUEUE(upload, to, from, size);
}

static bool download(Device *device, DeviceQueue *queue, void *to, DeviceAddress from, size_t size,
                     Error *error) {
    Fate fate = fate_of(device, queue, error);
    if (fate != FATE_DONE) {
        memset(to, GARBAGE, size);
        return fate == FATE_DROPPED;
    }
    os_lock(&mutex);
    if (unconfirmed_count < MAX_UNCONFIRMED)
        unconfirmed[unconfirmed_count++] = (Download){device, queue, to, size};
    os_unlock(&mutex);
    return REAL->download(device, queue, to, from, size, error);
}

static bool clear(Device *device, DeviceQueue *queue, DeviceAddress address, size_t size, Error *error) {
    ENQUEUE(clear, address, size);
}

static bool fill(Device *device, DeviceQueue *queue, DeviceAddress address, size_t count, const void *value,
                 size_t size, Error *error) {
    ENQUEUE(fill, address, count, value, size);
}

static bool copy(Device *device, DeviceQueue *queue, DeviceAddress to, DeviceAddress from, size_t size,
                 Error *error) {
    ENQUEUE(copy, to, from, size);
}

static bool launch(Device *device, DeviceQueue *queue, const DeviceLaunch *request, Error *error) {
    ENQUEUE(launch, request);
}

static bool sort(Device *device, DeviceQueue *queue, const DeviceSort *request, Error *error) {
    ENQUEUE(sort, request);
}

// The call itself runs at once, so it cannot be dropped in silence.
static bool call_library(Device *device, DeviceQueue *queue, LibraryCall *call, void *context, Error *error) {
    return wait_for_queue(device, queue, error) && REAL->call_library(device, queue, call, context, error);
}

static bool free_memory(Device *device, size_t *bytes, Error *error) {
    return works(device, error) && REAL->free_memory(device, bytes, error);
}

static bool sort_scratch_size(Device *device, JavaType type, size_t count, size_t *size, Error *error) {
    return works(device, error) && REAL->sort_scratch_size(device, type, count, size, error);
}

static bool build(Device *device, const KernelSource *source, DeviceModule **module, Error *error) {
    return acquired(HELD_MODULES, works(device, error) && REAL->build(device, source, module, error));
}

static bool load(Device *device, const void *image, size_t size, DeviceModule **module, Buffer *log,
                 Error *error) {
    return acquired(HELD_MODULES,
                    works(device, error) && REAL->modules->load(device, image, size, module, log, error));
}

static bool find_kernel(Device *device, DeviceModule *module, const char *name, DeviceKernel *kernel,
                        Error *error) {
    return works(device, error) && REAL->find_kernel(device, module, name, kernel, error);
}

static void unload(Device *device, DeviceModule *module) {
    held[HELD_MODULES] -= module != NULL;
    REAL->unload(device, module);
}

// An event must not happen after work that has failed, so the failure is reported here.
static bool record(Device *device, DeviceQueue *queue, DeviceEvent **event, Error *error) {
    return acquired(HELD_EVENTS, wait_for_queue(device, queue, error) &&
                                     REAL->events->record(device, queue, event, error));
}

static bool wait_for_event(Device *device, DeviceEvent *event, Error *error) {
    return works(device, error) && REAL->events->wait(device, event, error);
}

static bool hold_back(Device *device, DeviceQueue *queue, DeviceEvent *event, Error *error) {
    ENQUEUE(events->hold_back, event);
}

static void close_event(Device *device, DeviceEvent *event) {
    held[HELD_EVENTS] -= event != NULL;
    REAL->events->close(device, event);
}

static void close_device(Device *device) {
    Wrapper *wrapper = wrapper_of(device);
    os_lock(&mutex);
    wrapper->device = NULL;
    os_unlock(&mutex);
    device->ops = wrapper->real;
    device->ops->close(device);
}

static const DeviceOps faulty_ops = {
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
    .sort = sort,
    .call_library = call_library,
    .wait = wait_for_queue,
    .is_busy = is_busy,
    .wait_for_all = wait_for_all,
    .free_memory = free_memory,
    .sort_scratch_size = sort_scratch_size,
    .build = build,
    .find_kernel = find_kernel,
    .unload = unload,
    .close = close_device,
};

void faulty_wrap(Device *device) {
    os_lock(&mutex);
    Wrapper *wrapper = planned.is_planned && wrapper_count < MAX_DEVICES ? &wrappers[wrapper_count++] : NULL;
    if (wrapper) {
        const DeviceOps *real = device->ops;
        *wrapper = (Wrapper){faulty_ops, *real->events, *real->modules, .real = real, .device = device};
        wrapper->events.record = record;
        wrapper->events.wait = wait_for_event;
        wrapper->events.hold_back = hold_back;
        wrapper->events.close = close_event;
        if (real->modules->load) wrapper->modules.load = load;
        wrapper->ops.events = &wrapper->events;
        wrapper->ops.modules = &wrapper->modules;
        device->ops = &wrapper->ops;
    }
    os_unlock(&mutex);
}

void faulty_plan(DeviceFault fault) {
    os_lock(&mutex);
    planned = fault;
    operations = 0;
    os_unlock(&mutex);
}

long faulty_operations(void) {
    return operations;
}

long faulty_held(HeldKind kind) {
    return held[kind];
}

void faulty_revive(void) {
    os_lock(&mutex);
    for (Wrapper *wrapper = wrappers; wrapper < wrappers + wrapper_count; wrapper++) {
        if (!wrapper->device || !wrapper->is_dead) continue;
        wrapper->device->lost = wrapper->is_dead = false;
        wrapper->failed_queue = NULL;
    }
    os_unlock(&mutex);
}
