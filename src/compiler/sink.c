// Makes a kept object only on the paths that use it. Each costs the host an object on the heap, so one that a
// filter drops should never be made.
#include "compiler/passes.h"

#include <string.h>

enum {
    MAX_ROUNDS = 4 // an object follows the one that holds it, one round later
};

// The index, if it is a constant one into the newest array of a region. Otherwise -1.
static int64_t constant_index(const Value *entry) {
    if (entry->op == OP_START) return 0;
    bool is_sum = entry->op == OP_ADD && operand(entry, 0)->op == OP_START;
    return is_sum && operand(entry, 1)->op == OP_CONSTANT && operand(entry, 1)->bits > 0
               ? operand(entry, 1)->bits
               : -1;
}

// NULL unless that is all that can write the entry.
static const Value *only_store_to(Values stores, const Value *entry) {
    const Value *only = NULL;
    EACH (store, stores) {
        int64_t index = constant_index(operand(*store, 0));
        if (index < 0 || (only && index == constant_index(entry))) return NULL;
        if (index == constant_index(entry)) only = *store;
    }
    return only && operand(only, 0) == entry ? only : NULL;
}

void forward_literal_elements(Graph *graph, const HeapShape *shape) {
    Values *stores = NEW_ARRAY(graph->arena, Values, shape->slots.count);
    EACH_VALUE (value, graph)
        if ((*value)->op == OP_STORE) PUSH(graph->arena, stores[(*value)->slot->id], *value);
    EACH_VALUE (each, graph) {
        Value *load = *each;
        if (load->op != OP_LOAD || load->slot->kind != SLOT_ELEMENTS || !load->slot->owner->is_kept) continue;
        const Value *store = only_store_to(stores[load->slot->id], operand(load, 0));
        if (store && comes_before(store, load)) load->replacement = operand(store, 1);
    }
    graph_apply_replacements(graph);
}

// An allocation, with what leads to the object and the stores to it.
typedef struct {
    Values values; // in the graph's order
    bool *has;     // by value id
} Making;

static bool adds_to_making(const Making *making, const Value *value) {
    bool can_be_part = value->op == OP_REFERENCE || value->op == OP_STORE || constant_index(value) >= 0;
    return can_be_part && making->has[operand(value, 0)->id];
}

static void find_making(const Graph *graph, Value *allocation, Making *making) {
    memset(making->has, 0, (size_t)graph->value_count);
    making->values.count = 0;
    EACH_VALUE (value, graph) {
        if (*value != allocation && !adds_to_making(making, *value)) continue;
        making->has[(*value)->id] = true;
        PUSH(graph->arena, making->values, *value);
    }
}

// The last block that comes before all other uses. NULL if there are none.
static Block *first_need(const Graph *graph, const Making *making) {
    Block *need = NULL;
    EACH_VALUE (each, graph) {
        const Value *user = *each;
        for (int index = 0; index < user->operands.count && !making->has[user->id]; index++) {
            if (!making->has[operand(user, index)->id]) continue;
            Block *place = user->op == OP_PHI ? user->block->predecessors.at[index] : user->block;
            need = need ? common_dominator(need, place) : place;
        }
    }
    return need;
}

// It must stay in its loop, and a store on a side path must still find it.
static bool can_make_in(const Making *making, const Loop *loop, const Block *block) {
    EACH (part, making->values)
        if (!dominates((*part)->block, block) && !dominates(block, (*part)->block)) return false;
    return block->loop == loop;
}

// Whether a path leads from the block to the function's end, or to `again`, without passing those in `seen`.
static bool can_bypass(const Block *block, const Block *again, bool *seen) {
    for (int side = 0; side < block_successor_count(block); side++) {
        const Block *next = block->successors[side];
        if (next == again) return true;
        if (seen[next->id]) continue;
        seen[next->id] = true;
        if (can_bypass(next, again, seen)) return true;
    }
    return block->end == END_RETURN;
}

static bool is_ever_skipped(const Graph *graph, const Block *target, const Block *start) {
    bool *seen = NEW_ARRAY(graph->arena, bool, graph->blocks.count);
    seen[target->id] = true;
    return can_bypass(start, start, seen);
}

static void move(Graph *graph, Value *value, Block *to, int position) {
    Values *from = &value->block->values;
    Value **place = from->at + value_position(value);
    memmove(place, place + 1, (size_t)(from->at + --from->count - place) * sizeof *place);
    value_place(graph, value, to, position);
}

static bool sink(Graph *graph, Value *allocation, Making *making) {
    find_making(graph, allocation, making);
    Block *target = first_need(graph, making);
    while (target && target != allocation->block && !can_make_in(making, allocation->block->loop, target))
        target = target->dominator;
    if (!target || target == allocation->block || !is_ever_skipped(graph, target, allocation->block))
        return false;
    int position = block_phi_count(target);
    EACH (part, making->values)
        if (!dominates(target, (*part)->block)) move(graph, *part, target, position++);
    return true;
}

bool sink_allocations(Graph *graph, const HeapShape *shape) {
    Making making = {.has = NEW_ARRAY(graph->arena, bool, graph->value_count)};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        bool moved = false;
        EACH (region, shape->regions)
            if ((*region)->is_kept && (*region)->allocation)
                moved |= sink(graph, (*region)->allocation, &making);
        if (!moved) return round > 0;
    }
    return true;
}
