// The elements that a kernel gave back to the JVM.
#pragma once

#include "compiler/compile.h"
#include "compiler/prelude/launch_layout.h"

// In ascending order, each once. Free `at`.
typedef struct {
    int64_t *at;
    size_t count;
} ElementSet;

// These two fail only if memory runs out.
bool element_set_of_exits(ElementSet *set, const struct jw_exit_log *log);
bool element_set_add(ElementSet *set, const ElementSet *more);
// Writes the runs of `all` that are not in the set: at most one more than its count. Returns how many.
size_t element_set_gaps(const ElementSet *set, Range all, Range *gaps);

// A class that was not ready if there is one, since that can be mended; otherwise the first exit's reason.
const Reason *exits_main_reason(const Program *program, const struct jw_exit_log *log);
