// Chooses the square roots and divisions that are done in haste: those in loops, while the element can still
// be started again.
#include "compiler/passes.h"
#include "compiler/tuning.h"

#include <string.h>

bool has_lasting_effect(const Value *value) {
    if (value->op == OP_NEW) return value->region->is_kept;
    return value->op == OP_ACCUMULATE || (value->op == OP_STORE && !region_is_scratch(value->slot->owner));
}

// The device's compiler takes the root of a float as a float where it can, which is quicker still.
static bool has_hasty_form(const Value *value) {
    if (value->op == OP_DIV) return value->type == TYPE_DOUBLE;
    if (value->op != OP_CALL || strcmp(value->intrinsic->function, "sqrt") != 0) return false;
    return operand(value, 0)->op != OP_CONVERT || operand(operand(value, 0), 0)->type != TYPE_FLOAT;
}

// The limit of a loop that counts is then free of haste once the loop has been entered.
static bool changes_in_each_round(const Value *value) {
    return value->varies_in && value->varies_in == value->block->loop;
}

static void mark_later_blocks(const Block *block, bool *is_late) {
    for (int side = 0; side < block_successor_count(block); side++) {
        const Block *next = block->successors[side];
        if (is_late[next->id]) continue;
        is_late[next->id] = true;
        mark_later_blocks(next, is_late);
    }
}

bool choose_hasty_values(Arena *arena, const Graph *graph, const Tuning *tuning, bool *hasty) {
    bool *is_late = NEW_ARRAY(arena, bool, graph->blocks.count), any = false;
    EACH_VALUE (value, graph) {
        if ((*value)->op == OP_INVOKE) return false;
        if (has_lasting_effect(*value)) mark_later_blocks((*value)->block, is_late);
    }
    EACH_VALUE (each, graph) {
        const Value *value = *each;
        any |= hasty[value->id] =
            has_hasty_form(value) && changes_in_each_round(value) && !is_late[value->block->id] &&
            value->block->function == graph->functions.at[0] && !tuning->tables.of[value->id].is_moved;
    }
    return any;
}
