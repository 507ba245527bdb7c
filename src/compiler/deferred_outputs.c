// A collector on the JVM sees an element's outputs only once the element has ended. After flatMap or mapMulti
// the element goes on meanwhile, and must neither change what the collector would have seen nor be there to
// catch what it throws.
#include "compiler/code_loops.h"
#include "compiler/passes.h"
#include "compiler/tuning.h"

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

static bool is_late_store(Search *search, const Value *value) {
    if (value->op == OP_NEW || !has_lasting_effect(value)) return false;
    search->since = allocation_of(operand(value, 0));
    search->search++;
    return follows_output(search, value->block, value_position(value));
}

bool can_defer_outputs(const Graph *graph, Reason *obstacle) {
    Search search = {.visits = NEW_ARRAY(graph->arena, int, graph->blocks.count)};
    EACH_VALUE (value, graph)
        search.recursion_outputs |= (*value)->op == OP_OUTPUT && (*value)->block->function->is_recursive;
    EACH_VALUE (each, graph) {
        const Value *value = *each;
        bool is_caught = may_output(value, search.recursion_outputs) && may_be_caught(value->position, NULL);
        if (!is_caught && !is_late_store(&search, value)) continue;
        *obstacle = (Reason){.kind = REASON_GOES_ON,
                             .subject = is_caught ? "may catch an exception" : "changes data",
                             .position = value->position};
        return false;
    }
    return true;
}
