#include "runtime/workspace.h"

#include "base/os_thread.h"
#include "runtime/blocks.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/host_room.h"
#include "runtime/tunables.h"

static void release_device_memory(Gpu *gpu) {
    KeptWorkspace *kept = &gpu->workspace;
    gpu->device->ops->release(gpu->device, kept->held.device);
    kept->held.device = 0;
    kept->device_size = 0;
    if (gpu->place == 0) blocks_trim();
}

static void release_host_memory(Gpu *gpu) {
    KeptWorkspace *kept = &gpu->workspace;
    gpu->device->ops->release_pinned(gpu->device, kept->held.host);
    kept->held.host = NULL;
    kept->host_size = 0;
}

size_t workspace_device_bytes(const Gpu *gpu) {
    return gpu->workspace.device_size + (gpu->place == 0 ? blocks_bytes() : 0);
}

size_t workspace_host_size(const Gpu *gpu) {
    return gpu->workspace.host_size;
}

// The driver needs some memory of its own, for kernels and their stacks, and so may other processes.
bool workspace_take_stock(Gpu *gpu, Error *error) {
    KeptWorkspace *kept = &gpu->workspace;
    size_t free;
    if (!gpu->device->ops->free_memory(gpu->device, &free, error)) return false;
    size_t device = free + workspace_device_bytes(gpu) + (gpu->place == 0 ? blocks_spare_bytes() : 0);
    // All GPUs may grow their workspaces at once.
    size_t host = host_room() / (size_t)MAX(fleet_size(), 1) + kept->host_size;
    kept->device_room = device - MIN(device / 8, DEVICE_MARGIN_BYTES);
    kept->host_room = MAX(host - host / 4, SMALLEST_MEMORY);
    kept->last_stocktaking = os_nanos();
    return true;
}

WorkspaceSize workspace_room(const Gpu *gpu) {
    size_t device = gpu->workspace.device_room;
    return (WorkspaceSize){MIN(device, engine_memory_cap(gpu->number)), gpu->workspace.host_room};
}

// Before it takes more, and now and then while calls may have been cut down to the room that there was.
static bool needs_stocktaking(const KeptWorkspace *kept, WorkspaceSize size) {
    return size.device > kept->device_size || size.host > kept->host_size ||
           ((size.device > kept->device_room / 4 || size.host > kept->host_room / 4) &&
            (double)(kept->last_use - kept->last_stocktaking) > STOCKTAKING_NANOS);
}

// A little more than is needed, so that slowly growing inputs do not allocate on every call.
static size_t with_slack(size_t size, size_t room) {
    return MIN(size + MIN(size / 8, (size_t)16 << 20), room);
}

static bool grow_device_memory(Gpu *gpu, size_t size, Error *error) {
    KeptWorkspace *kept = &gpu->workspace;
    release_device_memory(gpu);
    size_t room = workspace_room(gpu).device;
    room -= MIN(workspace_device_bytes(gpu), room);
    if (size > room) return fail(error, "its arrays do not fit in the device's memory");
    DeviceAddress address;
    if (!gpu->device->ops->allocate(gpu->device, with_slack(size, room), &address, error)) return false;
    kept->held.device = address;
    kept->device_size = with_slack(size, room);
    return true;
}

static bool grow_host_memory(Gpu *gpu, size_t size, Error *error) {
    KeptWorkspace *kept = &gpu->workspace;
    size_t room = kept->host_room;
    void *memory;
    release_host_memory(gpu);
    if (size > room) return fail(error, "there is no memory beside the Java heap for a copy of its arrays");
    if (!gpu->device->ops->allocate_pinned(gpu->device, with_slack(size, room), &memory, error)) return false;
    kept->held.host = memory;
    kept->host_size = with_slack(size, room);
    return true;
}

bool workspace_reserve_behind(Gpu *gpu, WorkspaceSize size, Workspace *workspace, Error *error) {
    KeptWorkspace *kept = &gpu->workspace;
    kept->last_use = os_nanos();
    bool reserved = (!needs_stocktaking(kept, size) || workspace_take_stock(gpu, error)) &&
                    (size.device <= kept->device_size || grow_device_memory(gpu, size.device, error)) &&
                    (size.host <= kept->host_size || grow_host_memory(gpu, size.host, error));
    *workspace = kept->held;
    return reserved;
}

bool workspace_reserve(Gpu *gpu, WorkspaceSize size, Workspace *workspace, Error *error) {
    return (!workspace_is_busy(gpu) || workspace_drain(gpu, error)) &&
           workspace_reserve_behind(gpu, size, workspace, error);
}

void workspace_mark_busy(Gpu *gpu) {
    gpu->workspace.is_busy = true;
}

bool workspace_is_busy(const Gpu *gpu) {
    return gpu->workspace.is_busy;
}

bool workspace_drain(Gpu *gpu, Error *error) {
    gpu->workspace.is_busy = false;
    if (gpu->device->ops->wait(gpu->device, gpu->queue, error)) return true;
    gpu->workspace.failed_drains++;
    return false;
}

unsigned workspace_failed_drains(const Gpu *gpu) {
    return gpu->workspace.failed_drains;
}

void workspace_release(Gpu *gpu) {
    release_device_memory(gpu);
    release_host_memory(gpu);
}

void workspace_release_if_idle(Gpu *gpu) {
    if ((double)(os_nanos() - gpu->workspace.last_use) >= IDLE_NANOS) workspace_release(gpu);
}
