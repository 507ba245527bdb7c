// Chooses the values that a kernel takes for constants. Each costs a new kernel if it changes, so they are
// only those that make much faster code: divisors, the lengths of short loops and of scratch arrays, and the
// tests of exits that cannot be taken.
#include "compiler/analysis.h"

enum {
    LONGEST_UNROLLED = 128,
    LONGEST_LOCAL = 256
};

// Fixes the inputs and row lengths that a value is computed from, if it is the same throughout the call.
static void fix(const Ranges *ranges, const Value *value, Range *fixed, int depth) {
    if (!value_is_integer(value) || !range_is_point(ranges->of[value->id]) || value->op == OP_CONSTANT ||
        value->op == OP_ELEMENT || !depth)
        return;
    if (value->op == OP_INPUT || value->op == OP_LENGTH || value->op == OP_LOAD) {
        fixed[value->id] = ranges->of[value->id];
        return;
    }
    EACH (use, value->operands) fix(ranges, *use, fixed, depth - 1);
}

void choose_fixed_values(const Ranges *ranges, Range *fixed) {
    const Graph *graph = ranges->graph;
    for (int id = 0; id < graph->value_count; id++) fixed[id] = EMPTY_RANGE;
    EACH (each, graph->loops) {
        const Loop *loop = *each;
        double rounds = estimate_iterations(ranges, loop);
        if (rounds < 0 || rounds > LONGEST_UNROLLED) continue;
        fix(ranges, loop->start, fixed, DEEPEST_FIXED);
        fix(ranges, loop->limit, fixed, DEEPEST_FIXED);
    }
    EACH (each, graph->blocks) {
        const Block *block = *each;
        for (int side = 0; side < 2 && block->end == END_BRANCH; side++)
            if (block->successors[side]->end == END_EXIT && !ranges->reachable[block->successors[side]->id] &&
                range_is_point(ranges->of[block->condition->id]) && block->condition->block)
                fixed[block->condition->id] = ranges->of[block->condition->id];
    }
    EACH_VALUE (each, graph) {
        const Value *value = *each;
        if ((value->op == OP_DIV || value->op == OP_REM) && value_is_integer(value))
            fix(ranges, operand(value, 1), fixed, DEEPEST_FIXED);
        if (value->op != OP_NEW || value->region->is_kept) continue;
        const Value *length = operand(value, 0);
        Range lengths = ranges->of[length->id];
        if (length->op != OP_CONSTANT && length->op != OP_PHI && length->op != OP_ELEMENT &&
            range_is_point(lengths) && lengths.low <= LONGEST_LOCAL)
            fixed[length->id] = lengths;
    }
}
