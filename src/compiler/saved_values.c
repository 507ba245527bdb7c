// All activations of a recursive function share its variables, so a call saves those that are live after it.
#include "compiler/passes.h"

typedef struct {
    Block *block;
    int position; // the value is needed before this one
} Use;

typedef LIST(Use) Uses;

static void mark_live(Graph *graph, Value *value, Use use, const Value **live_at_start) {
    while (use.position--) {
        Value *earlier = use.block->values.at[use.position];
        if (earlier == value) return;
        Values *saved = earlier->op == OP_INVOKE ? &earlier->saved : NULL;
        if (saved && !(saved->count && saved->at[saved->count - 1] == value))
            PUSH(graph->arena, *saved, value);
    }
    if (live_at_start[use.block->id] == value) return;
    live_at_start[use.block->id] = value;
    EACH (from, use.block->predecessors)
        mark_live(graph, value, (Use){*from, (*from)->values.count}, live_at_start);
}

static void list_uses(Graph *graph, Block *block, Uses *uses) {
    for (int position = 0; position < block->values.count; position++) {
        const Value *value = block->values.at[position];
        for (int index = 0; index < value->operands.count; index++) {
            Block *from = value->op == OP_PHI ? block->predecessors.at[index] : block;
            PUSH(graph->arena, uses[operand(value, index)->id],
                 (Use){from, value->op == OP_PHI ? from->values.count : position});
        }
    }
    if (block->end == END_BRANCH)
        PUSH(graph->arena, uses[block->condition->id], (Use){block, block->values.count});
}

static bool is_only_returned(const Value *invoke) {
    const Value *result = invoke;
    const Block *block = invoke->block;
    for (int position = value_position(invoke) + 1;; position = 0) {
        for (; position < block->values.count; position++) {
            const Value *value = block->values.at[position];
            if (value->op == OP_RESULT ? operand(value, 0) != result : value->op != OP_PHI) return false;
        }
        if (block->end != END_JUMP || block->successors[0]->id <= block->id) return block->end == END_RETURN;
        int edge = block_predecessor_index(block->successors[0], block);
        block = block->successors[0];
        EACH (phi, block->values)
            if ((*phi)->op == OP_PHI && operand(*phi, edge) == result) result = *phi;
    }
}

void find_saved_values(Graph *graph) {
    Uses *uses = NEW_ARRAY(graph->arena, Uses, graph->value_count);
    const Value **live_at_start = NEW_ARRAY(graph->arena, const Value *, graph->blocks.count);
    EACH (block, graph->blocks)
        if ((*block)->function && (*block)->function->is_recursive) list_uses(graph, *block, uses);
    EACH_VALUE (each, graph) {
        Value *value = *each;
        EACH (use, uses[value->id]) mark_live(graph, value, *use, live_at_start);
        if (value->op == OP_INVOKE)
            value->is_tail = value->callee == value->block->function && is_only_returned(value);
    }
}
