// Splits a slab into steps, so that copies up, kernels and copies down run at the same time. Each column is
// copied in ascending order: up as far as the steps so far may reach, and down as far as no later one writes.
#include "runtime/copiers.h"
#include "runtime/engine.h"
#include "runtime/launch_size.h"
#include "runtime/launcher.h"
#include "runtime/parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    INTERLEAVED_STEPS = 3
};

typedef struct {
    const Launcher *launcher;
    Steps steps;
    Footprint *footprints; // by step, and then by slot id
    bool commits;
    LaunchStatus status;
} Overlap;

static int step_count(const Launcher *launcher, bool go_abreast) {
    const DeviceInfo *info = &launcher->device->info;
    double elements = (double)slab_size(launcher), bytes = (double)launcher->layout->bytes;
    if (!launcher->layout->copied_count || !launcher->order->stop_at_exit ||
        launcher->program->terminal == TERMINAL_FIND)
        return 1;
    if (engine.options.interleave) return (int)MIN(elements, INTERLEAVED_STEPS);
    return launch_steps((StepFacts){.elements = elements,
                                    .waves = elements * launcher->assessment->lanes /
                                             ((double)info->processors * info->threads_per_processor),
                                    .bytes = bytes,
                                    .copy_nanos = bytes / transfer_bytes_per_nano(),
                                    .kernel_nanos = launcher->order->expected_nanos,
                                    .values = launcher->program->graph.value_count,
                                    .go_abreast = go_abreast});
}

static uint64_t start_of(const Overlap *overlap, int step) {
    uint64_t all = slab_size(overlap->launcher), steps = (uint64_t)overlap->steps.steps;
    uint64_t start = all / steps * (uint64_t)step + all % steps * (uint64_t)step / steps;
    // A block that shares tiles takes as long with a few of its rows as with all.
    bool keeps_blocks_whole = overlap->launcher->assessment->kernel->tuning.bundle.has_tiles &&
                              all / steps >= JW_WARP && start < all;
    return keeps_blocks_whole ? start / JW_WARP * JW_WARP : start;
}

static Step step_of(const Overlap *overlap, int step) {
    const Steps *steps = &overlap->steps;
    return (Step){start_of(overlap, step), start_of(overlap, step + 1),
                  overlap->commits && steps->pieces ? steps->pieces + (size_t)step * (size_t)steps->count
                                                    : NULL,
                  steps->count};
}

static Footprint *footprints_of(const Overlap *overlap, int step) {
    return overlap->footprints + (size_t)step * (size_t)overlap->launcher->program->shape.slots.count;
}

static bool find_step_footprints(Arena *arena, const Overlap *overlap, int index) {
    jmp_buf on_exhausted;
    if (setjmp(on_exhausted)) return false;
    arena->on_exhausted = &on_exhausted;
    const Program *program = overlap->launcher->program;
    CallValues values = overlap->launcher->assessment->binding.values;
    Step step = step_of(overlap, index);
    values.elements =
        (Range){values.elements.low + (int64_t)step.from, values.elements.low + (int64_t)step.to - 1};
    Ranges ranges = find_ranges(arena, &program->graph, program->facts, &values);
    memcpy(footprints_of(overlap, index), find_footprints(arena, &program->shape, &ranges),
           (size_t)program->shape.slots.count * sizeof(Footprint));
    arena->on_exhausted = NULL;
    return true;
}

static bool analyse_step(size_t step, size_t count, void *context) {
    (void)count;
    Arena arena = {0};
    bool found = find_step_footprints(&arena, context, (int)step);
    arena_free(&arena);
    return found;
}

static ArrayPart part_between(ArrayPart part, size_t from, size_t to) {
    size_t end = MIN(part.first + part.count, to);
    part.first = MAX(part.first, from);
    part.count = end > part.first ? end - part.first : 0;
    return part;
}

static void cut_column(const Overlap *overlap, const ArrayTransfer *whole, ArrayTransfer *piece, int slot) {
    size_t up = 0, down = 0;
    // The first step fills the loops' tables for all.
    bool is_source = round_source_of(&overlap->launcher->assessment->kernel->tuning.tables,
                                     overlap->launcher->program->shape.slots.at[slot]) >= 0;
    for (int step = 0, last = overlap->steps.steps - 1; step <= last; step++, piece += overlap->steps.count) {
        Footprint footprint = footprints_of(overlap, step)[slot];
        Range touched = range_hull(footprint.read, footprint.written);
        size_t reach = step == last || is_source ? SIZE_MAX
                       : range_is_empty(touched) ? up
                                                 : MAX(up, (size_t)(touched.high | (MARKS_PER_WORD - 1)) + 1);
        size_t finished = overlap->commits ? reach : 0;
        for (int later = step + 1; later <= last; later++)
            finished = MIN(finished, (size_t)footprints_of(overlap, later)[slot].written.low /
                                         MARKS_PER_WORD * MARKS_PER_WORD);
        *piece = (ArrayTransfer){part_between(whole->read, up, reach),
                                 part_between(whole->written, down, finished), whole->origin, NULL, NULL};
        if (piece->written.count && whole->marks)
            piece->marks = whole->marks + (piece->written.first - whole->written.first) / MARKS_PER_WORD;
        if (piece->read.count && whole->original)
            piece->original =
                whole->original + (piece->read.first - whole->read.first) * type_size(whole->read.type);
        up = reach;
        down = finished;
    }
}

// Returns the pieces, or NULL if memory runs out.
static ArrayTransfer *cut_columns(Overlap *overlap, const ArrayTransfer *arrays) {
    size_t steps = (size_t)overlap->steps.steps;
    overlap->footprints =
        calloc(steps * (size_t)overlap->launcher->program->shape.slots.count, sizeof(Footprint));
    ArrayTransfer *pieces = overlap->footprints && copiers_share(steps, 1, analyse_step, overlap)
                                ? calloc(steps * (size_t)overlap->steps.count, sizeof *pieces)
                                : NULL;
    for (int slot = 0, column = 0; pieces && column < overlap->steps.count; slot++) {
        if (!is_copied(&overlap->launcher->layout->columns[slot])) continue;
        cut_column(overlap, &arrays[column], &pieces[column], slot);
        column++;
    }
    free(overlap->footprints);
    return pieces;
}

static bool run_step(int index, DeviceQueue *queue, void *context) {
    Overlap *overlap = context;
    Step step = step_of(overlap, index);
    Launcher in_queue = *overlap->launcher;
    in_queue.queue = queue;
    in_queue.companions = MIN(overlap->steps.abreast, overlap->steps.steps) - 1;
    LaunchStatus status = overlap->steps.abreast == 1    ? run_batches(overlap->launcher, &step)
                          : queue_step(&in_queue, &step) ? LAUNCH_COMMITTED
                                                         : LAUNCH_FAILED;
    if (status != LAUNCH_COMMITTED) overlap->status = status;
    return status == LAUNCH_COMMITTED;
}

static void restore_columns(const Overlap *overlap, const ArrayTransfer *arrays, int steps_done) {
    for (int index = 0; index < steps_done * overlap->steps.count; index++) {
        ArrayTransfer column = arrays[index % overlap->steps.count];
        column.written = overlap->steps.pieces[index].written;
        column.marks = overlap->steps.pieces[index].marks;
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

// Narrows each column that is written without gaps to just that, and drops its marks. Returns whether all
// are.
static bool drop_marks(const Launcher *launcher, ArrayTransfer *array) {
    const Assessment *assessment = launcher->assessment;
    bool are_dense = true;
    EACH (slot, launcher->program->shape.slots) {
        if (!is_copied(&launcher->layout->columns[(*slot)->id])) continue;
        Range written = assessment->footprints[(*slot)->id].written;
        if (array->marks && writes_densely(&assessment->ranges, *slot, written)) {
            array->written = part_between(array->written, (size_t)written.low, SIZE_MAX);
            array->marks = NULL;
        }
        are_dense &= !array++->marks;
    }
    return are_dense;
}

LaunchStatus run_overlapped(const Launcher *launcher, ArrayTransfer *arrays, int *count) {
    LaunchResult *result = launcher->result;
    bool commits = may_commit_early(launcher);
    // Marks would have to wait for all steps before theirs, and scratch memory belongs to one launch.
    bool go_abreast = commits && !launcher->keeps_log && step_count(launcher, true) > 1 &&
                      drop_marks(launcher, arrays) && !launcher->layout->has_scratch;
    int abreast = go_abreast ? TRACK_PLACES : 1;
    Overlap overlap = {launcher,
                       .steps = {NULL, *count, step_count(launcher, go_abreast), run_step, &overlap, abreast},
                       .commits = commits, .status = LAUNCH_COMMITTED};
    ArrayTransfer *pieces = overlap.steps.steps > 1 ? cut_columns(&overlap, arrays) : NULL;
    overlap.steps.pieces = pieces;
    if (!pieces) {
        return transfer_up(launcher->gpu, arrays, *count, &result->traffic, &result->error)
                   ? run_batches(launcher, &(Step){.to = slab_size(launcher)})
                   : LAUNCH_FAILED;
    }
    Error error;
    StepsRun run = {0};
    if ((abreast == 1 || workspace_drain(launcher->gpu, &error)) &&
        transfer_overlapped(launcher->gpu, &overlap.steps, &run, &result->traffic, &error)) {
        if (abreast > 1) result->kernel_nanos = result->phases.kernel = run.nanos;
        if (overlap.commits) *count = 0;
    } else {
        restore_columns(&overlap, arrays, run.steps_done);
        if (overlap.status == LAUNCH_COMMITTED) {
            overlap.status = LAUNCH_FAILED;
            result->error = error;
        }
    }
    free(pieces);
    return overlap.status;
}
