// Finds stores that elements share. Such code is wrong on the JVM too, but there it loses a few updates,
// and on a GPU it would lose nearly all of them.
#include "compiler/analysis.h"
#include "compiler/passes.h"

// A counter that only some elements update is taken for shared when they outnumber the places this much.
static const double CROWDED = 64;

static bool all_elements_reach(const Block *block) {
    for (const Block *test = deciding_branch(block, block); test; test = deciding_branch(block, test))
        if (test->condition->per_element && test->successors[0]->end != END_EXIT &&
            test->successors[1]->end != END_EXIT)
            return false;
    return !block->function->is_recursive;
}

static double elements_reaching(const Ranges *ranges, const Block *block) {
    EACH (value, ranges->graph->floating)
        if ((*value)->op == OP_ELEMENT) return range_size(range_at(ranges, *value, block));
    return range_size(ranges->call->elements);
}

// As in a loop over one row of a sparse matrix, or over one of a table's arrays.
static bool is_walk(const Value *index) {
    if (index->op == OP_ADD)
        return is_walk(operand(index, 1)) ||
               (operand(index, 1)->op == OP_CONSTANT && is_walk(operand(index, 0)));
    return index->op == OP_PHI && index->block->loop && index->block->loop->counter == index;
}

static bool is_race(const Ranges *ranges, const Value *store) {
    const Value *index = operand(store, 0);
    Range in_bounds = {0, (int64_t)column_size(ranges->call, store->slot) - 1};
    Range indexes = range_at(ranges, index, store->block);
    double places = range_size(range_meet(indexes, in_bounds));
    double writers = elements_reaching(ranges, store->block);
    // An array that is merely too short is the JVM's to report.
    if (!index->from_memory && index->per_element) places = range_size(indexes);
    if (places == 0 || writers <= 1) return false;

    bool always = all_elements_reach(store->block);
    if (!store->slot->read) return always && places == 1 && operand(store, 1)->per_element;
    if (always) return places < writers || !index->per_element;
    if (is_walk(index) || store->slot->owner->kind != REGION_SINGLE) return false;
    return places == 1 || (index->from_memory && places * CROWDED <= writers);
}

const Value *find_race(const Ranges *ranges) {
    EACH_VALUE (value, ranges->graph)
        if ((*value)->op == OP_STORE && slot_is_marked((*value)->slot) && is_race(ranges, *value))
            return *value;
    return NULL;
}
