#include "runtime/kernel.h"

#include "base/log.h"
#include "compiler/prelude.h"
#include "runtime/dump.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/grid.h"
#include "runtime/policy.h"
#include "runtime/tunables.h"

#include <stdlib.h>
#include <string.h>

enum {
    LIGHT_FOLD_CYCLES = 32,
    LIGHT_FOLD_BATCH = 4,
    RUN_CYCLES = 64,
    RUN_BATCH = 8,
    HASTY_BLOCKS = 2,
    HALF_OF_REGISTER_BYTES = 512,    // with more for each thread, a processor holds only one block
    LARGEST_ROUND_TABLES = 16 << 20, // more would not stay in the device's cache
    SLOW_DOUBLES = 4                 // times as slow as floats: their arithmetic is then all that counts
};

static Kernel *all_kernels;

static Kernel *kernel_new(const Graph *graph) {
    size_t values = (size_t)graph->value_count, loops = (size_t)graph->loops.count;
    Kernel *kernel =
        calloc(1, sizeof *kernel + values * (sizeof(Range) + sizeof(Tabulation) + 3) + 2 * loops);
    if (!kernel) return NULL;
    Tuning *tuning = &kernel->tuning;
    tuning->fixed = (Range *)(kernel + 1);
    tuning->trusted = (bool *)(tuning->fixed + values);
    tuning->used = tuning->trusted + values;
    tuning->hasty = tuning->used + values;
    tuning->tables.of = (Tabulation *)(tuning->hasty + values);
    tuning->spread = (bool *)(tuning->tables.of + values);
    tuning->unrolled = tuning->spread + loops;
    return kernel;
}

static void choose_assumptions(Tuning *tuning, KernelWish wish, const Tuning *previous, bool assumes) {
    const Ranges *ranges = wish.ranges;
    choose_fixed_values(ranges, tuning->fixed);
    for (int id = 0; id < ranges->graph->value_count; id++) {
        tuning->trusted[id] = assumes && !ranges->unsafe[id] && (!previous || previous->trusted[id]);
        if (previous)
            tuning->fixed[id] = assumes ? range_meet(tuning->fixed[id], previous->fixed[id]) : EMPTY_RANGE;
    }
    find_used_values(ranges->graph, tuning);
    tuning->has_one_round =
        assumes && (!previous || previous->has_one_round) && lanes_for_one_round(ranges, wish.spread);
    tuning->has_own_scratch = assumes && (!previous || previous->has_own_scratch) && wish.is_thin;
}

static size_t room_for_tables(void) {
    return MIN(LARGEST_ROUND_TABLES, policy_room().device / 16);
}

static void choose_fold(Tuning *tuning, KernelWish wish) {
    tuning->folds_runs = wish.work.serial <= RUN_CYCLES;
    EACH_VALUE (value, wish.ranges->graph)
        tuning->folds_runs &= ((*value)->op != OP_LOAD && (*value)->op != OP_STORE) || !(*value)->per_element;
    tuning->batch = tuning->folds_runs                      ? RUN_BATCH
                    : wish.work.serial <= LIGHT_FOLD_CYCLES ? LIGHT_FOLD_BATCH
                                                            : 1;
}

// With enough threads to hide the branches, haste pays only for loops whose rounds it lets overlap fully, and
// these need registers. An element whose lanes wait for each other cannot start again.
static void choose_haste(Arena *arena, Tuning *tuning, const Ranges *ranges) {
    const DeviceInfo *device = policy_device();
    bool is_eager = engine.options.interleave;
    bool has_haste = (is_eager || device->double_lanes * SLOW_DOUBLES > device->float_lanes) &&
                     !tuning->aids.waits && choose_hasty_values(arena, ranges->graph, tuning, tuning->hasty);
    if (has_haste && !tuning->few_blocks && haste_rules_the_work(ranges, tuning))
        tuning->few_blocks = HASTY_BLOCKS;
    if (!has_haste || !(tuning->few_blocks || is_eager)) tuning->hasty = NULL;
}

static void choose_bundle(Arena *arena, Tuning *tuning, const Program *program, const Ranges *ranges) {
    bool is_eager = engine.options.interleave, is_each = program->terminal == TERMINAL_EACH;
    bool maps = program->terminal == TERMINAL_COLLECT && !program->may_drop;
    tuning->bundle = NO_BUNDLE;
    if (!(is_each || maps) || tuning->aids.waits || tuning->aids.guards ||
        choose_tiles(arena, ranges, tuning, grid_fewest_bundles(), is_eager))
        return;
    if (is_each && (is_eager || !tuning->hasty))
        tuning->bundle = choose_bundle_shape(arena, ranges, *tuning, is_eager);
}

// With `interleave`, tests get the tunings whether or not they pay; one may still displace another.
static void choose_layout(Arena *arena, Kernel *kernel, const Program *program, KernelWish wish) {
    Tuning *tuning = &kernel->tuning;
    bool is_eager = engine.options.interleave;
    for (int id = 0; id < wish.ranges->graph->loops.count; id++) tuning->spread[id] = wish.spread[id];
    choose_unrolled_loops(wish.ranges, wish.spread, tuning->unrolled);
    if (kernel->generation < MAX_TUNINGS - 1 && program->arguments.count <= MAX_FILLING_ARGUMENTS)
        choose_round_tables(arena, wish.ranges, tuning, room_for_tables(), is_eager);
    tuning->few_blocks = array_bytes_in_registers(wish.ranges, tuning->unrolled) >= HALF_OF_REGISTER_BYTES
                             ? 1
                             : wish.few_blocks;
    tuning->aids = wish.aids;
    choose_haste(arena, tuning, wish.ranges);
    if (terminal_folds(program->terminal)) choose_fold(tuning, wish);
    choose_bundle(arena, tuning, program, wish.ranges);
}

static bool write_source(Arena *arena, Kernel *kernel, const Program *program, KernelWish wish,
                         Buffer *source) {
    jmp_buf on_exhausted;
    if (setjmp(on_exhausted)) return false;
    arena->on_exhausted = &on_exhausted;
    choose_layout(arena, kernel, program, wish);
    emit_kernel(arena, program, &kernel->tuning, source);
    arena->on_exhausted = NULL;
    return !source->failed;
}

static bool load(Kernel *kernel, const char *text, const Gpu *gpu, Error *error) {
    enum {
        MAX_HEADERS = 32
    };
    SourceFile headers[MAX_HEADERS];
    KernelSource source = {.text = text, .headers = headers};
    for (const EmbeddedFile *file = PRELUDE_FILES; file->name && source.header_count < MAX_HEADERS; file++)
        headers[source.header_count++] = (SourceFile){file->name, file->bytes};

    Device *device = gpu->device;
    DeviceModule *module;
    if (!device->ops->build(device, &source, &module, error)) return false;
    LoadedKernel *loaded = &kernel->loaded[gpu->place];
    loaded->module = module;
    return device->ops->find_kernel(device, module, "jw_run", &loaded->run, error) &&
           device->ops->find_kernel(device, module, "jw_pack_marks", &loaded->pack_marks, error) &&
           (!is_bundled(kernel->tuning.bundle) ||
            device->ops->find_kernel(device, module, "jw_run_bundles", &loaded->run_bundles, error)) &&
           (!kernel->tuning.tables.count ||
            device->ops->find_kernel(device, module, "jw_fill_rounds", &loaded->fill_rounds, error)) &&
           (!terminal_folds(kernel->terminal) ||
            device->ops->find_kernel(device, module, "jw_merge", &loaded->merge, error)) &&
           (kernel->terminal != TERMINAL_COLLECT ||
            (device->ops->find_kernel(device, module, "jw_count_outputs", &loaded->count_outputs, error) &&
             device->ops->find_kernel(device, module, "jw_compact", &loaded->compact, error)));
}

static void unload(Kernel *kernel, const Gpu *gpu) {
    gpu->device->ops->unload(gpu->device, kernel->loaded[gpu->place].module);
    kernel->loaded[gpu->place].module = NULL;
}

static void destroy(Kernel *kernel) {
    for (int place = 0; place < fleet_size(); place++) unload(kernel, fleet_gpu(place));
    free(kernel->source);
    free(kernel);
}

static bool load_everywhere(Kernel *kernel, const char *text, Error *error) {
    if (fleet_may_grow() && !(kernel->source = strdup(text))) return fail(error, "out of memory");
    for (int place = 0; place < fleet_size(); place++)
        if (!load(kernel, text, fleet_gpu(place), error)) return false;
    kernel->next = all_kernels;
    all_kernels = kernel;
    return true;
}

bool kernel_load_all(Gpu *gpu, Error *error) {
    bool loaded = true;
    for (Kernel *kernel = all_kernels; kernel && loaded; kernel = kernel->next)
        loaded = load(kernel, kernel->source, gpu, error);
    for (Kernel *kernel = all_kernels; kernel && !loaded; kernel = kernel->next) unload(kernel, gpu);
    return loaded;
}

Kernel *kernel_build(const Program *program, KernelWish wish, Kernel *previous, Buffer *source,
                     Error *error) {
    Kernel *kernel = kernel_new(&program->graph);
    if (kernel) {
        kernel->terminal = program->terminal;
        kernel->previous = previous;
        kernel->generation = previous ? previous->generation + 1 : 0;
        choose_assumptions(&kernel->tuning, wish, previous ? &previous->tuning : NULL,
                           kernel->generation < MAX_TUNINGS - 1);
    }
    Arena arena = {0};
    bool built = kernel && write_source(&arena, kernel, program, wish, source);
    arena_free(&arena);
    Error undumped;
    if (!built) fail(error, "out of memory");
    if (built && engine.options.dump && !dump_kernel(engine.options.dump, program, source, &undumped))
        log_line("%s", undumped.text);
    if (built && load_everywhere(kernel, source->data, error)) return kernel;
    if (kernel) destroy(kernel);
    return NULL;
}

void kernel_free(Kernel *kernel) {
    while (kernel) {
        Kernel *previous = kernel->previous, **link = &all_kernels;
        while (*link != kernel) link = &(*link)->next;
        *link = kernel->next;
        destroy(kernel);
        kernel = previous;
    }
}

bool kernel_fits(const Kernel *kernel, const Ranges *ranges, int *lanes) {
    const Tuning *tuning = &kernel->tuning;
    for (int id = 0; id < ranges->graph->value_count; id++) {
        Range fixed = tuning->fixed[id], actual = ranges->of[id];
        if (tuning->trusted[id] && ranges->unsafe[id]) return false;
        if (range_is_point(fixed) && !range_is_empty(actual) &&
            (actual.low != fixed.low || actual.high != fixed.high))
            return false;
    }
    if (tuning->tables.count && round_tables_bytes(ranges, &tuning->tables) > (double)room_for_tables())
        return false;
    *lanes = tuning->has_one_round ? lanes_for_one_round(ranges, tuning->spread) : 0;
    return *lanes || !tuning->has_one_round;
}
