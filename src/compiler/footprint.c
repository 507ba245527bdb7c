// Finds the part of each array that a call may read, and the part that it may write.
#include "compiler/analysis.h"

Footprint *find_footprints(Arena *arena, const HeapShape *shape, const Ranges *ranges,
                           const CallValues *call) {
    Footprint *footprints = NEW_ARRAY(arena, Footprint, shape->slots.count);
    EACH (slot, shape->slots) footprints[(*slot)->id] = (Footprint){EMPTY_RANGE, EMPTY_RANGE};
    EACH_VALUE (each, ranges->graph) {
        const Value *access = *each;
        if (access->op != OP_LOAD && access->op != OP_STORE) continue;
        Range in_bounds = {0, (int64_t)call->lengths[access->slot->owner->id] - 1};
        Footprint *footprint = &footprints[access->slot->id];
        Range *touched = access->op == OP_LOAD ? &footprint->read : &footprint->written;
        *touched =
            range_hull(*touched, range_meet(range_at(ranges, operand(access, 0), access->block), in_bounds));
    }
    return footprints;
}
