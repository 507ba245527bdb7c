#include "runtime/device_sort.h"

#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/profiler.h"
#include "runtime/together.h"
#include "runtime/tunables.h"
#include "runtime/watch.h"

typedef struct {
    Site *site;
    ArrayPart keys;
    Claim claim;
    int shares;
    DeviceSortResult results[MAX_GPUS];
} SharedSort;

// The keys and as much scratch must fit in the device's memory, and the keys in the host's.
size_t device_sort_piece_count(JavaType type, size_t count) {
    WorkspaceSize room = policy_room();
    size_t on_device = (room.device - MIN(SORT_SLACK_BYTES, room.device / 2)) / 9 * 4;
    return count * type_size(type) / MAX(MIN(on_device, room.host / 9 * 8), SMALLEST_SORT) + 1;
}

// The keys come first in the device's workspace; the host's holds the unsorted ones.
static bool reserve(Gpu *gpu, DeviceSort *sort, Workspace *workspace, Error *error) {
    size_t scratch_size;
    if (!gpu->device->ops->sort_scratch_size(gpu->device, sort->type, sort->count, &scratch_size, error))
        return false;
    WorkspaceSize size = {.host = sort->count * type_size(sort->type)};
    workspace_place(&size.device, size.host);
    size_t scratch = workspace_place(&size.device, scratch_size);
    if (!workspace_reserve(gpu, size, workspace, error)) return false;
    sort->keys = workspace->device;
    sort->scratch = workspace->device + scratch;
    return true;
}

static bool sort_and_wait(Gpu *gpu, const DeviceSort *sort, Error *error) {
    Device *device = gpu->device;
    return device->ops->sort(device, gpu->queue, sort, error) && device->ops->wait(device, gpu->queue, error);
}

// Sorting whatever the workspace holds makes the driver load the kernels now. Memory that is lacking may be
// there for a later sort.
bool device_sort_prepare(Gpu *gpu, JavaType type, size_t count, Error *error) {
    Workspace workspace;
    DeviceSort sort = {.type = type, .count = (count - 1) / device_sort_piece_count(type, count) + 1};
    if (!gpu->device->ops->sort_scratch_size(gpu->device, type, 1, &(size_t){0}, error)) return false;
    if (reserve(gpu, &sort, &workspace, error)) sort_and_wait(gpu, &sort, error);
    return true;
}

static bool sort_piece(Trip *trip, ArrayPart keys, Error *error) {
    Workspace workspace;
    DeviceSort sort = {.type = keys.type, .count = keys.count};
    int64_t start = os_nanos();
    if (!reserve(trip->gpu, &sort, &workspace, error)) return false;
    ArrayTransfer array = {keys, keys, sort.keys - keys.first * type_size(keys.type), NULL, workspace.host};
    bool sorted = transfer_up(trip->gpu, &array, 1, &trip->traffic, error);
    trip->phases.upload += os_lap(&start);
    sorted = sorted && sort_and_wait(trip->gpu, &sort, error);
    trip->phases.kernel += os_lap(&start);
    sorted = sorted && transfer_commit(trip->gpu, &array, 1, &trip->traffic, error);
    trip->phases.commit += os_lap(&start);
    return sorted;
}

static bool make_trip(Site *site, ArrayPart keys, Claim claim, DeviceSortResult *result) {
    Trip trip;
    if (!watch_begin_trip(&trip, claim)) return fail(&result->error, "the device is busy");
    profiler_enter(site, "sort");
    bool sorted = sort_piece(&trip, keys, &result->error);
    profiler_leave();
    trip.outcome = sorted ? TRIP_KEPT : TRIP_FAILED;
    watch_end_trip(&trip, site);
    os_lock(&site->mutex);
    site_record_device_run(site, trip.traffic, trip.phases);
    os_unlock(&site->mutex);
    result->has_tried = true;
    result->kernel_nanos += trip.phases.kernel;
    return sorted;
}

// A piece that fails is tried again if other processes have turned out to leave room only for a smaller one.
static bool sort_pieces(const SharedSort *sort, ArrayPart rest, Claim claim, DeviceSortResult *result) {
    while (rest.count) {
        size_t pieces = device_sort_piece_count(rest.type, rest.count);
        ArrayPart piece = rest;
        piece.count /= pieces;
        claim.nanos = sort->claim.nanos * (double)piece.count / (double)sort->keys.count;
        if (make_trip(sort->site, piece, claim, result)) {
            result->pieces++;
            rest.first += piece.count;
            rest.count -= piece.count;
        } else if (device_sort_piece_count(rest.type, rest.count) <= pieces) {
            return false;
        }
    }
    return true;
}

static void sort_share(int share, void *context) {
    SharedSort *sort = context;
    DeviceSortResult *result = &sort->results[share];
    ArrayPart keys = sort->keys;
    size_t before = keys.count * (size_t)share / (size_t)sort->shares;
    keys.first += before;
    keys.count = keys.count * (size_t)(share + 1) / (size_t)sort->shares - before;
    Claim claim = sort->claim;
    claim.only = engine.options.force && sort->shares > 1 ? fleet_gpu(share) : NULL;
    result->is_sorted = sort_pieces(sort, keys, claim, result);
}

// The JVM's merge takes longer than a whole sort on one GPU, so only keys that need it anyway are shared out.
static int count_shares(ArrayPart keys, Claim claim) {
    if (engine.options.force) return (int)MAX(MIN((size_t)fleet_size(), keys.count), 1);
    size_t pieces = device_sort_piece_count(keys.type, keys.count);
    int free = MAX(fleet_size() - claims_count(), 1);
    if (pieces > (size_t)free) fleet_note_missed(claim.nanos / free / 2);
    return (int)MIN(pieces, (size_t)free);
}

DeviceSortResult device_sort(Site *site, ArrayPart keys, Claim claim) {
    SharedSort sort = {site, keys, claim, .shares = count_shares(keys, claim)};
    together_run(sort.shares, sort_share, &sort);
    DeviceSortResult all = {.is_sorted = true};
    for (const DeviceSortResult *result = sort.results; result < sort.results + sort.shares; result++) {
        all.has_tried |= result->has_tried;
        all.is_sorted &= result->is_sorted;
        all.pieces += result->pieces;
        all.kernel_nanos += result->kernel_nanos;
        if (!result->is_sorted) all.error = result->error;
    }
    return all;
}
