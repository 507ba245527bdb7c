#include "runtime/launch.h"

#include "compiler/budget.h"
#include "runtime/engine.h"
#include "runtime/marks.h"
#include "runtime/tunables.h"

#include <string.h>

enum {
    WARP = 32,
    BLOCK_THREADS = 256,
    BLOCKS_PER_PROCESSOR = 8, // fewer would leave some idle while others finish
    MAX_LAUNCH_THREADS = 1 << 30,
    FEWEST_WAVES = 8 // of resident threads in one launch
};

typedef struct {
    struct jw_launch launch;
    uint64_t words[MAX_KERNEL_ARGUMENTS];
} KernelArguments;

typedef struct {
    const Assessment *assessment;
    const Layout *layout;
    Workspace workspace;
    Device *device;
    DeviceQueue *queue;
    struct jw_exit_log *exits;
    Error *error;
} Launcher;

static void *device_pointer(const Launcher *launcher, size_t offset) {
    return (void *)(uintptr_t)(launcher->workspace.device + offset); // NOLINT(performance-no-int-to-ptr)
}

static DeviceAddress origin_of(const Launcher *launcher, const ArrayPlace *place) {
    return launcher->workspace.device + place->data - place->first_held * type_size(place->read.type);
}

static void list_transfers(const Launcher *launcher) {
    const Layout *layout = launcher->layout;
    const uint64_t *mark_words = (const uint64_t *)(launcher->workspace.host + layout->host_mark_words);
    ArrayTransfer *transfer = launcher->assessment->transfers;
    EACH (slot, launcher->assessment->binding.shape->slots) {
        const ArrayPlace *place = &layout->arrays[(*slot)->id];
        if (!place->read.array) continue;
        *transfer = (ArrayTransfer){place->read, place->written, origin_of(launcher, place), NULL, NULL};
        if (place->written.count) {
            transfer->marks = mark_words + place->marks / MARKS_PER_WORD;
            transfer->original = launcher->workspace.host + place->original;
        }
        transfer++;
    }
}

static uint64_t argument_word(const Launcher *launcher, Argument argument) {
    const CallValues *values = &launcher->assessment->binding.values;
    if (argument.kind == ARGUMENT_LENGTH) return (uint64_t)values->lengths[argument.region->id];
    if (argument.kind == ARGUMENT_FIELD) return (uint64_t)values->field_bits[argument.slot->id];
    const ArrayPlace *place = &launcher->layout->arrays[argument.slot->id];
    if (argument.kind == ARGUMENT_DATA) return origin_of(launcher, place);
    return launcher->workspace.device + launcher->layout->marks + place->marks - place->written.first;
}

static bool start_kernel(const Launcher *launcher, DeviceKernel kernel, size_t threads, const void *argument,
                         size_t size) {
    unsigned block = BLOCK_THREADS;
    size_t fewest_blocks = (size_t)launcher->device->info.processors * BLOCKS_PER_PROCESSOR;
    while (block > WARP && (block > (unsigned)kernel.max_block_threads || threads / block < fewest_blocks))
        block /= 2;
    DeviceLaunch shape = {kernel, (unsigned)((threads + block - 1) / block), block, argument, size};
    return launcher->device->ops->launch(launcher->device, launcher->queue, &shape, launcher->error);
}

static bool download(const Launcher *launcher, void *to, size_t offset, size_t size) {
    return launcher->device->ops->download(launcher->device, launcher->queue, to,
                                           launcher->workspace.device + offset, size, launcher->error);
}

static bool wait(const Launcher *launcher) {
    return launcher->device->ops->wait(launcher->device, launcher->queue, launcher->error);
}

static bool clear(const Launcher *launcher, size_t offset, size_t size) {
    return !size || launcher->device->ops->clear(launcher->device, launcher->queue,
                                                 launcher->workspace.device + offset, size, launcher->error);
}

static bool set_up(const Launcher *launcher, const LaunchOrder *order) {
    const Layout *layout = launcher->layout;
    if (!clear(launcher, layout->exit_log, sizeof launcher->exits->count) ||
        !clear(launcher, layout->marks, layout->mark_count))
        return false;
    if (!order->skipped_count) return true;
    size_t size = order->skipped_count * sizeof *order->skipped;
    void *staged = memcpy(launcher->exits, order->skipped, size);
    return launcher->device->ops->upload(launcher->device, launcher->queue,
                                         launcher->workspace.device + layout->skipped, staged, size,
                                         launcher->error);
}

static uint64_t batch_size(const Launcher *launcher, const LaunchOrder *order, double elements) {
    const DeviceInfo *info = &launcher->device->info;
    double lanes = launcher->assessment->lanes;
    double to_fill = (double)FEWEST_WAVES * info->processors * info->threads_per_processor / lanes;
    double in_time = order->expected_nanos > 0 ? elements * LAUNCH_NANOS / order->expected_nanos : elements;
    return (uint64_t)MAX(MIN(MAX(to_fill, in_time), MAX_LAUNCH_THREADS / lanes), 1);
}

static bool queue_marks(const Launcher *launcher) {
    const Layout *layout = launcher->layout;
    struct jw_pack pack = {device_pointer(launcher, layout->marks),
                           device_pointer(launcher, layout->mark_words), layout->mark_count / MARKS_PER_WORD};
    return !pack.word_count || (start_kernel(launcher, launcher->assessment->kernel->pack_marks,
                                             pack.word_count, &pack, sizeof pack) &&
                                download(launcher, launcher->workspace.host + layout->host_mark_words,
                                         layout->mark_words, layout->mark_count / 8));
}

static LaunchStatus fetch_exits(const Launcher *launcher) {
    size_t size = offsetof(struct jw_exit_log, exits) +
                  MIN(launcher->exits->count, JW_MAX_EXITS) * sizeof(struct jw_exit);
    return download(launcher, launcher->exits, launcher->layout->exit_log, size) && wait(launcher)
               ? LAUNCH_EXITED
               : LAUNCH_FAILED;
}

static LaunchStatus run_batches(const Launcher *launcher, const LaunchOrder *order, double *kernel_nanos) {
    const Assessment *assessment = launcher->assessment;
    const Program *program = assessment->variant->program;
    Range elements = assessment->binding.values.elements;
    KernelArguments arguments;
    arguments.launch = (struct jw_launch){.log = device_pointer(launcher, launcher->layout->exit_log),
                                          .skipped = device_pointer(launcher, launcher->layout->skipped),
                                          .skipped_count = (unsigned)order->skipped_count,
                                          .lanes = assessment->lanes};
    for (int index = 0; index < program->arguments.count; index++)
        arguments.words[index] = argument_word(launcher, program->arguments.at[index]);
    size_t size = offsetof(KernelArguments, words) + (size_t)program->arguments.count * sizeof(uint64_t);

    uint64_t count = (uint64_t)(elements.high - elements.low) + 1,
             batch = batch_size(launcher, order, (double)count);
    int64_t start = os_nanos();
    for (uint64_t done = 0; done < count;) {
        batch = MIN(batch, count - done);
        arguments.launch.first = elements.low + (int64_t)done;
        arguments.launch.threads = (unsigned)batch * (unsigned)assessment->lanes;
        done += batch;
        if (!start_kernel(launcher, assessment->kernel->run, arguments.launch.threads, &arguments, size) ||
            !download(launcher, launcher->exits, launcher->layout->exit_log, sizeof launcher->exits->count) ||
            (done == count && !queue_marks(launcher)) || !wait(launcher))
            return LAUNCH_FAILED;
        double nanos = (double)(os_nanos() - start);
        *kernel_nanos = nanos * (double)count / (double)done;
        if (launcher->exits->count > (order->stop_at_exit ? 0 : JW_MAX_EXITS)) break;
        if (*kernel_nanos - nanos > order->allowed_nanos) return LAUNCH_TOO_SLOW;
    }
    return launcher->exits->count ? fetch_exits(launcher) : LAUNCH_COMMITTED;
}

void launch(const Assessment *assessment, const LaunchOrder *order, LaunchResult *result) {
    const Layout *layout = &assessment->layout;
    Error *error = &result->error;
    Launcher launcher = {assessment, layout, .device = engine.device, .queue = transfer_queue(),
                         .error = error};
    *result = (LaunchResult){.status = LAUNCH_FAILED};
    if (!workspace_reserve(layout->size, &launcher.workspace, error)) return;
    result->exits = launcher.exits = (struct jw_exit_log *)(launcher.workspace.host + layout->host_exit_log);
    list_transfers(&launcher);

    if (set_up(&launcher, order) &&
        transfer_up(assessment->transfers, layout->array_count, &result->traffic, error))
        result->status = run_batches(&launcher, order, &result->kernel_nanos);
    if (result->status == LAUNCH_COMMITTED &&
        !transfer_commit(assessment->transfers, layout->array_count, &result->traffic, error))
        result->status = LAUNCH_FAILED;
    // What was queued before a failure must not run into the next call.
    if (result->status == LAUNCH_FAILED)
        launcher.device->ops->wait(launcher.device, launcher.queue, &(Error){0});
}
