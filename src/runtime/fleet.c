#include "runtime/fleet.h"

#include "base/log.h"
#include "runtime/background.h"
#include "runtime/engine.h"
#include "runtime/host_room.h"
#include "runtime/kernel.h"
#include "runtime/transfer.h"
#include "runtime/tunables.h"

static Gpu gpus[MAX_GPUS];
static atomic_int started, untried;
static atomic_bool is_waiting;
static GpuList allowed;
static _Atomic int64_t missed_nanos;

int fleet_size(void) {
    return started;
}

Gpu *fleet_gpu(int place) {
    return &gpus[place];
}

bool fleet_may_grow(void) {
    return untried;
}

static bool open_gpu(Gpu *gpu, int number, Error *error) {
    gpu->place = (int)(gpu - gpus);
    gpu->number = number;
    return (gpu->device = device_open((DeviceChoice){engine.options.device.kind, number}, error));
}

static void close_gpu(Gpu *gpu) {
    if (gpu->device) gpu->device->ops->close(gpu->device);
    gpu->device = NULL;
}

static int first_number(const GpuList *list) {
    return list->count ? list->numbers[0] : engine.options.device.index;
}

bool fleet_open_first(Error *error) {
    return open_gpu(gpus, first_number(&engine.options.gpus), error);
}

void fleet_close_first(void) {
    close_gpu(gpus);
}

static void release_resources(Gpu *gpu) {
    workspace_release(gpu);
    gpu->device->ops->close_queue(gpu->device, gpu->queue);
    gpu->queue = NULL;
    link_close(&gpu->link);
}

static bool get_resources(Gpu *gpu, Error *error) {
    Device *device = gpu->device;
    device_slow_down(device, engine.options.slowness);
    faulty_wrap(device);
    if (link_open(&gpu->link, device, error) && device->ops->open_queue(device, &gpu->queue, error) &&
        transfer_measure_link(gpu, error))
        return true;
    release_resources(gpu);
    return false;
}

static bool could_have_host_room(size_t bytes, Error *error) {
    return engine.options.force || host_room_at_best() >= bytes ||
           fail(error,
                "the CUDA driver needs %zu MiB of memory beside the Java heap; lower -Xmx, or raise the "
                "container's limit",
                bytes >> 20);
}

bool fleet_lacks_memory_for_now(void) {
    size_t bytes = started ? FURTHER_GPU_HOST_BYTES : FIRST_GPU_HOST_BYTES;
    bool lacks = !engine.options.force && host_room() < bytes && host_room_at_best() >= bytes;
    if (lacks && !is_waiting)
        log_line("%s GPU waits for %zu MiB of the host's memory to be free", started ? "a further" : "the",
                 bytes >> 20);
    is_waiting = lacks;
    return lacks;
}

bool fleet_waits_for_memory(void) {
    return is_waiting && !started;
}

// Slabs are cut to fit on any GPU, so one that other processes have filled would hinder the rest.
static bool has_enough_memory(const Gpu *gpu, Error *error) {
    return workspace_room(gpu).device >= workspace_room(gpus).device / 4 ||
           fail(error, "it has much less memory free than GPU %d", gpus->number);
}

static void start_next(void) {
    Gpu *gpu = &gpus[started];
    Error error;
    int number = allowed.numbers[allowed.count - untried];
    bool has_resources = could_have_host_room(FURTHER_GPU_HOST_BYTES, &error) &&
                         open_gpu(gpu, number, &error) && get_resources(gpu, &error);
    if (has_resources && has_enough_memory(gpu, &error) && kernel_load_all(gpu, &error)) {
        log_line("also using GPU %d, %s", number, gpu->device->info.name);
        started++;
    } else {
        log_line("not using GPU %d: %s", number, error.text);
        if (has_resources) release_resources(gpu);
        close_gpu(gpu);
    }
    untried--;
}

static void grow(Job *job) {
    (void)job;
    int before = started;
    while (untried && started == before && !background_is_stopping() && !fleet_lacks_memory_for_now())
        start_next();
    missed_nanos = 0;
}

void fleet_note_missed(double nanos) {
    static Job job = {.run = grow};
    if (!untried || nanos <= 0) return;
    int64_t more = (int64_t)MIN(nanos, MISSED_GPU_NANOS), before = atomic_fetch_add(&missed_nanos, more);
    if ((double)before < MISSED_GPU_NANOS && (double)(before + more) >= MISSED_GPU_NANOS)
        background_post(&job);
}

// A program may learn only as it runs which GPUs are its own, as a Spark executor does.
static bool read_allowed(Error *error) {
    Buffer property = {0};
    allowed = engine.options.gpus;
    bool is_valid = !engine.host->read_property("jwarp.gpus", &property) ||
                    (property.size ? options_parse_gpus(buffer_text(&property), &allowed, error) ||
                                         fail(error, "the property jwarp.gpus is not valid: %s", error->text)
                                   : fail(error, "the property jwarp.gpus names no GPU"));
    buffer_free(&property);
    return is_valid;
}

bool fleet_start(Error *error) {
    if (!read_allowed(error) || !could_have_host_room(FIRST_GPU_HOST_BYTES, error)) return false;
    int first = first_number(&allowed);
    if (gpus->device && gpus->number != first) close_gpu(gpus);
    if ((!gpus->device && !open_gpu(gpus, first, error)) || !get_resources(gpus, error)) return false;
    if (!allowed.count && !engine.options.names_one_gpu && engine.options.device.kind != DEVICE_EMULATOR)
        allowed.count = device_list_like_first(allowed.numbers, MAX_GPUS);
    log_line("using %s", gpus->device->info.name);
    started = 1;
    untried = MAX(allowed.count - 1, 0);
    while (untried && engine.options.force) start_next();
    return true;
}
