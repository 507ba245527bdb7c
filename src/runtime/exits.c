#include "runtime/exits.h"

#include <stdlib.h>
#include <string.h>

static size_t recorded(const struct jw_exit_log *log) {
    return MIN(log->count, JW_MAX_EXITS);
}

static int compare_elements(const void *a, const void *b) {
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

// Several lanes of one element may each have exited.
static void sort_without_repeats(ElementSet *set) {
    qsort(set->at, set->count, sizeof *set->at, compare_elements);
    size_t kept = 0;
    for (size_t index = 0; index < set->count; index++)
        if (!kept || set->at[index] != set->at[kept - 1]) set->at[kept++] = set->at[index];
    set->count = kept;
}

bool element_set_of_exits(ElementSet *set, const struct jw_exit_log *log) {
    *set = (ElementSet){malloc(recorded(log) * sizeof *set->at), 0};
    if (!set->at) return false;
    for (; set->count < recorded(log); set->count++) set->at[set->count] = log->exits[set->count].element;
    sort_without_repeats(set);
    return true;
}

bool element_set_add(ElementSet *set, const ElementSet *more) {
    int64_t *larger = realloc(set->at, (set->count + more->count) * sizeof *larger);
    if (!larger) return false;
    memcpy(larger + set->count, more->at, more->count * sizeof *larger);
    *set = (ElementSet){larger, set->count + more->count};
    sort_without_repeats(set);
    return true;
}

size_t element_set_gaps(const ElementSet *set, Range all, Range *gaps) {
    size_t count = 0;
    for (size_t index = 0; index < set->count; index++) {
        if (set->at[index] > all.low) gaps[count++] = (Range){all.low, set->at[index] - 1};
        if (set->at[index] == all.high) return count;
        all.low = set->at[index] + 1;
    }
    gaps[count] = all;
    return count + 1;
}

const Reason *exits_main_reason(const Program *program, const struct jw_exit_log *log) {
    const Reason *reasons = program->graph.exits.at;
    for (size_t index = 0; index < recorded(log); index++)
        if (reasons[log->exits[index].number - 1].kind == REASON_NOT_READY)
            return &reasons[log->exits[index].number - 1];
    return &reasons[log->exits[0].number - 1];
}
