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

static void add_ends(Dependences *found, const Graph *graph, const Loop *loop) {
    EACH (each, graph->blocks) {
        const Block *test = *each;
        for (int side = 0; side < 2 && test->end == END_BRANCH && loop_contains(loop, test); side++)
            if (!loop_contains(loop, test->successors[side]) && test->successors[side]->end != END_EXIT)
                add(found, test->condition, false);
    }
}

// Returns whether that is news.
static bool add_to(Value *value, Dependences found) {
    bool is_news = found.per_element > value->per_element || found.from_memory > value->from_memory ||
                   found.by_chance > value->by_chance;
    value->per_element |= found.per_element;
    value->from_memory |= found.from_memory;
    value->by_chance |= found.by_chance;
    return is_news;
}

// What a loop leaves behind depends on when it ends. `ends` is by loop id.
static bool add_loop_ends(const Value *user, const Dependences *ends) {
    bool is_news = false;
    EACH (used, user->operands)
        for (const Loop *loop = (*used)->varies_in; loop && !loop_contains(loop, user->block);
             loop = loop->parent)
            is_news |= add_to(*used, ends[loop->id]);
    return is_news;
}

static Dependences dependences_of(const Value *value, bool draws) {
    bool is_opaque = value->op == OP_PARAMETER || value->op == OP_INVOKE || value->op == OP_LAST_OUTPUT;
    bool loads = value->op == OP_LOAD;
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

static bool repeats_by_chance(const Block *block, const Dependences *ends) {
    for (const Loop *loop = block->end == END_EXIT ? block->dominator->loop : block->loop; loop;
         loop = loop->parent)
        if (ends[loop->id].by_chance) return true;
    return false;
}

static void mark_exits(Graph *graph, const Dependences *ends) {
    EACH (each, graph->blocks) {
        const Block *block = *each;
        bool by_chance = block->function && (runs_by_chance(block) || repeats_by_chance(block, ends));
        if (block->end == END_EXIT) graph->exits.at[block->exit - 1].by_chance |= by_chance;
        EACH (value, block->values)
            if ((*value)->exit)
                graph->exits.at[(*value)->exit - 1].by_chance |= by_chance || (*value)->by_chance;
    }
}

void find_dependences(Graph *graph) {
    bool draws = false;
    EACH_VALUE (value, graph) draws |= (*value)->op == OP_RANDOM;
    Dependences *ends = NEW_ARRAY(graph->arena, Dependences, graph->loops.count);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (loop, graph->loops) add_ends(&ends[(*loop)->id], graph, *loop);
        EACH_VALUE (each, graph) {
            Value *value = *each;
            Dependences found = dependences_of(value, draws);
            found.by_chance |= draws && value->op == OP_STORE &&
                               (runs_by_chance(value->block) || repeats_by_chance(value->block, ends));
            changed |= add_to(value, found);
            changed |= add_loop_ends(value, ends);
            if (value->op == OP_STORE) value->slot->by_chance |= found.by_chance;
        }
    }
    if (draws) mark_exits(graph, ends);
}
