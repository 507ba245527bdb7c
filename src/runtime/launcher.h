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
    Device *device;
    DeviceQueue *queue;
    struct jw_exit_log *exits;
    bool compacts; // some elements may have no output
} Launcher;

// batches.c: runs the kernels. The status is LAUNCH_COMMITTED if there is something to commit; the marks and
// the counts of kept objects are then on the host.
LaunchStatus run_batches(const Launcher *launcher);

// harvest.c: what a kernel makes besides its stores.
// Creates the kept objects and the outputs, which the program cannot see yet, and fetches the deltas.
bool harvest(const Launcher *launcher, Buffer *deltas);
bool apply_deltas(const Launcher *launcher, Buffer *deltas);

static inline DeviceAddress device_address(const Launcher *launcher, size_t offset) {
    return launcher->workspace.device + offset;
}

// Where a column's entry 0 would lie.
static inline DeviceAddress column_origin(const Launcher *launcher, const Slot *slot) {
    const ColumnPlace *place = &launcher->layout->columns[slot->id];
    return device_address(launcher, place->data) - place->first_held * type_size(slot->type);
}

static inline bool queue_download(const Launcher *launcher, size_t host_offset, size_t device_offset,
                                  size_t size) {
    return launcher->device->ops->download(
        launcher->device, launcher->queue, launcher->workspace.host + host_offset,
        device_address(launcher, device_offset), size, &launcher->result->error);
}

static inline bool wait_for_queue(const Launcher *launcher) {
    return launcher->device->ops->wait(launcher->device, launcher->queue, &launcher->result->error);
}
