// Chooses the square roots and divisions that are done in haste: those in loops, while the element can still
// be started again.
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <string.h>

static const double FEWEST_ROUNDS = 256, RULING_SHARE = 0.8;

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

static bool has_overlapping_rounds(const Ranges *ranges, const Tuning *tuning, const Loop *loop) {
    bool has_haste = false;
    EACH (each, ranges->graph->blocks) {
        const Block *block = *each;
        if (!loop_contains(loop, block)) continue;
        if (block != loop->header && block->end == END_BRANCH && !value_is_fixed(tuning, block->condition))
            return false;
        EACH (value, block->values) {
            if ((*value)->exit && !tuning->trusted[(*value)->id]) return false;
            if ((*value)->intrinsic && (*value)->intrinsic->header) return false;
            has_haste |= tuning->hasty[(*value)->id];
        }
    }
    return has_haste && !tuning->spread[loop->id] && estimate_iterations(ranges, loop) >= FEWEST_ROUNDS;
}

bool haste_rules_the_work(const Ranges *ranges, const Tuning *tuning) {
    double hasty = 0;
    EACH (loop, ranges->graph->loops)
        if (has_overlapping_rounds(ranges, tuning, *loop)) hasty += estimate_loop_cycles(ranges, *loop);
    Work work = estimate_work(ranges, tuning->spread);
    return hasty >= RULING_SHARE * (work.serial + work.spread);
}
