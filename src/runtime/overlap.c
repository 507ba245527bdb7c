// Splits a slab into steps, so that copies up, kernels and copies down run at the same time. Each column is
// copied in ascending order: up as far as the steps so far may reach, and down as far as no later one writes.
#include "runtime/engine.h"
#include "runtime/launcher.h"
#include "runtime/parts.h"

enum {
    STEP_BYTES = 8 << 20,
    STEP_BYTES_PER_VALUE = 8 << 10, // each step has the graph analysed again
    INTERLEAVED_STEPS = 3
};

// Of resident threads in a step. Each step ends with a device that is half idle, which matters if kernels
// take long.
static const double QUICK_WAVES = 0.4, SLOW_WAVES = 4;

typedef struct {
    const Launcher *launcher;
    Arena arena;
    Steps steps;
    ArrayTransfer *pieces;
    bool commits;
    int steps_done;
    LaunchStatus status;
} Overlap;

static int step_count(const Launcher *launcher) {
    const DeviceInfo *info = &launcher->device->info;
    double elements = (double)slab_size(launcher);
    if (!launcher->layout->copied_count || !launcher->order->stop_at_exit ||
        launcher->program->terminal == TERMINAL_FIND)
        return 1;
    if (engine.options.interleave) return (int)MIN(elements, INTERLEAVED_STEPS);
    double by_bytes = (double)launcher->layout->bytes /
                      (STEP_BYTES + (double)STEP_BYTES_PER_VALUE * launcher->program->graph.value_count);
    bool is_slow =
        launcher->order->expected_nanos * transfer_bytes_per_nano() > 2 * (double)launcher->layout->bytes;
    double by_threads =
        elements * launcher->assessment->lanes /
        ((is_slow ? SLOW_WAVES : QUICK_WAVES) * info->processors * info->threads_per_processor);
    return (int)MAX(MIN(MIN(by_bytes, by_threads), MIN(elements, MAX_STEPS)), 1);
}

static Step step_of(const Overlap *overlap, int step) {
    unsigned __int128 all = slab_size(overlap->launcher);
    const Steps *steps = &overlap->steps;
    return (Step){(uint64_t)(all * (unsigned)step / (unsigned)steps->steps),
                  (uint64_t)(all * (unsigned)(step + 1) / (unsigned)steps->steps),
                  overlap->commits ? overlap->pieces + (size_t)step * (size_t)steps->count : NULL,
                  steps->count};
}

static const Footprint *footprints_of(Overlap *overlap, int index) {
    const Program *program = overlap->launcher->program;
    CallValues values = overlap->launcher->assessment->binding.values;
    Step step = step_of(overlap, index);
    values.elements =
        (Range){values.elements.low + (int64_t)step.from, values.elements.low + (int64_t)step.to - 1};
    Ranges ranges = find_ranges(&overlap->arena, &program->graph, program->facts, &values);
    return find_footprints(&overlap->arena, &program->shape, &ranges);
}

static ArrayPart part_between(ArrayPart part, size_t from, size_t to) {
    size_t end = MIN(part.first + part.count, to);
    part.first = MAX(part.first, from);
    part.count = end > part.first ? end - part.first : 0;
    return part;
}

static void cut_column(Overlap *overlap, const ArrayTransfer *whole, int column,
                       const Footprint *const *footprints, int slot) {
    size_t up = 0, down = 0;
    for (int step = 0, last = overlap->steps.steps - 1; step <= last; step++) {
        Range touched = range_hull(footprints[step][slot].read, footprints[step][slot].written);
        size_t reach = step == last              ? SIZE_MAX
                       : range_is_empty(touched) ? up
                                                 : MAX(up, (size_t)(touched.high | (MARKS_PER_WORD - 1)) + 1);
        size_t finished = overlap->commits ? reach : 0;
        for (int later = step + 1; later <= last; later++)
            finished =
                MIN(finished, (size_t)footprints[later][slot].written.low / MARKS_PER_WORD * MARKS_PER_WORD);
        ArrayTransfer *piece = &overlap->pieces[step * overlap->steps.count + column];
        *piece = (ArrayTransfer){part_between(whole->read, up, reach),
                                 part_between(whole->written, down, finished), whole->origin, NULL, NULL};
        if (piece->written.count)
            piece->marks = whole->marks + (piece->written.first - whole->written.first) / MARKS_PER_WORD;
        if (piece->read.count && whole->original)
            piece->original =
                whole->original + (piece->read.first - whole->read.first) * type_size(whole->read.type);
        up = reach;
        down = finished;
    }
}

static bool cut_columns(Overlap *overlap, const ArrayTransfer *arrays) {
    jmp_buf on_exhausted;
    if (setjmp(on_exhausted)) return false;
    overlap->arena.on_exhausted = &on_exhausted;
    const Footprint **footprints = NEW_ARRAY(&overlap->arena, const Footprint *, MAX_STEPS);
    for (int step = 0; step < overlap->steps.steps; step++) footprints[step] = footprints_of(overlap, step);
    overlap->steps.pieces = overlap->pieces =
        NEW_ARRAY(&overlap->arena, ArrayTransfer, overlap->steps.steps * overlap->steps.count);
    overlap->arena.on_exhausted = NULL;
    for (int slot = 0, column = 0; column < overlap->steps.count; slot++) {
        if (!is_copied(&overlap->launcher->layout->columns[slot])) continue;
        cut_column(overlap, &arrays[column], column, footprints, slot);
        column++;
    }
    return true;
}

static bool run_step(int index, void *context) {
    Overlap *overlap = context;
    Step step = step_of(overlap, index);
    overlap->status = run_batches(overlap->launcher, &step);
    overlap->steps_done += overlap->status == LAUNCH_COMMITTED;
    return overlap->status == LAUNCH_COMMITTED;
}

static void restore_columns(const Overlap *overlap, const ArrayTransfer *arrays) {
    for (int index = 0; index < overlap->steps_done * overlap->steps.count; index++) {
        ArrayTransfer column = arrays[index % overlap->steps.count];
        column.written = overlap->pieces[index].written;
        column.marks = overlap->pieces[index].marks;
        transfer_restore(&column);
    }
}

// What has been committed could not be taken back for an exit, nor could it refer to objects still to be
// made.
static bool may_commit_early(const Launcher *launcher) {
    EACH (slot, launcher->program->shape.slots)
        if ((*slot)->written && (*slot)->kind == SLOT_DELTAS) return false;
    return launcher->program->terminal == TERMINAL_EACH && !launcher->program->keeps_objects &&
           !launcher->assessment->may_exit && launcher->order->is_measured;
}

LaunchStatus run_overlapped(const Launcher *launcher, const ArrayTransfer *arrays, int *count) {
    LaunchResult *result = launcher->result;
    Overlap overlap = {launcher, .steps = {NULL, *count, step_count(launcher), run_step, &overlap},
                       .commits = may_commit_early(launcher), .status = LAUNCH_COMMITTED};
    if (overlap.steps.steps == 1 || !cut_columns(&overlap, arrays)) {
        arena_free(&overlap.arena);
        return transfer_up(arrays, *count, &result->traffic, &result->error)
                   ? run_batches(launcher, &(Step){.to = slab_size(launcher)})
                   : LAUNCH_FAILED;
    }
    Error error;
    if (transfer_overlapped(&overlap.steps, &result->traffic, &error)) {
        if (overlap.commits) *count = 0;
    } else {
        restore_columns(&overlap, arrays);
        if (overlap.status == LAUNCH_COMMITTED) {
            overlap.status = LAUNCH_FAILED;
            result->error = error;
        }
    }
    arena_free(&overlap.arena);
    return overlap.status;
}
