// Writes the SSA graph as text, for the option `dump`.
#include "compiler/passes.h"

#include <inttypes.h>

static void print_value(const Value *value, Buffer *text) {
    buffer_printf(text, "    ");
    if (value->type != TYPE_VOID) buffer_printf(text, "%s v%d = ", type_name(value->type), value->id);
    buffer_printf(text, "%s", OP_INFO[value->op].name);
    if (value->op == OP_CONSTANT)
        buffer_printf(text, value_is_integer(value) ? " %" PRId64 : " %#" PRIx64, value->bits);
    if (value->intrinsic) buffer_printf(text, " %s", value->intrinsic->name);
    if (value->region) buffer_printf(text, " r%d", value->region->id);
    if (value->slot && value->slot->owner) buffer_printf(text, " r%d", value->slot->owner->id);
    if (value->slot) buffer_printf(text, " s%d", value->slot->id);
    if (value->op == OP_INVOKE) buffer_printf(text, " b%d", value->callee->entry->id);
    if (value->slot && value->slot->field) buffer_printf(text, " .%s", value->slot->field->name);
    EACH (use, value->operands) buffer_printf(text, " v%d", (*use)->id);
    if (value->exit) buffer_printf(text, " else exit %d", value->exit);
    buffer_printf(text, "\n");
}

static void print_block(const Block *block, Buffer *text) {
    buffer_printf(text, "b%d:", block->id);
    EACH (predecessor, block->predecessors) buffer_printf(text, " <b%d", (*predecessor)->id);
    if (block->loop) buffer_printf(text, " (in the loop of b%d)", block->loop->header->id);
    buffer_printf(text, "\n");
    EACH (value, block->values) print_value(*value, text);
    switch (block->end) {
    case END_JUMP: buffer_printf(text, "    jump b%d\n", block->successors[0]->id); break;
    case END_BRANCH:
        buffer_printf(text, "    branch v%d b%d b%d\n", block->condition->id, block->successors[0]->id,
                      block->successors[1]->id);
        break;
    case END_RETURN: buffer_printf(text, "    return\n"); break;
    case END_EXIT: buffer_printf(text, "    exit %d\n", block->exit); break;
    case END_OPEN: break;
    }
}

void print_graph(const Graph *graph, Buffer *text) {
    EACH (value, graph->floating) print_value(*value, text);
    EACH (block, graph->blocks) print_block(*block, text);
}
