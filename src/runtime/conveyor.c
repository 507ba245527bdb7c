// The link is fastest with large loads, but one thread would take a millisecond to fill or empty one. So all
// copiers work on the same load, a slice each. Loads and steps go along three tracks. Each load or step has a
// queue of its own and may end before an older one, but its arrival counts only after that one's.
#include "runtime/conveyor.h"

#include "base/os_thread.h"
#include "runtime/copiers.h"
#include "runtime/parts.h"

enum {
    SMALLEST_LOAD_BYTES = 2 * LARGEST_SLICE_BYTES,
    FEWEST_LOADS = 8, // the link is idle while the first is filled and the last one emptied
    SLICES_PER_LOAD = 8,
    FEWEST_WHOLE_LOADS = 64,
    DOWNLOADS_AHEAD = 4, // the fastest of 2 to 8 on two kinds of Xeon
    LOOK_NANOS = 15000,
    // To sleep and be woken takes longer than most waits.
    SPIN_NANOS = 300000,
    LOCK_TRIES = 1000
};

// A step is a load with nothing in it.
typedef struct {
    ArrayPart part;
    const uint64_t *marks;
    char *bytes;
    DeviceAddress origin;
    DeviceQueue *queue;
    int step;
    size_t dealt, copied; // entries
    bool is_queued;
} Load;

typedef struct {
    int piece;    // what is next to be loaded
    size_t entry; // counted from the start of that piece's part
    Load loads[TRACK_PLACES];
    // The counts of loads that have been begun, that the device is done with, and whose places are free
    // again.
    int opened, arrived, closed;
    bool is_watched;
    int64_t next_look;
} Track;

typedef struct {
    const Steps *steps;
    Link *link;
    size_t load_bytes, slice_bytes;
    bool empties_whole_loads;
    OsMutex mutex;
    OsCondition progressed;
    atomic_int events;
    Track tracks[TRACKS];
    bool is_starting, failed;
    int64_t running_since;
    double running_nanos;
    Traffic moved;
    Error *error;
} Conveyor;

typedef struct {
    enum {
        TASK_NONE,
        TASK_START, // a step
        TASK_FETCH,
        TASK_FILL,
        TASK_EMPTY,
        TASK_LOOK, // whether a load has arrived
        TASK_WAIT
    } kind;
    TrackKind track;
    Load *load;
    size_t first, count; // a slice's entries in its load
} Task;

static Load *load_at(Track *track, int number) {
    return &track->loads[number % TRACK_PLACES];
}

// Moves the track on to what is still to be loaded. The part is empty at the end.
static ArrayPart next_part(Conveyor *conveyor, TrackKind kind) {
    Track *track = &conveyor->tracks[kind];
    for (; track->piece < conveyor->steps->count * conveyor->steps->steps; track->piece++, track->entry = 0) {
        const ArrayTransfer *piece = &conveyor->steps->pieces[track->piece];
        ArrayPart part = kind == TRACK_UP ? piece->read : piece->written;
        if (track->entry < part.count)
            return part_slice(part, track->entry, conveyor->load_bytes / type_size(part.type));
    }
    return (ArrayPart){0};
}

// Of the next part; after the last, the number of steps.
static int next_step(Conveyor *conveyor, TrackKind kind) {
    return next_part(conveyor, kind).count ? conveyor->tracks[kind].piece / conveyor->steps->count
                                           : conveyor->steps->steps;
}

static int steps_done(const Conveyor *conveyor) {
    return conveyor->steps->run ? conveyor->tracks[TRACK_STEPS].arrived : conveyor->steps->steps;
}

static Load *open_load(Conveyor *conveyor, TrackKind kind, int step) {
    Track *track = &conveyor->tracks[kind];
    int place = track->opened++ % TRACK_PLACES;
    Load *load = &track->loads[place];
    *load = (Load){.queue = conveyor->link->queues[kind][place], .step = step};
    if (kind == TRACK_STEPS) return load;
    const ArrayTransfer *piece = &conveyor->steps->pieces[track->piece];
    load->part = next_part(conveyor, kind);
    load->origin = piece->origin;
    load->bytes = kind == TRACK_UP && piece->original
                      ? piece->original + track->entry * type_size(load->part.type)
                      : link_stage(conveyor->link, kind, place);
    if (kind == TRACK_DOWN && piece->marks) load->marks = piece->marks + track->entry / MARKS_PER_WORD;
    track->entry += load->part.count;
    return load;
}

static Task start_step(Conveyor *conveyor) {
    Track *steps = &conveyor->tracks[TRACK_STEPS], *up = &conveyor->tracks[TRACK_UP];
    if (conveyor->is_starting || steps->opened - steps->arrived >= conveyor->steps->abreast) return (Task){0};
    int supplied = up->arrived < up->opened ? load_at(up, up->arrived)->step : next_step(conveyor, TRACK_UP);
    if (steps->opened == supplied) return (Task){0};
    conveyor->is_starting = true;
    if (steps->opened == steps->arrived) conveyor->running_since = os_nanos();
    return (Task){TASK_START, TRACK_STEPS, .load = open_load(conveyor, TRACK_STEPS, steps->opened)};
}

static Task start_download(Conveyor *conveyor) {
    Track *down = &conveyor->tracks[TRACK_DOWN];
    int step = next_step(conveyor, TRACK_DOWN);
    if (step >= steps_done(conveyor) || down->opened - down->closed == TRACK_PLACES ||
        down->opened - down->arrived == DOWNLOADS_AHEAD)
        return (Task){0};
    return (Task){TASK_FETCH, TRACK_DOWN, .load = open_load(conveyor, TRACK_DOWN, step)};
}

// The first of the loads from `number` up to `end` that has slices left to deal.
static Load *load_with_slices(Track *track, int number, int end) {
    for (; number < end; number++)
        if (load_at(track, number)->dealt < load_at(track, number)->part.count) return load_at(track, number);
    return NULL;
}

// A task whose slice is still to be cut.
static Task find_slices(Conveyor *conveyor) {
    Track *up = &conveyor->tracks[TRACK_UP], *down = &conveyor->tracks[TRACK_DOWN];
    Load *load = load_with_slices(down, down->closed, down->arrived);
    if (load) return (Task){TASK_EMPTY, TRACK_DOWN, .load = load};
    load = load_with_slices(up, up->arrived, up->opened);
    int step = next_step(conveyor, TRACK_UP);
    if (!load && step < conveyor->steps->steps && up->opened - up->closed < TRACK_PLACES)
        load = open_load(conveyor, TRACK_UP, step);
    return (Task){load ? TASK_FILL : TASK_NONE, TRACK_UP, .load = load};
}

// A thread that has slices to copy only looks, and not often.
static Task watch_a_track(Conveyor *conveyor, bool has_slices) {
    int64_t now = os_nanos();
    for (TrackKind kind = TRACK_UP; kind < TRACKS; kind++) {
        Track *track = &conveyor->tracks[kind];
        Load *load = load_at(track, track->arrived);
        if (track->arrived == track->opened || !load->is_queued || track->is_watched ||
            (has_slices && now < track->next_look))
            continue;
        track->is_watched = true;
        return (Task){has_slices ? TASK_LOOK : TASK_WAIT, kind, .load = load};
    }
    return (Task){0};
}

// With copies both ways the host's memory is the limit, and HotSpot passes the caches only in a copy of
// megabytes. The last loads are still shared, since nothing hides their time.
static size_t slice_bytes(Conveyor *conveyor, Task slice) {
    bool is_whole = conveyor->empties_whole_loads && slice.kind == TASK_EMPTY && !slice.load->part.column &&
                    !slice.load->marks && next_part(conveyor, TRACK_DOWN).count;
    return is_whole ? conveyor->load_bytes : conveyor->slice_bytes;
}

// Needs the mutex, as do the two that follow.
static Task next_task(Conveyor *conveyor) {
    Task task = start_step(conveyor);
    if (task.kind == TASK_NONE) task = start_download(conveyor);
    if (task.kind != TASK_NONE) return task;
    Task slice = find_slices(conveyor);
    task = watch_a_track(conveyor, slice.kind != TASK_NONE);
    if (task.kind != TASK_NONE || slice.kind == TASK_NONE) return task;
    Load *load = slice.load;
    slice.first = load->dealt;
    slice.count =
        MIN(load->part.count - load->dealt, slice_bytes(conveyor, slice) / type_size(load->part.type));
    load->dealt += slice.count;
    return slice;
}

static void announce_progress(Conveyor *conveyor) {
    conveyor->events++;
    os_wake_all(&conveyor->progressed);
}

static void close_loads(Conveyor *conveyor, TrackKind kind) {
    Track *track = &conveyor->tracks[kind];
    for (; track->closed < track->arrived; track->closed++) {
        const Load *load = load_at(track, track->closed);
        if (load->copied < load->part.count) break;
        if (kind != TRACK_STEPS)
            *(kind == TRACK_UP ? &conveyor->moved.up : &conveyor->moved.down) += part_bytes(load->part);
    }
    announce_progress(conveyor);
}

static void lock(Conveyor *conveyor) {
    for (int tries = 0; tries < LOCK_TRIES; tries++)
        if (os_try_lock(&conveyor->mutex)) return;
    os_lock(&conveyor->mutex);
}

static void note_arrival(Conveyor *conveyor, TrackKind kind) {
    Track *track = &conveyor->tracks[kind];
    if (++track->arrived == track->opened && kind == TRACK_STEPS)
        conveyor->running_nanos += os_lap(&conveyor->running_since);
    close_loads(conveyor, kind);
}

static void note_queued(Conveyor *conveyor, Task task) {
    task.load->is_queued = true;
    announce_progress(conveyor);
}

// Each of these is called with the mutex, and lets go of it while it works.

static bool run_start(Conveyor *conveyor, Task task) {
    os_unlock(&conveyor->mutex);
    bool started = conveyor->steps->run(task.load->step, task.load->queue, conveyor->steps->context);
    lock(conveyor);
    conveyor->is_starting = false;
    note_queued(conveyor, task);
    if (started && conveyor->steps->abreast == 1) note_arrival(conveyor, TRACK_STEPS);
    return started;
}

static bool run_link(Conveyor *conveyor, Task task, Error *error) {
    Device *device = conveyor->link->device;
    Load *load = task.load;
    os_unlock(&conveyor->mutex);
    if (load->marks) load->marks = marks_trim(&load->part, load->marks);
    DeviceAddress address = load->origin + load->part.first * type_size(load->part.type);
    size_t size = part_bytes(load->part);
    bool queued = task.track == TRACK_UP
                      ? device->ops->upload(device, load->queue, address, load->bytes, size, error)
                      : device->ops->download(device, load->queue, load->bytes, address, size, error);
    lock(conveyor);
    note_queued(conveyor, task);
    return queued;
}

static bool run_slice(Conveyor *conveyor, Task task, int copier, Error *error) {
    Load *load = task.load;
    ArrayPart slice = part_slice(load->part, task.first, task.count);
    char *bytes = load->bytes + task.first * type_size(slice.type);
    const uint64_t *marks = load->marks ? load->marks + task.first / MARKS_PER_WORD : NULL;
    os_unlock(&conveyor->mutex);
    bool copied =
        task.kind == TASK_FILL
            ? part_read_for_device(slice, bytes, conveyor->link->trays + (size_t)copier * TRAY_BYTES)
            : part_write(slice, bytes, marks);
    lock(conveyor);
    if (!copied) return fail(error, WHY_PARTS_FAIL);
    load->copied += task.count;
    if (load->copied < load->part.count) return true;
    if (task.kind == TASK_FILL) return run_link(conveyor, task, error);
    close_loads(conveyor, TRACK_DOWN);
    return true;
}

static bool run_watch(Conveyor *conveyor, Task task, Error *error) {
    Device *device = conveyor->link->device;
    Track *track = &conveyor->tracks[task.track];
    os_unlock(&conveyor->mutex);
    bool is_busy = false;
    bool is_sound =
        (task.kind == TASK_WAIT || device->ops->is_busy(device, task.load->queue, &is_busy, error)) &&
        (is_busy || device->ops->wait(device, task.load->queue, error));
    lock(conveyor);
    track->is_watched = false;
    track->next_look = is_busy ? os_nanos() + LOOK_NANOS : 0;
    if (is_sound && !is_busy) note_arrival(conveyor, task.track);
    return is_sound;
}

static void await_progress(Conveyor *conveyor) {
    int seen = conveyor->events;
    os_unlock(&conveyor->mutex);
    for (int64_t end = os_nanos() + SPIN_NANOS; conveyor->events == seen && os_nanos() < end;) continue;
    lock(conveyor);
    if (conveyor->events == seen) os_wait(&conveyor->progressed, &conveyor->mutex);
}

// Whether a thread that has found no task may yet get one. Those that are at work see their own loads
// through.
static bool has_more(Conveyor *conveyor) {
    const Track *down = &conveyor->tracks[TRACK_DOWN];
    int steps = conveyor->steps->steps;
    return next_step(conveyor, TRACK_UP) < steps || next_step(conveyor, TRACK_DOWN) < steps ||
           down->arrived < down->opened;
}

static void work(int copier, void *context) {
    Conveyor *conveyor = context;
    lock(conveyor);
    while (!conveyor->failed) {
        Task task = next_task(conveyor);
        Error error;
        bool succeeded = true;
        switch (task.kind) {
        case TASK_NONE: break;
        case TASK_START: succeeded = run_start(conveyor, task); break;
        case TASK_FETCH: succeeded = run_link(conveyor, task, &error); break;
        case TASK_FILL:
        case TASK_EMPTY: succeeded = run_slice(conveyor, task, copier, &error); break;
        case TASK_LOOK:
        case TASK_WAIT: succeeded = run_watch(conveyor, task, &error); break;
        }
        if (task.kind == TASK_NONE && !has_more(conveyor)) break;
        if (task.kind == TASK_NONE) await_progress(conveyor);
        if (succeeded || conveyor->failed) continue;
        if (task.kind != TASK_START) *conveyor->error = error;
        conveyor->failed = true;
        announce_progress(conveyor);
    }
    os_unlock(&conveyor->mutex);
}

static void drain(Conveyor *conveyor) {
    Device *device = conveyor->link->device;
    for (Track *track = conveyor->tracks; track < conveyor->tracks + TRACKS; track++)
        for (int number = track->arrived; number < track->opened; number++)
            device->ops->wait(device, load_at(track, number)->queue, &(Error){0});
}

bool conveyor_run(Link *link, const ConveyorOrder *order, StepsRun *run, Traffic *moved, Error *error) {
    int pieces = order->steps.count * order->steps.steps;
    size_t total = 0;
    for (const ArrayTransfer *piece = order->steps.pieces; piece < order->steps.pieces + pieces; piece++)
        total += (order->goes_up ? part_bytes(piece->read) : 0) +
                 (order->goes_down ? part_bytes(piece->written) : 0);
    size_t load_bytes = link->stage_bytes;
    while (load_bytes >= 2 * SMALLEST_LOAD_BYTES && load_bytes * FEWEST_LOADS > total) load_bytes /= 2;
    Conveyor conveyor = {&order->steps,
                         link,
                         load_bytes,
                         MIN(LARGEST_SLICE_BYTES, load_bytes / SLICES_PER_LOAD),
                         order->goes_up && order->goes_down && total >= FEWEST_WHOLE_LOADS * load_bytes,
                         OS_MUTEX_INIT,
                         OS_CONDITION_INIT,
                         .tracks = {[TRACK_UP].piece = order->goes_up ? 0 : pieces,
                                    [TRACK_DOWN].piece = order->goes_down ? 0 : pieces},
                         .error = error};
    copiers_run(work, &conveyor, MIN(total / LARGEST_SLICE_BYTES, (size_t)order->most_threads));
    drain(&conveyor);
    *run = (StepsRun){steps_done(&conveyor), conveyor.running_nanos};
    *moved = conveyor.moved;
    return !conveyor.failed;
}
