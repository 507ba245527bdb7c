// Sizes the memory for fresh objects and recursive calls. A kernel that runs out takes an exit, and is run
// again with more.
#include "compiler/analysis.h"
#include "compiler/passes.h"

static const double GUESSED_ROUNDS = 8; // of a loop of unknown length, or of a recursion
// On which an element's loops take a path that they may skip. Kept objects may have this many in all besides.
static const double GUESSED_OCCASIONS = 256, AFFORDABLE_OBJECTS = 1 << 22;
static const double GUESSED_LENGTH = 32;
static const double GUESSED_STACK_WORDS = 256;
// A wider range of lengths says little about the real ones.
static const double WIDEST_LENGTHS = 1 << 16;

static double objects_per_element(const Ranges *ranges, const Region *region, double growth) {
    const Block *block = region->allocation->block;
    double objects = block->function->is_recursive ? GUESSED_ROUNDS : 1;
    bool is_sure = true;
    for (const Loop *loop = block->loop; loop && (region->is_kept || !region_resets_at(region, loop));
         block = loop->header, loop = loop->parent) {
        double rounds = estimate_iterations(ranges, loop);
        objects *= rounds < 0 ? GUESSED_ROUNDS : rounds + 1;
        is_sure &= runs_in_each_round(block, loop);
    }
    double affordable = region->is_kept ? AFFORDABLE_OBJECTS / range_size(ranges->call->elements) : 0;
    return is_sure ? objects : MIN(objects, MAX(GUESSED_OCCASIONS * growth, affordable));
}

typedef struct {
    double objects, entries;
} Need;

static Need need_of(const Ranges *ranges, const Region *region, double growth) {
    const Value *allocation = region->allocation;
    if (!ranges->reachable[allocation->block->id]) return (Need){allocation->operands.count, 0};
    Range lengths =
        range_meet(range_at(ranges, operand(allocation, 0), allocation->block), (Range){0, INT32_MAX});
    double longest = range_is_empty(lengths) ? 0 : (double)lengths.high;
    bool is_known = range_size(lengths) <= WIDEST_LENGTHS;
    double length = is_known ? longest : MIN((double)lengths.low + GUESSED_LENGTH * growth, longest);
    if (!region->is_kept && region->storage == STORAGE_TURNS)
        return (Need){allocation->operands.count, allocation->operands.count * length};
    double objects = objects_per_element(ranges, region, growth) *
                     (region->is_kept ? range_size(ranges->call->elements) : 1);
    return (Need){objects * growth, objects * length * (is_known ? growth : 1)};
}

static double bytes_for(const Region *region, Need need) {
    double bytes = 0;
    EACH (slot, region->slots)
        if (slot_is_column(*slot))
            bytes += (double)type_size((*slot)->type) * (slot_is_pooled(*slot) ? need.entries : need.objects);
    return bytes;
}

static Need stack_need(const Graph *graph, const float *growth, int *exit) {
    Need need = {0};
    EACH_VALUE (value, graph) {
        if ((*value)->op != OP_INVOKE || GUESSED_STACK_WORDS * growth[(*value)->exit] <= need.entries)
            continue;
        *exit = (*value)->exit;
        need.entries = GUESSED_STACK_WORDS * growth[*exit];
    }
    return need;
}

Room find_room(const HeapShape *shape, const Ranges *ranges, const float *growth) {
    Room room = {0};
    double scratch = 0, largest = 0;
    int largest_exit = 0;
    EACH (each, shape->regions) {
        const Region *region = *each;
        if (region->kind != REGION_FRESH || region->local.objects) continue;
        int exit = region->allocation ? region->allocation->exit : 0;
        Need need = region == shape->stack ? stack_need(ranges->graph, growth, &exit)
                    : exit                 ? need_of(ranges, region, growth[exit])
                                           : (Need){0};
        if (!region->is_kept && !region_has_columns(region)) need = (Need){INT32_MAX, INT32_MAX};
        ranges->call->extents[region->id] = (Extent){.objects = (int32_t)MIN(need.objects, INT32_MAX),
                                                     .entries = (int32_t)MIN(need.entries, INT32_MAX)};
        if (MAX(need.objects, need.entries) > INT32_MAX) room.failed_exit = exit;
        double bytes = region->is_kept ? 0 : bytes_for(region, need);
        scratch += bytes;
        if (bytes > largest) largest_exit = exit;
        largest = MAX(largest, bytes);
    }
    if (scratch > MAX_SCRATCH_BYTES) room.failed_exit = largest_exit;
    room.scratch_bytes = (size_t)MIN(scratch, MAX_SCRATCH_BYTES);
    return room;
}
