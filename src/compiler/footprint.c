// Finds the part of each column that a call may read, and the part that it may write.
#include "compiler/analysis.h"

Footprint *find_footprints(Arena *arena, const HeapShape *shape, const Ranges *ranges) {
    Footprint *footprints = NEW_ARRAY(arena, Footprint, shape->slots.count);
    EACH (slot, shape->slots) footprints[(*slot)->id] = (Footprint){EMPTY_RANGE, EMPTY_RANGE};
    EACH_VALUE (each, ranges->graph) {
        const Value *access = *each;
        if ((access->op != OP_LOAD && access->op != OP_STORE) || !ranges->reachable[access->block->id])
            continue;
        Range entries = {0, (int64_t)column_size(ranges->call, access->slot) - 1};
        Range indexes = access->slot->owner->kind != REGION_FRESH
                            ? range_at(ranges, operand(access, 0), access->block)
                            : entries;
        Footprint *footprint = &footprints[access->slot->id];
        Range *touched = access->op == OP_LOAD ? &footprint->read : &footprint->written;
        *touched = range_hull(*touched, range_meet(indexes, entries));
    }
    return footprints;
}

bool may_exit(const Ranges *ranges) {
    EACH (block, ranges->graph->blocks) {
        if (!ranges->reachable[(*block)->id]) continue;
        if ((*block)->end == END_EXIT) return true;
        EACH (value, (*block)->values)
            if ((*value)->exit && ranges->unsafe[(*value)->id]) return true;
    }
    return false;
}
