// What the aids for lanes apply to, whatever the call.
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <string.h>

static bool may_be_first_read(const Value *value) {
    return value->op == OP_LOAD && slot_is_marked(value->slot) && value->type != TYPE_REFERENCE &&
           !value->block->loop;
}

void find_first_reads(Graph *graph, const HeapShape *shape) {
    bool *follows_store = NEW_ARRAY(graph->arena, bool, graph->blocks.count);
    EACH (slot, shape->slots) {
        if (!slot_is_marked(*slot) || !(*slot)->read) continue;
        memset(follows_store, 0, (size_t)graph->blocks.count);
        EACH_VALUE (value, graph)
            if ((*value)->op == OP_STORE && (*value)->slot == *slot)
                mark_later_blocks((*value)->block, follows_store);
        EACH (block, graph->blocks) {
            bool is_first = !follows_store[(*block)->id] && (*block)->function == graph->functions.at[0];
            EACH (value, (*block)->values) {
                if ((*value)->slot != *slot) continue;
                is_first &= (*value)->op != OP_STORE;
                (*value)->is_first_read = is_first && may_be_first_read(*value);
            }
        }
    }
}

static bool is_reread(const Graph *graph, const bool *spread, const Slot *slot, const Value *index) {
    EACH_VALUE (load, graph)
        if ((*load)->op == OP_LOAD && (*load)->slot == slot && operand(*load, 0) == index &&
            spread_loop_of(spread, (*load)->block))
            return true;
    return false;
}

bool guards_index(const Graph *graph, const bool *spread, const Value *store, const Value *index) {
    const Loop *loop = spread_loop_of(spread, store->block);
    return loop && !runs_in_each_round(store->block, loop) && !index->varies_in &&
           (!index->block || comes_before(index, store)) && is_reread(graph, spread, store->slot, index);
}

bool is_kept_once(const Region *region) {
    const Block *block = region->is_kept && region->allocation ? region->allocation->block : NULL;
    return block && !block->loop && !block->function->is_recursive;
}

bool lanes_share(const Slot *slot) {
    return slot_is_marked(slot) || is_kept_once(slot->owner);
}
