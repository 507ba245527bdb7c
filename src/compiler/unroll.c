// Chooses the loops to unroll fully. A scratch array whose indexes all become constants lies in registers.
#include "compiler/analysis.h"
#include "compiler/passes.h"

enum {
    LARGEST_FOR_SPEED = 600, // values, once unrolled
    LARGEST_FOR_ARRAYS = 5000,
    MOST_ADDED = 12000, // to a whole kernel, for the sake of its compile time
    LONGEST_ARRAY = 128
};

typedef struct {
    bool small, large; // scratch arrays that a loop walks over
} Walked;

// NULL unless the value is a load or store in one.
static const Region *scratch_array_of(const Value *access) {
    if ((access->op != OP_LOAD && access->op != OP_STORE) || access->slot->kind != SLOT_ELEMENTS) return NULL;
    const Region *array = access->slot->owner;
    return region_is_scratch(array) && array->allocation ? array : NULL;
}

static Range length_of(const Ranges *ranges, const Region *array) {
    return ranges->of[operand(array->allocation, 0)->id];
}

static bool is_small(const Ranges *ranges, const Region *array) {
    Range length = length_of(ranges, array);
    return array->storage == STORAGE_TURNS && range_is_point(length) && length.low <= LONGEST_ARRAY;
}

static void note_array(const Ranges *ranges, const Value *access, const Loop *loop, Walked *walked) {
    const Region *array = scratch_array_of(access);
    if (array && !is_invariant_in(operand(access, 0), loop))
        *(is_small(ranges, array) ? &walked->small : &walked->large) = true;
}

// Negative if it has an inner loop that stays one.
static double unrolled_size(const Ranges *ranges, const Loop *loop, const bool *unrolled, Walked *walked) {
    double size = 0;
    EACH (block, ranges->graph->blocks) {
        if (!loop_contains(loop, *block)) continue;
        double copies = exact_iterations(ranges, loop);
        for (const Loop *inner = (*block)->loop; inner != loop; inner = inner->parent) {
            if (!unrolled[inner->id]) return -1;
            copies *= exact_iterations(ranges, inner);
        }
        EACH (value, (*block)->values) {
            if (costs_anything(ranges, *value))
                size += copies * ((*value)->op == OP_CALL ? cycles_of_value(*value) : 1);
            note_array(ranges, *value, loop, walked);
        }
    }
    return size;
}

void choose_unrolled_loops(const Ranges *ranges, const bool *spread, bool *unrolled) {
    double added = 0;
    for (int id = ranges->graph->loops.count - 1; id >= 0; id--) {
        const Loop *loop = ranges->graph->loops.at[id];
        if (spread[id] || loop->header->function->is_recursive || exact_iterations(ranges, loop) < 1)
            continue;
        Walked walked = {0};
        double size = unrolled_size(ranges, loop, unrolled, &walked);
        unrolled[id] = size > 0 &&
                       size <= (walked.small && !walked.large ? LARGEST_FOR_ARRAYS : LARGEST_FOR_SPEED) &&
                       added + size <= MOST_ADDED;
        if (unrolled[id]) added += size;
    }
}

static bool has_constant_indexes(const Ranges *ranges, const Region *array, const bool *unrolled) {
    EACH_VALUE (access, ranges->graph) {
        if (scratch_array_of(*access) != array) continue;
        const Value *index = operand(*access, 0);
        if (!range_is_point(ranges->of[index->id]) && !(index->varies_in && unrolled[index->varies_in->id]))
            return false;
    }
    return true;
}

int64_t array_bytes_in_registers(const Ranges *ranges, const bool *unrolled) {
    int64_t bytes = 0;
    EACH_VALUE (value, ranges->graph) {
        const Region *array = (*value)->op == OP_NEW ? (*value)->region : NULL;
        if (array && region_is_scratch(array) && region_is_array(array) && array->allocation == *value &&
            is_small(ranges, array) && has_constant_indexes(ranges, array, unrolled))
            bytes += length_of(ranges, array).low * (int64_t)type_size(array->type->element);
    }
    return bytes;
}
