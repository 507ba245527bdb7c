// Keeps only what a store, a check or a branch needs. What is left says which memory a call must copy.
#include "compiler/passes.h"

static void record_use(const Value *value) {
    if (value->op == OP_INPUT || value->op == OP_LOAD) value->slot->read = true;
    if (value->op == OP_STORE) value->slot->written = true;
    if (value->op == OP_LENGTH) value->region->length_needed = true;
}

static void mark(const Value *value, bool *live) {
    if (live[value->id]) return;
    live[value->id] = true;
    record_use(value);
    EACH (use, value->operands) mark(*use, live);
}

static int keep_live(Value **values, int count, const bool *live) {
    int kept = 0;
    for (int index = 0; index < count; index++)
        if (live[values[index]->id]) values[kept++] = values[index];
    return kept;
}

void remove_dead_code(Graph *graph, HeapShape *shape) {
    EACH (slot, shape->slots) (*slot)->read = (*slot)->written = false;
    EACH (region, shape->regions) (*region)->length_needed = false;

    bool *live = NEW_ARRAY(graph->arena, bool, graph->value_count);
    EACH_VALUE (value, graph)
        if (OP_INFO[(*value)->op].traits & EFFECT) mark(*value, live);
    EACH (block, graph->blocks)
        if ((*block)->end == END_BRANCH) mark((*block)->condition, live);

    EACH (block, graph->blocks)
        (*block)->values.count = keep_live((*block)->values.at, (*block)->values.count, live);
    graph->floating.count = keep_live(graph->floating.at, graph->floating.count, live);
}
