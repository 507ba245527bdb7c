#include "runtime/transfer.h"

#include "base/os_thread.h"
#include "runtime/claims.h"
#include "runtime/conveyor.h"
#include "runtime/copiers.h"
#include "runtime/engine.h"
#include "runtime/parts.h"
#include "runtime/tunables.h"

enum {
    MEASURED_BYTES = 32 << 20 // a smaller copy says more about latency than about the link
};

static _Atomic double bytes_per_nano;

static bool are_plain(const Steps *steps) {
    for (const ArrayTransfer *piece = steps->pieces; piece < steps->pieces + steps->count; piece++)
        if (piece->read.column || piece->written.column) return false;
    return true;
}

// Only offloads have `traffic`.
static bool convey(Link *link, ConveyorOrder order, StepsRun *run, Traffic *traffic, Error *error) {
    int64_t start = os_nanos();
    int rivals = claims_count();
    order.most_threads = copiers_count() / MAX(rivals, 1);
    Traffic moved;
    bool succeeded = conveyor_run(link, &order, run, &moved, error);
    if (!traffic) return succeeded;
    traffic->up += moved.up;
    traffic->down += moved.down;
    size_t bytes = moved.up + moved.down;
    if (succeeded && rivals == 1 && bytes >= MEASURED_BYTES && !order.steps.run && are_plain(&order.steps))
        bytes_per_nano = (3 * bytes_per_nano + (double)bytes / (double)(os_nanos() - start)) / 4;
    return succeeded;
}

static bool copy(Link *link, const ArrayTransfer *arrays, int count, bool goes_up, Traffic *traffic,
                 Error *error) {
    ConveyorOrder order = {{arrays, count, .steps = 1}, goes_up, .goes_down = !goes_up};
    return !count || convey(link, order, &(StepsRun){0}, traffic, error);
}

bool transfer_up(Gpu *gpu, const ArrayTransfer *arrays, int count, Traffic *traffic, Error *error) {
    return copy(&gpu->link, arrays, count, true, traffic, error);
}

bool transfer_across(Link *link, const ArrayTransfer *array, Error *error) {
    return copy(link, array, 1, array->read.count, NULL, error);
}

bool transfer_overlapped(Gpu *gpu, const Steps *steps, StepsRun *run, Traffic *traffic, Error *error) {
    return convey(&gpu->link, (ConveyorOrder){*steps, .goes_up = true, .goes_down = true}, run, traffic,
                  error);
}

// An element that was written but not read may keep its new value: the JVM will write the same one.
void transfer_restore(const ArrayTransfer *array) {
    ArrayPart read = array->read, written = array->written, both = written;
    both.first = MAX(read.first, written.first);
    size_t end = MIN(read.first + read.count, written.first + written.count);
    if (both.first >= end) return;
    both.count = end - both.first;
    part_write(both, array->original + (both.first - read.first) * type_size(read.type),
               array->marks ? array->marks + (both.first - written.first) / MARKS_PER_WORD : NULL);
}

bool transfer_commit(Gpu *gpu, const ArrayTransfer *arrays, int count, Traffic *traffic, Error *error) {
    if (copy(&gpu->link, arrays, count, false, traffic, error)) return true;
    for (int array = 0; array < count; array++) transfer_restore(&arrays[array]);
    return false;
}

double transfer_bytes_per_nano(void) {
    double measured = bytes_per_nano;
    return measured > 0 ? measured : MIN(LINK_BYTES_PER_NANO, engine.cores * COPIER_BYTES_PER_NANO);
}

bool transfer_measure_link(Gpu *gpu, Error *error) {
    enum {
        PROBES = 4,
        PROBE_BYTES = TRACK_PLACES * LARGEST_SLICE_BYTES
    };
    Device *device = gpu->device;
    const Link *link = &gpu->link;
    DeviceQueue *queue = link->queues[TRACK_UP][0];
    Workspace workspace;
    if (!workspace_reserve(gpu, (WorkspaceSize){.device = PROBE_BYTES}, &workspace, error)) return false;
    int64_t quickest = INT64_MAX;
    for (int probe = 0; probe < PROBES; probe++) {
        int64_t start = os_nanos();
        if (!device->ops->upload(device, queue, workspace.device, link->stages, PROBE_BYTES, error) ||
            !device->ops->wait(device, queue, error))
            return false;
        int64_t nanos = os_nanos() - start + 1;
        quickest = MIN(quickest, nanos);
    }
    if (gpu->place == 0)
        bytes_per_nano = MIN((double)PROBE_BYTES / (double)quickest, copiers_count() * COPIER_BYTES_PER_NANO);
    return true;
}
