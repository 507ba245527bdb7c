// The state of one launch, shared by launch.c, batches.c and harvest.c.
#pragma once

#include "runtime/launch.h"

typedef struct {
    Assessment *assessment;
    const Program *program;
    const Layout *layout;
    const LaunchOrder *order;
    LaunchResult *result;
    Workspace workspace;
    Gpu *gpu;
    const LoadedKernel *kernel;
    Device *device;
    DeviceQueue *queue;
    int companions; // launches like its own that may run beside each
    struct jw_exit_log *exits;
    bool compacts;  // some elements may have no output
    bool keeps_log; // an element may exit or have been given to the JVM, or the terminal has a status
} Launcher;

// Some of the slab's elements, counted from its first.
typedef struct {
    uint64_t from, to;
    // If these are set, their written parts are committed after this step. No element may exit then.
    const ArrayTransfer *pieces;
    int count;
} Step;

// batches.c: runs the kernels. The status is LAUNCH_COMMITTED if there is something to commit; after the last
// step the marks and the counts of kept objects are on the host.
LaunchStatus run_batches(const Launcher *launcher, const Step *step);

// Only queues a step, whose pieces must need no marks.
bool queue_step(const Launcher *launcher, const Step *step);

// overlap.c: copies the arrays up and runs the kernels, in steps if that pays. Returns as run_batches does,
// and sets `*count` to 0 if it has committed the arrays too.
LaunchStatus run_overlapped(const Launcher *launcher, ArrayTransfer *arrays, int *count);

// harvest.c: what a kernel makes besides its stores.
// Creates the kept objects and the outputs, which the program cannot see yet, and fetches the deltas.
bool harvest(const Launcher *launcher, Buffer *deltas);
bool apply_deltas(const Launcher *launcher, Buffer *deltas);

static inline uint64_t slab_size(const Launcher *launcher) {
    Range elements = launcher->assessment->binding.values.elements;
    return (uint64_t)(elements.high - elements.low) + 1;
}

static inline DeviceAddress device_address(const Launcher *launcher, size_t offset) {
    return launcher->workspace.device + offset;
}

// Where a column's entry 0 would lie.
static inline DeviceAddress column_origin(const Launcher *launcher, const Slot *slot) {
    const ColumnPlace *place = &launcher->layout->columns[slot->id];
    if (place->resident.data) return place->resident.data;
    return device_address(launcher, place->data) - place->first_held * type_size(slot->type);
}

static inline bool queue_download(const Launcher *launcher, size_t host_offset, size_t device_offset,
                                  size_t size) {
    return launcher->device->ops->download(
        launcher->device, launcher->queue, launcher->workspace.host + host_offset,
        device_address(launcher, device_offset), size, &launcher->result->error);
}

static inline bool wait_for_queue(const Launcher *launcher) {
    return workspace_drain(launcher->gpu, &launcher->result->error);
}
