// Finds the natural loops and their counters, and the loop in which each value changes.
#include "compiler/passes.h"

static bool encloses(const Loop *outer, const Loop *inner) {
    while (inner && inner != outer) inner = inner->parent;
    return inner != NULL;
}

bool loop_contains(const Loop *loop, const Block *block) {
    return encloses(loop, block->loop);
}

bool is_invariant_in(const Value *value, const Loop *loop) {
    return !encloses(loop, value->varies_in);
}

bool runs_in_each_round(const Block *block, const Loop *loop) {
    Block *const *edges = loop->header->predecessors.at;
    // The header runs once more than there are rounds.
    return loop->counter && block != loop->header && dominates(block, edges[loop_contains(loop, edges[1])]);
}

const Block *side_of_loop(const Loop *loop, bool goes_on) {
    Block *const *sides = loop->header->successors;
    return sides[loop_contains(loop, sides[1]) == goes_on];
}

bool leaves_loop(const Block *block, const Loop *loop) {
    for (int side = 0; side < block_successor_count(block); side++)
        if (!loop_contains(loop, block->successors[side]) && block->successors[side]->end != END_EXIT)
            return true;
    return false;
}

bool ends_early(const Graph *graph, const Loop *loop) {
    EACH (block, graph->blocks)
        if (*block != loop->header && loop_contains(loop, *block) && leaves_loop(*block, loop)) return true;
    return false;
}

static void claim_blocks(Loop *loop, Block *block) {
    if (block->loop == loop) return;
    block->loop = loop;
    EACH (predecessor, block->predecessors) claim_blocks(loop, *predecessor);
}

// Headers come in reverse postorder, so an inner loop claims its blocks after the outer one has.
static bool find_loop_at(Graph *graph, Block *header) {
    Loop *loop = NULL;
    EACH (latch, header->predecessors) {
        if ((*latch)->id < header->id) continue;
        if (!dominates(header, *latch)) return false;
        if (!loop) {
            loop = NEW(graph->arena, Loop);
            *loop = (Loop){.id = graph->loops.count, .header = header, .parent = header->loop};
            PUSH(graph->arena, graph->loops, loop);
            header->loop = loop;
        }
        claim_blocks(loop, *latch);
    }
    return true;
}

static Loop *innermost_variation(const Value *value) {
    if (!value_is_repeatable(value)) return value->block->loop;
    Loop *innermost = NULL;
    EACH (use, value->operands) {
        Loop *loop = (*use)->varies_in;
        while (loop && !loop_contains(loop, value->block)) loop = loop->parent;
        if (loop && (!innermost || encloses(innermost, loop))) innermost = loop;
    }
    return innermost;
}

int64_t step_of(const Value *counter, const Value *next) {
    if (next->op != OP_ADD && next->op != OP_SUB) return 0;
    const Value *amount = operand(next, 1);
    if (operand(next, 0) != counter || amount->op != OP_CONSTANT) return 0;
    if (amount->bits < -INT32_MAX || amount->bits > INT32_MAX) return 0;
    return next->op == OP_ADD ? amount->bits : -amount->bits;
}

// An iterator goes on while `counter != limit`, and then throws unless `counter < limit`.
static bool exits_unless_below(const Block *block, const Value *counter, const Value *limit) {
    while (block->end == END_JUMP && !block->values.count && block->successors[0]->id > block->id)
        block = block->successors[0];
    EACH (value, block->values)
        if (*value != block->condition) return false;
    return block->end == END_BRANCH && block->condition->op == OP_LE &&
           operand(block->condition, 0) == limit && operand(block->condition, 1) == counter &&
           block->successors[0]->end == END_EXIT;
}

static void find_counter(Loop *loop) {
    const Block *header = loop->header;
    if (header->end != END_BRANCH || header->predecessors.count != 2) return;
    const Value *test = header->condition;
    bool stays_if_true = loop_contains(loop, header->successors[0]);
    bool iterates = test->op == OP_EQ && !stays_if_true &&
                    exits_unless_below(header->successors[1], operand(test, 0), operand(test, 1));
    if ((test->op != OP_LT && test->op != OP_LE && !iterates) ||
        stays_if_true == loop_contains(loop, header->successors[1]))
        return;
    int latch = loop_contains(loop, header->predecessors.at[1]);
    for (int side = 0; side < 2 - iterates; side++) {
        Value *counter = operand(test, side), *limit = operand(test, !side);
        if (counter->op != OP_PHI || counter->block != header || !value_is_integer(counter)) continue;
        int64_t step = step_of(counter, operand(counter, latch));
        bool stays_while_below = iterates || (side == 0) == stays_if_true;
        if (!step || (step > 0) != stays_while_below || !is_invariant_in(limit, loop)) continue;
        loop->counter = counter;
        loop->start = operand(counter, !latch);
        loop->limit = limit;
        loop->step = step;
        loop->includes_limit = !iterates && (test->op == OP_LE) == stays_if_true;
    }
}

static bool escapes(const Value *value, const Loop *loop) {
    return value->block && loop_contains(loop, value->block) && !is_invariant_in(value, loop);
}

static bool block_allows_spreading(const Block *block, const Loop *loop) {
    if (!loop_contains(loop, block)) {
        EACH (value, block->values)
            EACH (use, (*value)->operands)
                if (escapes(*use, loop)) return false;
        return block->end != END_BRANCH || !escapes(block->condition, loop);
    }
    if (block == loop->header) {
        EACH (value, block->values)
            if (*value != loop->counter && *value != block->condition && (*value)->op != OP_RELEASE &&
                !is_invariant_in(*value, loop))
                return false;
        return true;
    }
    return !leaves_loop(block, loop);
}

static bool is_spreadable(const Graph *graph, const Loop *loop) {
    if (!loop->counter || loop->header->condition->op == OP_EQ ||
        loop->header->function != graph->functions.at[0])
        return false;
    EACH (block, graph->blocks)
        if (!block_allows_spreading(*block, loop)) return false;
    return true;
}

bool find_loops(Graph *graph) {
    graph->loops.count = 0;
    EACH (block, graph->blocks) (*block)->loop = NULL;
    EACH (block, graph->blocks)
        if (!find_loop_at(graph, *block)) return false;
    return true;
}

void describe_loops(Graph *graph) {
    EACH_VALUE (value, graph) (*value)->varies_in = innermost_variation(*value);
    EACH (loop, graph->loops) {
        find_counter(*loop);
        (*loop)->is_spreadable = is_spreadable(graph, *loop);
    }
}
