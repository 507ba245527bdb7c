// A collector on the JVM sees an element's outputs only once the element has ended. After flatMap or mapMulti
// the element goes on meanwhile, and must not change what the collector would have seen.
#include "compiler/passes.h"

static bool may_output(const Value *value, bool recursion_outputs) {
    return value->op == OP_OUTPUT || (value->op == OP_INVOKE && recursion_outputs);
}

// The allocation of the object that a store's row or entry is in, if that is its region's newest.
static const Value *allocation_of(const Value *place) {
    if (place->op == OP_ADD && operand(place, 0)->op == OP_START) place = operand(place, 0);
    if (place->op == OP_START) place = operand(place, 0);
    return place->op == OP_NEW ? place : NULL;
}

typedef struct {
    bool recursion_outputs;
    const Value *since; // where the search ends, or NULL
    int *visits;        // by block id: the last search that came there
    int search;
} Search;

static bool follows_output(Search *search, const Block *block, int position) {
    while (position--) {
        if (block->values.at[position] == search->since) return false;
        if (may_output(block->values.at[position], search->recursion_outputs)) return true;
    }
    if (block == block->function->entry) return block->function->is_recursive;
    EACH (from, block->predecessors) {
        if (search->visits[(*from)->id] == search->search) continue;
        search->visits[(*from)->id] = search->search;
        if (follows_output(search, *from, (*from)->values.count)) return true;
    }
    return false;
}

const Value *find_late_store(const Graph *graph) {
    Search search = {.visits = NEW_ARRAY(graph->arena, int, graph->blocks.count)};
    EACH_VALUE (value, graph)
        search.recursion_outputs |= (*value)->op == OP_OUTPUT && (*value)->block->function->is_recursive;
    EACH_VALUE (each, graph) {
        const Value *store = *each;
        if ((store->op != OP_STORE && store->op != OP_ACCUMULATE) || region_is_scratch(store->slot->owner))
            continue;
        search.since = allocation_of(operand(store, 0));
        search.search++;
        if (follows_output(&search, store->block, value_position(store))) return store;
    }
    return NULL;
}
