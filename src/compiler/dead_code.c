// Keeps only what a lasting store, a check or a branch needs. What is left says which memory a call must
// copy, and which fresh objects outlive their element.
#include "compiler/passes.h"

static void record_use(Value *value) {
    if (value->op == OP_INPUT || value->op == OP_LOAD || value->op == OP_INVOKE) value->slot->read = true;
    if (value->op == OP_STORE || value->op == OP_ACCUMULATE || value->op == OP_INVOKE)
        value->slot->written = true;
    if (value->op == OP_LENGTH) value->region->length_needed = true;
    if (value->op == OP_NEW) value->region->allocation = value;
}

static void mark(Value *value, bool *live) {
    if (live[value->id]) return;
    live[value->id] = true;
    record_use(value);
    EACH (use, value->operands) mark(*use, live);
}

static bool is_lasting(const Value *value) {
    return value->op == OP_OUTPUT || (value->op == OP_STORE && !region_is_scratch(value->slot->owner));
}

// A type test or comparison may have been folded because of where a live reference was found to lead. Its
// load stays, so that each call's census checks that.
static bool is_needed(const Value *value) {
    if (value->op == OP_LOAD)
        return value->type == TYPE_REFERENCE && value->slot->owner->kind != REGION_FRESH;
    return value->op == OP_STORE ? is_lasting(value) || value->slot->read
                                 : OP_INFO[value->op].traits & EFFECT;
}

static bool mark_effect(Value *value, bool *live) {
    bool changed = !live[value->id];
    mark(value, live);
    if (is_lasting(value))
        EACH (region, value->targets.regions) {
            changed |= region_is_scratch(*region);
            (*region)->is_kept = (*region)->kind == REGION_FRESH;
        }
    return changed;
}

static int keep_live(Value **values, int count, const bool *live) {
    int kept = 0;
    for (int index = 0; index < count; index++)
        if (live[values[index]->id]) values[kept++] = values[index];
    return kept;
}

void remove_dead_code(Graph *graph, HeapShape *shape) {
    EACH (slot, shape->slots) (*slot)->read = (*slot)->written = false;
    EACH (region, shape->regions) {
        (*region)->length_needed = (*region)->is_kept = false;
        (*region)->allocation = NULL;
    }

    bool *live = NEW_ARRAY(graph->arena, bool, graph->value_count);
    EACH (block, graph->blocks)
        if ((*block)->end == END_BRANCH) mark((*block)->condition, live);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_VALUE (value, graph)
            if (is_needed(*value)) changed |= mark_effect(*value, live);
    }

    EACH (block, graph->blocks)
        (*block)->values.count = keep_live((*block)->values.at, (*block)->values.count, live);
    graph->floating.count = keep_live(graph->floating.at, graph->floating.count, live);
}
