#include "runtime/kernel.h"

#include "base/log.h"
#include "compiler/prelude.h"
#include "runtime/dump.h"
#include "runtime/engine.h"
#include "runtime/tunables.h"

#include <stdlib.h>

static Kernel *tune(const Graph *graph, const Ranges *ranges, const bool *spread, const Kernel *previous) {
    size_t values = (size_t)graph->value_count;
    Kernel *kernel = calloc(1, sizeof *kernel + values * sizeof(Range) + values + (size_t)graph->loops.count);
    if (!kernel) return NULL;
    kernel->fixed = (Range *)(kernel + 1);
    kernel->trusted = (bool *)(kernel->fixed + values);
    kernel->spread = kernel->trusted + values;
    kernel->generation = previous ? previous->generation + 1 : 0;
    bool assumes = kernel->generation < MAX_TUNINGS - 1;
    choose_fixed_values(ranges, kernel->fixed);
    for (size_t id = 0; id < values; id++) {
        kernel->trusted[id] = assumes && !ranges->unsafe[id] && (!previous || previous->trusted[id]);
        if (previous)
            kernel->fixed[id] = assumes ? range_meet(kernel->fixed[id], previous->fixed[id]) : EMPTY_RANGE;
    }
    for (int id = 0; id < graph->loops.count; id++) kernel->spread[id] = spread[id];
    kernel->has_one_round =
        assumes && (!previous || previous->has_one_round) && lanes_for_one_round(ranges, spread);
    return kernel;
}

static bool load(Kernel *kernel, const char *text, Terminal terminal, Error *error) {
    enum {
        MAX_HEADERS = 32
    };
    SourceFile headers[MAX_HEADERS];
    KernelSource source = {text, headers, 0};
    for (const EmbeddedFile *file = PRELUDE_FILES; file->name && source.header_count < MAX_HEADERS; file++)
        headers[source.header_count++] = (SourceFile){file->name, file->bytes};

    Device *device = engine.device;
    DeviceModule *module;
    if (!device->ops->build(device, &source, &module, error)) return false;
    if (device->ops->find_kernel(device, module, "jw_run", &kernel->run, error) &&
        device->ops->find_kernel(device, module, "jw_pack_marks", &kernel->pack_marks, error) &&
        (!terminal_folds(terminal) ||
         device->ops->find_kernel(device, module, "jw_merge", &kernel->merge, error)) &&
        (terminal != TERMINAL_COLLECT ||
         (device->ops->find_kernel(device, module, "jw_count_outputs", &kernel->count_outputs, error) &&
          device->ops->find_kernel(device, module, "jw_compact", &kernel->compact, error))))
        return true;
    device->ops->unload(device, module);
    return false;
}

Kernel *kernel_build(const Program *program, const Ranges *ranges, const bool *spread, const Kernel *previous,
                     Error *error) {
    Kernel *kernel = tune(&program->graph, ranges, spread, previous);
    Buffer source = {0};
    if (kernel)
        emit_kernel(program, (Tuning){kernel->trusted, kernel->fixed, kernel->spread, kernel->has_one_round},
                    &source);
    bool built = kernel && !source.failed;
    Error undumped;
    if (!built) fail(error, "out of memory");
    if (built && engine.options.dump && !dump_kernel(engine.options.dump, program, &source, &undumped))
        log_line("%s", undumped.text);
    built = built && load(kernel, source.data, program->terminal, error);
    buffer_free(&source);
    if (built) return kernel;
    free(kernel);
    return NULL;
}

bool kernel_fits(const Kernel *kernel, const Ranges *ranges) {
    for (int id = 0; id < ranges->graph->value_count; id++) {
        Range fixed = kernel->fixed[id], actual = ranges->of[id];
        if (kernel->trusted[id] && ranges->unsafe[id]) return false;
        if (range_is_point(fixed) && !range_is_empty(actual) &&
            (actual.low != fixed.low || actual.high != fixed.high))
            return false;
    }
    return !kernel->has_one_round || lanes_for_one_round(ranges, kernel->spread);
}
