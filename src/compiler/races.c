// Finds stores that elements share. Such code is wrong on the JVM too, but there it loses a few updates,
// and on a GPU it would lose nearly all of them.
#include "compiler/analysis.h"
#include "compiler/passes.h"

// A counter that only some elements update is taken for shared when they outnumber the places this much.
static const double CROWDED = 64;

static bool all_elements_reach(const Block *block) {
    for (; block->dominator; block = block->dominator) {
        const Block *test = block->dominator;
        if (test->end != END_BRANCH || block->predecessors.count != 1 || !test->condition->per_element)
            continue;
        bool leaves_loop = test->loop && !loop_contains(test->loop, block);
        if (!leaves_loop && test->successors[test->successors[0] == block]->end != END_EXIT) return false;
    }
    return true;
}

static double elements_reaching(const Ranges *ranges, const CallValues *call, const Block *block) {
    EACH (value, ranges->graph->floating)
        if ((*value)->op == OP_ELEMENT) return range_size(range_at(ranges, *value, block));
    return range_size(call->elements);
}

static bool is_race(const Ranges *ranges, const CallValues *call, const Value *store) {
    const Value *index = operand(store, 0);
    Range in_bounds = {0, (int64_t)call->lengths[store->slot->owner->id] - 1};
    Range indexes = range_at(ranges, index, store->block);
    double places = range_size(range_meet(indexes, in_bounds));
    double writers = elements_reaching(ranges, call, store->block);
    // An array that is merely too short is the JVM's to report.
    if (!index->from_memory && index->per_element) places = range_size(indexes);
    if (places == 0 || writers <= 1) return false;

    bool always = all_elements_reach(store->block);
    if (!store->slot->read) return always && places == 1 && operand(store, 1)->per_element;
    if (always) return places < writers;
    return places == 1 || (index->from_memory && places * CROWDED <= writers);
}

const Value *find_race(const Ranges *ranges, const CallValues *call) {
    EACH_VALUE (value, ranges->graph)
        if ((*value)->op == OP_STORE && is_race(ranges, call, *value)) return *value;
    return NULL;
}
