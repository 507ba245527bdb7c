// Works out which values depend on the element, on memory and on random numbers.
#include "compiler/passes.h"

const Block *deciding_branch(const Block *block, const Block *below) {
    for (; below->dominator; below = below->dominator) {
        const Block *test = below->dominator;
        bool leaves_loop = test->loop && !loop_contains(test->loop, block);
        if (test->end == END_BRANCH && below->predecessors.count == 1 && !leaves_loop) return test;
    }
    return NULL;
}

typedef struct {
    bool per_element, from_memory, by_chance;
} Dependences;

static void add(Dependences *found, const Value *value, bool through_data) {
    found->per_element |= value->per_element;
    found->from_memory |= through_data && value->from_memory;
    found->by_chance |= value->by_chance;
}

// Which operand a phi takes depends on the branches between it and its dominator.
static void add_branches(Dependences *found, const Block *merge) {
    EACH (predecessor, merge->predecessors)
        for (const Block *at = *predecessor; at && at->id < merge->id && dominates(merge->dominator, at);
             at = at->dominator)
            if (at->end == END_BRANCH && at->successors[0]->end != END_EXIT &&
                at->successors[1]->end != END_EXIT)
                add(found, at->condition, false);
}

static Dependences dependences_of(const Value *value, bool draws) {
    bool is_opaque = value->op == OP_PARAMETER || value->op == OP_INVOKE, loads = value->op == OP_LOAD;
    Dependences found = {is_opaque || value->op == OP_RANDOM || value->op == OP_NEW ||
                             (loads && value->slot->owner->kind == REGION_FRESH),
                         is_opaque || loads,
                         value->op == OP_RANDOM || (is_opaque && draws) || (loads && value->slot->by_chance)};
    EACH (use, value->operands) add(&found, *use, true);
    if (value->op == OP_PHI) add_branches(&found, value->block);
    return found;
}

static bool runs_by_chance(const Block *block) {
    for (const Block *test = deciding_branch(block, block); test; test = deciding_branch(block, test)) {
        bool is_check = block->end != END_EXIT || block->dominator != test;
        is_check &= test->successors[0]->end == END_EXIT || test->successors[1]->end == END_EXIT;
        if (test->condition->by_chance && !is_check) return true;
    }
    // An exit is outside every loop, so the branch to it counts as a loop's end.
    return block->end == END_EXIT && block->dominator->end == END_BRANCH &&
           (block->dominator->condition->by_chance || runs_by_chance(block->dominator));
}

static void mark_exits(Graph *graph) {
    EACH (each, graph->blocks) {
        const Block *block = *each;
        bool by_chance = block->function && runs_by_chance(block);
        if (block->end == END_EXIT) graph->exits.at[block->exit - 1].by_chance |= by_chance;
        EACH (value, block->values)
            if ((*value)->exit)
                graph->exits.at[(*value)->exit - 1].by_chance |= by_chance || (*value)->by_chance;
    }
}

void find_dependences(Graph *graph) {
    bool draws = false;
    EACH_VALUE (value, graph) draws |= (*value)->op == OP_RANDOM;
    for (bool changed = true; changed;) {
        changed = false;
        EACH_VALUE (each, graph) {
            Value *value = *each;
            Dependences found = dependences_of(value, draws);
            changed |= found.per_element != value->per_element || found.from_memory != value->from_memory ||
                       found.by_chance != value->by_chance;
            value->per_element = found.per_element;
            value->from_memory = found.from_memory;
            value->by_chance = found.by_chance;
            if (value->op == OP_STORE) value->slot->by_chance |= found.by_chance;
        }
    }
    if (draws) mark_exits(graph);
}
