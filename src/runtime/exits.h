// The elements that a kernel gave back to the JVM.
#pragma once

#include "compiler/compile.h"
#include "compiler/prelude/launch_layout.h"

// In ascending order, each once. Free `at`.
typedef struct {
    struct jw_given *at;
    size_t count;
} ElementSet;

// These two fail only if memory runs out.
bool element_set_of_exits(ElementSet *set, const struct jw_exit_log *log);
bool element_set_add(ElementSet *set, const ElementSet *more);
// NULL if it is not in the set.
struct jw_given *element_set_find(const ElementSet *set, int64_t element);
void element_set_drop_up_to(ElementSet *set, int64_t last);
// Writes the runs of `all` that are not in the set: at most one more than its count. Returns how many.
size_t element_set_gaps(const ElementSet *set, Range all, Range *gaps);

// One that can be mended if there is any: a lack of room, or a class that was not ready. Otherwise one that
// was taken by chance, or else the first.
const Reason *exits_main_reason(const Program *program, const struct jw_exit_log *log);
// Raises the growth of the exits that were taken for lack of room.
void exits_grow(const Program *program, const struct jw_exit_log *log, float *growth);
