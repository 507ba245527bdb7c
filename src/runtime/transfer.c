#include "runtime/transfer.h"

#include "base/os_thread.h"
#include "runtime/copiers.h"
#include "runtime/engine.h"
#include "runtime/parts.h"
#include "runtime/tunables.h"
#include "runtime/workspace.h"

enum {
    SMALLEST_SLICE_BYTES = 256 << 10,
    SLICES_PER_COPIER = 4,
    MEASURED_BYTES = 32 << 20 // a smaller copy says more about latency than about the link
};

static const char HEAP_FAILED[] = "the JVM had no memory or stack left for a copy";

static _Atomic double bytes_per_nano;

typedef struct {
    const ArrayTransfer *arrays;
    int count;
    bool upward;
    size_t slice_bytes;
    OsMutex mutex;
    int next_array;
    size_t next_element; // counted from the start of that array's part
    atomic_size_t bytes_moved;
    bool failed;
    Error *error;
} Copy;

typedef struct {
    const ArrayTransfer *array;
    ArrayPart part;
    const uint64_t *marks;
} Slice;

static ArrayPart part_to_copy(const Copy *copy, int array) {
    return copy->upward ? copy->arrays[array].read : copy->arrays[array].written;
}

static DeviceAddress device_address(Slice slice) {
    return slice.array->origin + slice.part.first * type_size(slice.part.type);
}

static bool take_slice(Copy *copy, Slice *slice) {
    os_lock(&copy->mutex);
    while (copy->next_array < copy->count &&
           copy->next_element == part_to_copy(copy, copy->next_array).count) {
        copy->next_array++;
        copy->next_element = 0;
    }
    bool taken = !copy->failed && copy->next_array < copy->count;
    if (taken) {
        ArrayPart part = part_to_copy(copy, copy->next_array);
        part.first += copy->next_element;
        part.count = MIN(part.count - copy->next_element, copy->slice_bytes / type_size(part.type));
        *slice = (Slice){&copy->arrays[copy->next_array], part, NULL};
        if (slice->array->marks) slice->marks = slice->array->marks + copy->next_element / MARKS_PER_WORD;
        copy->next_element += part.count;
    }
    os_unlock(&copy->mutex);
    return taken;
}

// Also lets the copier's queues drain, so that no copy is under way when the caller moves on.
static void finish(Copy *copy, Copier *copier, bool succeeded, Error *error) {
    Device *device = engine.device;
    Error later;
    for (int stage = 0; stage < 2; stage++)
        succeeded &= device->ops->wait(device, copier->stages[stage].queue, succeeded ? error : &later);
    if (succeeded) return;
    os_lock(&copy->mutex);
    if (!copy->failed) *copy->error = *error;
    copy->failed = true;
    os_unlock(&copy->mutex);
}

static bool upload_slice(Stage *stage, Slice slice, Error *error) {
    Device *device = engine.device;
    char *bytes = stage->bytes;
    if (slice.array->original)
        bytes =
            slice.array->original + (slice.part.first - slice.array->read.first) * type_size(slice.part.type);
    else if (!device->ops->wait(device, stage->queue, error))
        return false;
    if (!part_read(slice.part, bytes)) return fail(error, "%s", HEAP_FAILED);
    return device->ops->upload(device, stage->queue, device_address(slice), bytes, part_bytes(slice.part),
                               error);
}

static void upload_slices(Copier *copier, void *context) {
    Copy *copy = context;
    Error error;
    bool succeeded = true;
    Slice slice;
    for (int turn = 0; succeeded && take_slice(copy, &slice); turn ^= 1) {
        succeeded = upload_slice(&copier->stages[turn], slice, &error);
        copy->bytes_moved += part_bytes(slice.part);
    }
    finish(copy, copier, succeeded, &error);
}

// Leaves the slice empty when there are no more.
static bool start_download(Copy *copy, Stage *stage, Slice *slice, Error *error) {
    Device *device = engine.device;
    slice->part.count = 0;
    while (!slice->part.count && take_slice(copy, slice))
        if (slice->marks) slice->marks = marks_trim(&slice->part, slice->marks);
    if (!slice->part.count) return true;
    copy->bytes_moved += part_bytes(slice->part);
    return device->ops->download(device, stage->queue, stage->bytes, device_address(*slice),
                                 part_bytes(slice->part), error);
}

static void download_slices(Copier *copier, void *context) {
    Copy *copy = context;
    Device *device = engine.device;
    Error error;
    Slice slices[2];
    bool succeeded = start_download(copy, &copier->stages[0], &slices[0], &error);
    for (int turn = 0; succeeded && slices[turn].part.count; turn ^= 1) {
        succeeded = device->ops->wait(device, copier->stages[turn].queue, &error) &&
                    start_download(copy, &copier->stages[!turn], &slices[!turn], &error);
        if (succeeded && !part_write(slices[turn].part, copier->stages[turn].bytes, slices[turn].marks))
            succeeded = fail(&error, "%s", HEAP_FAILED);
    }
    finish(copy, copier, succeeded, &error);
}

static bool run_copy(const ArrayTransfer *arrays, int count, bool upward, size_t *traffic, Error *error) {
    Copy copy = {.arrays = arrays, .count = count, .upward = upward, .mutex = OS_MUTEX_INIT, .error = error};
    size_t total = 0, plain = 0;
    for (int array = 0; array < count; array++) {
        ArrayPart part = part_to_copy(&copy, array);
        total += part_bytes(part);
        plain += part.column ? 0 : part_bytes(part);
    }
    if (!total) return true;
    copy.slice_bytes = STAGE_BYTES;
    while (copy.slice_bytes > SMALLEST_SLICE_BYTES &&
           total / copy.slice_bytes < (size_t)copiers_count() * SLICES_PER_COPIER)
        copy.slice_bytes /= 2;

    int64_t start = os_nanos();
    copiers_run(upward ? upload_slices : download_slices, &copy, total / copy.slice_bytes);
    *traffic += copy.bytes_moved;
    if (!copy.failed && plain == total && copy.bytes_moved >= MEASURED_BYTES)
        bytes_per_nano = (3 * bytes_per_nano + (double)copy.bytes_moved / (double)(os_nanos() - start)) / 4;
    return !copy.failed;
}

bool transfer_up(const ArrayTransfer *arrays, int count, Traffic *traffic, Error *error) {
    return run_copy(arrays, count, true, &traffic->up, error);
}

// An element that was written but not read may keep its new value: the JVM will write the same one.
static void restore(const ArrayTransfer *array) {
    ArrayPart read = array->read, written = array->written, both = written;
    both.first = MAX(read.first, written.first);
    size_t end = MIN(read.first + read.count, written.first + written.count);
    if (both.first >= end) return;
    both.count = end - both.first;
    part_write(both, array->original + (both.first - read.first) * type_size(read.type),
               array->marks ? array->marks + (both.first - written.first) / MARKS_PER_WORD : NULL);
}

bool transfer_commit(const ArrayTransfer *arrays, int count, Traffic *traffic, Error *error) {
    if (run_copy(arrays, count, false, &traffic->down, error)) return true;
    for (int array = 0; array < count; array++) restore(&arrays[array]);
    return false;
}

DeviceQueue *transfer_queue(void) {
    return copiers_own()->stages[0].queue;
}

double transfer_bytes_per_nano(void) {
    double measured = bytes_per_nano;
    return measured > 0 ? measured : MIN(LINK_BYTES_PER_NANO, engine.cores * COPIER_BYTES_PER_NANO);
}

bool transfer_start(Error *error) {
    enum {
        PROBES = 4
    };
    Device *device = engine.device;
    Workspace workspace;
    if (!copiers_start(error) ||
        !workspace_reserve((WorkspaceSize){.device = STAGE_BYTES}, &workspace, error))
        return false;
    Stage *stage = &copiers_own()->stages[0];
    int64_t quickest = INT64_MAX;
    for (int probe = 0; probe < PROBES; probe++) {
        int64_t start = os_nanos();
        if (!device->ops->upload(device, stage->queue, workspace.device, stage->bytes, STAGE_BYTES, error) ||
            !device->ops->wait(device, stage->queue, error))
            return false;
        int64_t nanos = os_nanos() - start + 1;
        quickest = MIN(quickest, nanos);
    }
    bytes_per_nano = MIN(STAGE_BYTES / (double)quickest, copiers_count() * COPIER_BYTES_PER_NANO);
    return true;
}
