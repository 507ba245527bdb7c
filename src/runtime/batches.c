// Runs a slab's elements, in launches that are short enough to be given up.
#include "runtime/grid.h"
#include "runtime/history.h"
#include "runtime/launch_size.h"
#include "runtime/launcher.h"
#include "runtime/parts.h"
#include "runtime/tunables.h"

enum {
    LONGEST_SPAN = 1 << 16 // of a fold's thread
};

typedef struct {
    struct jw_launch launch;
    uint64_t words[MAX_KERNEL_ARGUMENTS];
} KernelArguments;

static void *device_pointer(const Launcher *launcher, size_t offset) {
    return (void *)(uintptr_t)device_address(launcher, offset);
}

static uint64_t argument_word(const Launcher *launcher, Argument argument) {
    const CallValues *values = &launcher->assessment->binding.values;
    switch (argument.kind) {
    case ARGUMENT_LENGTH: return (uint64_t)values->extents[argument.region->id].entries;
    case ARGUMENT_COUNT: return (uint64_t)values->extents[argument.region->id].objects;
    case ARGUMENT_FIELD: return (uint64_t)values->field_bits[argument.slot->id];
    case ARGUMENT_PATTERN: return (uint64_t)values->listed[argument.slot->id].pattern;
    case ARGUMENT_DATA: return column_origin(launcher, argument.slot);
    default: break;
    }
    const ColumnPlace *place = &launcher->layout->columns[argument.slot->id];
    if (place->resident.data) return place->resident.marks;
    return device_address(launcher, launcher->layout->marks + place->marks) - place->written.first;
}

static size_t size_of_arguments(const Launcher *launcher) {
    return offsetof(KernelArguments, words) + (size_t)launcher->program->arguments.count * sizeof(uint64_t);
}

static bool start_launch(const Launcher *launcher, DeviceLaunch request) {
    return launcher->device->ops->launch(launcher->device, launcher->queue, &request,
                                         &launcher->result->error);
}

static bool start_kernel(const Launcher *launcher, DeviceKernel kernel, size_t threads, const void *argument,
                         size_t size) {
    return start_launch(launcher, grid_launch(kernel, threads, argument, size));
}

static DeviceLaunch launch_of(const Launcher *launcher, DeviceKernel kernel,
                              const KernelArguments *arguments) {
    size_t warps = (arguments->launch.threads - 1) / arguments->launch.warp_width + 1;
    DeviceLaunch request = {kernel, .argument = arguments, .argument_size = size_of_arguments(launcher)};
    grid_shape(&request, warps * JW_WARP, launcher->companions, arguments->launch.warps);
    return request;
}

// If the order matters a thread takes neighbouring elements; otherwise a warp does, which loads faster.
static bool start_fold(const Launcher *launcher, KernelArguments *arguments, uint64_t count) {
    const LoadedKernel *kernel = launcher->kernel;
    struct jw_launch *launch = &arguments->launch;
    launch->count = (long long)count;
    launch->span = (unsigned)((count - 1) / launcher->layout->threads + 1);
    launch->threads = (unsigned)((count - 1) / launch->span + 1);
    bool in_runs = !launcher->order->plan->commutes || launcher->assessment->kernel->tuning.folds_runs;
    launch->element_step = in_runs ? 1 : launch->threads;
    launch->thread_step = in_runs ? launch->span : 1;
    DeviceLaunch request = launch_of(launcher, kernel->run, arguments);
    if (!start_launch(launcher, request)) return false;
    launch->count = 1 + request.blocks.x;
    unsigned threads = JW_BLOCK;
    while (threads > JW_WARP &&
           (threads > request.blocks.x || threads > (unsigned)kernel->merge.max_block_threads))
        threads /= 2;
    return start_launch(launcher, (DeviceLaunch){kernel->merge, device_row(1), device_row(threads), arguments,
                                                 .argument_size = request.argument_size});
}

// Also gives the launch the limits that bundles take from it.
static bool may_use_bundles(const Launcher *launcher, struct jw_launch *launch) {
    const Assessment *assessment = launcher->assessment;
    const Tuning *tuning = &assessment->kernel->tuning;
    for (int place = 0; place < tuning->even.count; place++) {
        Range limit = assessment->ranges.of[tuning->even.at[place]->id];
        if (!range_is_point(limit)) return false;
        launch->even_limits[place] = (int)limit.low;
    }
    return !assessment->may_exit && !launch->given_count &&
           grid_suits_bundles(tuning, (double)slab_size(launcher), assessment->lanes);
}

static bool start_elements(const Launcher *launcher, KernelArguments *arguments, uint64_t count) {
    const Assessment *assessment = launcher->assessment;
    struct jw_launch *launch = &arguments->launch;
    BundleShape shape = may_use_bundles(launcher, launch) ? assessment->kernel->tuning.bundle : NO_BUNDLE;
    DeviceKernel kernel = is_bundled(shape) ? launcher->kernel->run_bundles : launcher->kernel->run;
    if (!shape.has_tiles) {
        grid_deal(launch, count, assessment->lanes, shape, !launcher->layout->has_scratch);
        return start_launch(launcher, launch_of(launcher, kernel, arguments));
    }
    DeviceLaunch request = {kernel, .argument = arguments, .argument_size = size_of_arguments(launcher)};
    grid_deal_teams(&request, launch, count, assessment->lanes, shape);
    return start_launch(launcher, request);
}

static bool start_compaction(const Launcher *launcher) {
    const Layout *layout = launcher->layout;
    const LoadedKernel *kernel = launcher->kernel;
    size_t count = (size_t)range_size(launcher->assessment->binding.values.elements);
    struct jw_compaction job = {device_pointer(launcher, layout->exit_log),
                                device_pointer(launcher, layout->mark_words + layout->output_marks / 8),
                                device_pointer(launcher, layout->groups),
                                device_pointer(launcher, layout->large_groups),
                                device_pointer(launcher, layout->outputs),
                                device_pointer(launcher, layout->compacted),
                                (unsigned)((count + MARKS_PER_WORD - 1) / MARKS_PER_WORD),
                                (unsigned)type_size(launcher->program->output)};
    return start_kernel(launcher, kernel->count_outputs, job.word_count, &job, sizeof job) &&
           start_kernel(launcher, kernel->compact, job.word_count, &job, sizeof job);
}

static bool start_packing(const Launcher *launcher, size_t first_mark, size_t count) {
    const Layout *layout = launcher->layout;
    struct jw_pack pack = {device_pointer(launcher, layout->marks + first_mark),
                           device_pointer(launcher, layout->mark_words + first_mark / 8),
                           count / MARKS_PER_WORD};
    return !count ||
           start_kernel(launcher, launcher->kernel->pack_marks, pack.word_count, &pack, sizeof pack);
}

static bool queue_marks(const Launcher *launcher, size_t first_mark, size_t count) {
    const Layout *layout = launcher->layout;
    return !count || (start_packing(launcher, first_mark, count) &&
                      queue_download(launcher, layout->host_mark_words + first_mark / 8,
                                     layout->mark_words + first_mark / 8, count / 8));
}

static bool queue_finished_marks(const Launcher *launcher, const Step *step) {
    const char *words = launcher->workspace.host + launcher->layout->host_mark_words;
    for (const ArrayTransfer *piece = step->pieces; piece < step->pieces + step->count; piece++)
        if (piece->marks &&
            !queue_marks(launcher, (size_t)((const char *)piece->marks - words) * 8,
                         (piece->written.count + MARKS_PER_WORD - 1) / MARKS_PER_WORD * MARKS_PER_WORD))
            return false;
    return true;
}

// Queued behind the last launch, so that one wait serves for all.
static bool queue_results(const Launcher *launcher) {
    const Layout *layout = launcher->layout;
    const Program *program = launcher->program;
    size_t store_marks = program->terminal == TERMINAL_COLLECT ? layout->output_marks : layout->mark_count;
    size_t kept_bytes = (size_t)loose_region(&program->shape) * sizeof(uint64_t);
    return queue_marks(launcher, 0, store_marks) &&
           (!launcher->compacts || (start_packing(launcher, store_marks, layout->mark_count - store_marks) &&
                                    start_compaction(launcher))) &&
           (!program->keeps_objects || queue_download(launcher, layout->host_kept, layout->kept, kept_bytes));
}

static LaunchStatus fetch_exits(const Launcher *launcher) {
    const Layout *layout = launcher->layout;
    size_t size = offsetof(struct jw_exit_log, exits) +
                  MIN(launcher->exits->status.exit_count, JW_MAX_EXITS) * sizeof(struct jw_exit);
    return queue_download(launcher, layout->host_exit_log, layout->exit_log, size) && wait_for_queue(launcher)
               ? LAUNCH_EXITED
               : LAUNCH_FAILED;
}

// `timed_nanos` is what an element has taken in this call, or 0.
static uint64_t batch_size(const Launcher *launcher, double timed_nanos) {
    const DeviceInfo *info = &launcher->device->info;
    const Assessment *assessment = launcher->assessment;
    double lanes = assessment->lanes, elements = (double)slab_size(launcher);
    double size = launch_size((LaunchFacts){
        .wave = (double)info->processors * info->threads_per_processor / lanes,
        .expected_nanos = launcher->order->expected_nanos / elements,
        .modelled_nanos = DEVICE_THREAD_SLOWDOWN * CYCLE_NANOS * assessment->kernel_cycles / elements,
        .timed_nanos = timed_nanos,
        .was_measured = assessment->variant->kernel_nanos_per_cycle > 0,
        .has_unknown_work = assessment->work.is_guess});
    double most = (double)launcher->layout->threads *
                  (terminal_folds(launcher->program->terminal) ? LONGEST_SPAN : 1 / lanes);
    return (uint64_t)MAX(MIN(size, most), 1);
}

// A step of a loop starts where the last one ended, whose data is still in the device's cache.
static bool runs_backwards(const Launcher *launcher) {
    static bool did;
    if (!launcher->order->is_resident) return false;
    return did = !did && launcher->program->terminal == TERMINAL_EACH;
}

static void place_round_tables(const Launcher *launcher, struct jw_launch *launch) {
    const RoundTables *tables = &launcher->assessment->kernel->tuning.tables;
    size_t offset = launcher->layout->rounds;
    for (int number = 0; number < tables->count; number++) {
        Range rows = round_table_rows(&launcher->assessment->ranges, tables->at[number]);
        size_t row_bytes = (size_t)tables->at[number].row_bytes;
        launch->rounds[number] = device_pointer(launcher, offset - (size_t)rows.low * row_bytes);
        offset += (size_t)range_size(rows) * row_bytes;
    }
}

static struct jw_span held_entries(const ColumnPlace *place) {
    if (place->resident.data) return (struct jw_span){0, (int)place->resident.count};
    return (struct jw_span){(int)place->read.first, (int)place->read.count};
}

// Before a slab's first step. Those that follow it in other queues need the tables too.
static bool fill_round_tables(const Launcher *launcher, const KernelArguments *arguments) {
    const RoundTables *tables = &launcher->assessment->kernel->tuning.tables;
    if (!tables->count) return true;
    struct {
        struct jw_filling filling;
        KernelArguments work;
    } job = {.work = *arguments};
    int most = 1;
    for (int number = 0; number < tables->count; number++) {
        Range rows = round_table_rows(&launcher->assessment->ranges, tables->at[number]);
        job.filling.rows[number] = (struct jw_span){(int)rows.low, (int)range_size(rows)};
        most = MAX(most, job.filling.rows[number].count);
    }
    for (int source = 0; source < tables->source_count; source++)
        job.filling.held[source] = held_entries(&launcher->layout->columns[tables->sources[source]->id]);
    return start_kernel(launcher, launcher->kernel->fill_rounds, (size_t)most, &job,
                        sizeof job.filling + size_of_arguments(launcher)) &&
           (!launcher->companions ||
            launcher->device->ops->wait(launcher->device, launcher->queue, &launcher->result->error));
}

static void fill_arguments(const Launcher *launcher, KernelArguments *arguments) {
    static _Atomic uint64_t launches;
    const Layout *layout = launcher->layout;
    const Plan *plan = launcher->order->plan;
    arguments->launch = (struct jw_launch){
        .seed = (long long)subject_named((uint64_t)os_nanos() + (launches++ << 40) + (uintptr_t)&launches,
                                         "seed"),
        .identity = plan->identity,
        .has_identity = plan->has_identity,
        .log = launcher->keeps_log ? device_pointer(launcher, layout->exit_log) : NULL,
        .given = device_pointer(launcher, layout->given),
        .given_count = (unsigned)launcher->order->given->count,
        .outputs = device_pointer(launcher, layout->outputs),
        .host_total = launcher->workspace.host + layout->host_total,
        .output_marks =
            launcher->compacts ? device_pointer(launcher, layout->marks + layout->output_marks) : NULL,
        .kept = device_pointer(launcher, layout->kept),
        .warp_width = launcher->assessment->warp_width,
        .runs_backwards = runs_backwards(launcher),
        .stripe_mask = (unsigned)layout->stripes - 1};
    place_round_tables(launcher, &arguments->launch);
    for (int index = 0; index < launcher->program->arguments.count; index++)
        arguments->words[index] = argument_word(launcher, launcher->program->arguments.at[index]);
}

static bool start_batch(const Launcher *launcher, KernelArguments *arguments, uint64_t offset,
                        uint64_t count) {
    struct jw_launch *launch = &arguments->launch;
    launch->first = launcher->assessment->binding.values.elements.low + (int64_t)offset;
    launch->offset = (long long)offset;
    if (!offset && !fill_round_tables(launcher, arguments)) return false;
    return (terminal_folds(launcher->program->terminal) ? start_fold : start_elements)(launcher, arguments,
                                                                                       count);
}

static bool queue_status(const Launcher *launcher) {
    return !launcher->keeps_log || queue_download(launcher, launcher->layout->host_exit_log,
                                                  launcher->layout->exit_log, sizeof(struct jw_status));
}

bool queue_step(const Launcher *launcher, const Step *step) {
    KernelArguments arguments;
    fill_arguments(launcher, &arguments);
    uint64_t most = batch_size(launcher, 0);
    for (uint64_t done = step->from; done < step->to; done += most) {
        if (!start_batch(launcher, &arguments, done, MIN(most, step->to - done))) return false;
        history_add_launch(0);
    }
    return true;
}

LaunchStatus run_batches(const Launcher *launcher, const Step *step) {
    const struct jw_status *status = &launcher->exits->status;
    const LaunchOrder *order = launcher->order;
    LaunchResult *result = launcher->result;
    KernelArguments arguments;
    fill_arguments(launcher, &arguments);

    double all = range_size(launcher->assessment->binding.values.elements);
    bool runs_on =
        order->may_run_on && launcher->program->terminal == TERMINAL_EACH && !launcher->assessment->may_exit;
    bool is_timed = !runs_on && !workspace_is_busy(launcher->gpu);
    double timed_nanos = step->from ? result->phases.kernel / (double)step->from : 0;
    for (uint64_t done = step->from; done < step->to;) {
        int64_t start = os_nanos();
        uint64_t batch = MIN(batch_size(launcher, timed_nanos), step->to - done);
        workspace_mark_busy(launcher->gpu);
        if (!start_batch(launcher, &arguments, done, batch)) return LAUNCH_FAILED;
        done += batch;
        if (runs_on) {
            history_add_launch(0);
            continue;
        }
        bool queued = step->pieces ? done < step->to || queue_finished_marks(launcher, step)
                                   : done < slab_size(launcher) || queue_results(launcher);
        if (!queued || (!step->pieces && !queue_status(launcher)) || !wait_for_queue(launcher))
            return LAUNCH_FAILED;
        double nanos = os_lap(&start);
        history_add_launch(is_timed ? nanos : 0);
        result->phases.kernel += nanos;
        timed_nanos = MAX(nanos / (double)batch, result->phases.kernel / (double)done);
        result->kernel_nanos = result->phases.kernel * all / (double)done;
        if (status->operator_exit || status->exit_count > (order->stop_at_exit ? 0 : JW_MAX_EXITS)) break;
        // A short first launch says more about the driver than about the kernel.
        bool is_telling = result->phases.kernel >= SHORT_CALL_NANOS || done == step->to;
        if (!status->found && !step->pieces && is_telling &&
            result->kernel_nanos - result->phases.kernel > order->allowed_nanos)
            return LAUNCH_TOO_SLOW;
    }
    if (!is_timed) result->kernel_nanos = 0;
    return status->exit_count || status->operator_exit ? fetch_exits(launcher) : LAUNCH_COMMITTED;
}
