// Replaces loads from fresh objects by the values that were stored, so that the objects need no memory.
//
// If every store to a slot names the newest object of its region, the slot is a plain variable, and is put
// into SSA form. An older object is known only through a phi of references. If nothing changes an object
// once it has got there, its field is a matching phi of values.
#include "compiler/passes.h"

#include <string.h>

typedef struct {
    Graph *graph;
    const Slot *slot;
    // These three are for that slot only.
    Value **at_start;     // by block id
    bool *stored_later;   // by block id: from its end, in the same object
    Value **field_of_phi; // by value id; FOLLOWED while it is only being looked at
    int phi_limit;        // the ids of the phis that were there at the start
} Promoter;

static Value FOLLOWED;

static bool is_newest(const Promoter *promoter, const Value *row) {
    return row->op == OP_NEW && row->region == promoter->slot->owner;
}

static bool is_store(const Promoter *promoter, const Value *value) {
    return value->op == OP_STORE && value->slot == promoter->slot;
}

static Value *new_phi(const Promoter *promoter, Block *block) {
    const Slot *slot = promoter->slot;
    return value_insert(promoter->graph, block, 0,
                        (Value){.op = OP_PHI,
                                .type = computing_type(slot->type),
                                .targets = slot->targets,
                                .position = block->position});
}

static Value *value_before(Promoter *promoter, Block *block, int position) {
    while (position--) {
        Value *earlier = block->values.at[position];
        if (is_store(promoter, earlier)) return operand(earlier, 1);
        if (is_newest(promoter, earlier)) return value_zero(promoter->graph, promoter->slot->type);
    }
    Value **known = &promoter->at_start[block->id];
    if (*known) return *known;
    if (!block->predecessors.count) return value_zero(promoter->graph, promoter->slot->type);
    if (block->predecessors.count == 1)
        return *known =
                   value_before(promoter, block->predecessors.at[0], block->predecessors.at[0]->values.count);
    *known = new_phi(promoter, block);
    EACH (from, block->predecessors)
        value_add_operand(promoter->graph, *known, value_before(promoter, *from, (*from)->values.count));
    return *known;
}

static void mark_stored_later(Promoter *promoter, const Block *block, int position) {
    while (position--)
        if (is_newest(promoter, block->values.at[position])) return;
    EACH (from, block->predecessors) {
        if (promoter->stored_later[(*from)->id]) continue;
        promoter->stored_later[(*from)->id] = true;
        mark_stored_later(promoter, *from, (*from)->values.count);
    }
}

// Whether the field is known of what the reference, an operand of a phi or the phi itself, leads to.
static bool can_follow(Promoter *promoter, const Value *reference, const Block *edge, Values *followed) {
    if (!targets_have(reference->targets, promoter->slot->owner)) return true;
    if (reference->op == OP_REFERENCE)
        return edge && is_newest(promoter, operand(reference, 0)) && !promoter->stored_later[edge->id];
    if (reference->op != OP_PHI || reference->id >= promoter->phi_limit) return false;
    if (promoter->field_of_phi[reference->id]) return true;
    promoter->field_of_phi[reference->id] = &FOLLOWED;
    PUSH(promoter->graph->arena, *followed, (Value *)reference);
    for (int index = 0; index < reference->operands.count; index++)
        if (!can_follow(promoter, operand(reference, index), reference->block->predecessors.at[index],
                        followed))
            return false;
    return true;
}

static Value *follow(Promoter *promoter, const Value *reference, Block *edge) {
    if (!targets_have(reference->targets, promoter->slot->owner))
        return value_zero(promoter->graph, promoter->slot->type);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): can_follow has seen that there is an edge
    if (reference->op == OP_REFERENCE) return value_before(promoter, edge, edge->values.count);
    Value **known = &promoter->field_of_phi[reference->id];
    if (*known != &FOLLOWED) return *known;
    *known = new_phi(promoter, reference->block);
    for (int index = 0; index < reference->operands.count; index++)
        value_add_operand(
            promoter->graph, *known,
            follow(promoter, operand(reference, index), reference->block->predecessors.at[index]));
    return *known;
}

static Value *loaded_value(Promoter *promoter, Value *load) {
    const Value *row = operand(load, 0);
    if (is_newest(promoter, row)) return value_before(promoter, load->block, value_position(load));
    if (row->op != OP_ROW_OF) return NULL;
    Values followed = {0};
    if (can_follow(promoter, operand(row, 0), NULL, &followed))
        return follow(promoter, operand(row, 0), NULL);
    EACH (phi, followed) promoter->field_of_phi[(*phi)->id] = NULL;
    return NULL;
}

static bool promote_slot(Promoter *promoter, Values accesses) {
    bool has_loads = false, has_older = false, promoted = false;
    EACH (access, accesses) {
        bool is_older = !is_newest(promoter, operand(*access, 0));
        if ((*access)->op == OP_STORE && is_older) return false;
        has_loads |= (*access)->op == OP_LOAD;
        has_older |= is_older;
    }
    if (!has_loads) return false;
    memset(promoter->at_start, 0, (size_t)promoter->graph->blocks.count * sizeof(Value *));
    if (has_older) {
        memset(promoter->stored_later, 0, (size_t)promoter->graph->blocks.count);
        memset(promoter->field_of_phi, 0, (size_t)promoter->phi_limit * sizeof(Value *));
        EACH (access, accesses)
            if ((*access)->op == OP_STORE)
                mark_stored_later(promoter, (*access)->block, value_position(*access));
    }
    EACH (access, accesses) {
        if ((*access)->op == OP_LOAD) (*access)->replacement = loaded_value(promoter, *access);
        promoted |= (*access)->replacement != NULL;
    }
    return promoted;
}

bool promote_fields(Graph *graph, const HeapShape *shape) {
    Arena *arena = graph->arena;
    Values *accesses = NEW_ARRAY(arena, Values, shape->slots.count);
    EACH_VALUE (each, graph) {
        const Slot *slot = (*each)->op == OP_LOAD || (*each)->op == OP_STORE ? (*each)->slot : NULL;
        if (slot && slot->owner->kind == REGION_FRESH && !slot_is_pooled(slot))
            PUSH(arena, accesses[slot->id], *each);
    }
    Promoter promoter = {graph,
                         NULL,
                         NEW_ARRAY(arena, Value *, graph->blocks.count),
                         NEW_ARRAY(arena, bool, graph->blocks.count),
                         NEW_ARRAY(arena, Value *, graph->value_count),
                         graph->value_count};
    bool promoted = false;
    EACH (slot, shape->slots) {
        promoter.slot = *slot;
        promoted |= promote_slot(&promoter, accesses[(*slot)->id]);
    }
    graph_apply_replacements(graph);
    return promoted;
}
