#include "runtime/exits.h"

#include <stdlib.h>
#include <string.h>

static const float GROWTH = 4;

static size_t recorded(const struct jw_exit_log *log) {
    return MIN(log->status.exit_count, JW_MAX_EXITS);
}

static int compare_elements(const void *a, const void *b) {
    int64_t left = ((const struct jw_given *)a)->element, right = ((const struct jw_given *)b)->element;
    return (left > right) - (left < right);
}

// Several lanes of one element may each have exited.
static void sort_without_repeats(ElementSet *set) {
    qsort(set->at, set->count, sizeof *set->at, compare_elements);
    size_t kept = 0;
    for (size_t index = 0; index < set->count; index++)
        if (!kept || set->at[index].element != set->at[kept - 1].element) set->at[kept++] = set->at[index];
    set->count = kept;
}

bool element_set_of_exits(ElementSet *set, const struct jw_exit_log *log) {
    *set = (ElementSet){calloc(recorded(log) + 1, sizeof *set->at), 0};
    if (!set->at) return false;
    for (; set->count < recorded(log); set->count++)
        set->at[set->count].element = log->exits[set->count].element;
    sort_without_repeats(set);
    return true;
}

bool element_set_add(ElementSet *set, const ElementSet *more) {
    struct jw_given *larger = realloc(set->at, (set->count + more->count + 1) * sizeof *larger);
    if (!larger) return false;
    memcpy(larger + set->count, more->at, more->count * sizeof *larger);
    *set = (ElementSet){larger, set->count + more->count};
    sort_without_repeats(set);
    return true;
}

struct jw_given *element_set_find(const ElementSet *set, int64_t element) {
    return set->count ? bsearch(&(struct jw_given){.element = element}, set->at, set->count, sizeof *set->at,
                                compare_elements)
                      : NULL;
}

void element_set_drop_up_to(ElementSet *set, int64_t last) {
    size_t dropped = 0;
    while (dropped < set->count && set->at[dropped].element <= last) dropped++;
    set->count -= dropped;
    if (dropped) memmove(set->at, set->at + dropped, set->count * sizeof *set->at);
}

size_t element_set_gaps(const ElementSet *set, Range all, Range *gaps) {
    size_t count = 0;
    EACH (given, *set) {
        if (given->element > all.low) gaps[count++] = (Range){all.low, given->element - 1};
        if (given->element == all.high) return count;
        all.low = given->element + 1;
    }
    gaps[count] = all;
    return count + 1;
}

static int urgency(const Reason *reason) {
    if (reason->kind == REASON_RACE) return 4;
    return reason->kind == REASON_NO_ROOM ? 3 : reason->kind == REASON_NOT_READY ? 2 : reason->by_chance;
}

const Reason *exits_main_reason(const Program *program, const struct jw_exit_log *log) {
    const Reason *reasons = program->graph.exits.at;
    const Reason *main =
        &reasons[(recorded(log) ? log->exits[0].number : (long long)log->status.operator_exit) - 1];
    for (size_t index = 1; index < recorded(log); index++)
        if (urgency(&reasons[log->exits[index].number - 1]) > urgency(main))
            main = &reasons[log->exits[index].number - 1];
    return main;
}

void exits_grow(const Program *program, const struct jw_exit_log *log, float *growth) {
    // A negative number marks one that has grown already.
    for (size_t index = 0; index < recorded(log); index++) {
        long long exit = log->exits[index].number;
        if (program->graph.exits.at[exit - 1].kind == REASON_NO_ROOM && growth[exit] > 0)
            growth[exit] *= -GROWTH;
    }
    for (int exit = 1; exit <= program->graph.exits.count; exit++)
        growth[exit] = MAX(growth[exit], -growth[exit]);
}
