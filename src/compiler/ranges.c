// Grows every range until nothing changes, widening at loop headers, and then tightens them again.
#include "compiler/ranges.h"

#include "compiler/passes.h"

enum {
    TIGHTENING_ROUNDS = 2
};

// In `block` and all that it dominates, the comparison `test`, of this value with another, is `holds`.
struct BranchFact {
    const Block *block;
    const Value *test;
    bool holds;
    int side; // of the value in the test
    struct BranchFact *next;
};

static bool is_comparison(Op op) {
    return op == OP_EQ || op == OP_LT || op == OP_LE;
}

BranchFacts find_branch_facts(const Graph *graph) {
    BranchFacts facts = NEW_ARRAY(graph->arena, struct BranchFact *, graph->value_count);
    EACH (block, graph->blocks) {
        const Value *test = (*block)->condition;
        if ((*block)->end != END_BRANCH || !is_comparison(test->op) || !value_is_integer(operand(test, 0)))
            continue;
        for (int side = 0; side < 2; side++) {
            const Value *value = operand(test, side);
            for (int arm = 0; arm < 2 && value->op != OP_CONSTANT; arm++) {
                struct BranchFact fact = {(*block)->successors[arm], test, arm == 0, side, facts[value->id]};
                facts[value->id] = arena_copy(graph->arena, &fact, sizeof fact);
            }
        }
    }
    return facts;
}

static Range below(Range range, int64_t bound, bool strictly) {
    if (strictly && bound == INT64_MIN) return EMPTY_RANGE;
    return range_meet(range, (Range){INT64_MIN, bound - strictly});
}

static Range above(Range range, int64_t bound, bool strictly) {
    if (strictly && bound == INT64_MAX) return EMPTY_RANGE;
    return range_meet(range, (Range){bound + strictly, INT64_MAX});
}

static Range apply_fact(const Ranges *ranges, const struct BranchFact *fact, Range range) {
    Range other = ranges->of[operand(fact->test, !fact->side)->id];
    if (range_is_empty(other)) return EMPTY_RANGE;
    if (fact->test->op != OP_EQ) {
        bool strictly = (fact->test->op == OP_LT) == fact->holds;
        return (fact->side == 0) == fact->holds ? below(range, other.high, strictly)
                                                : above(range, other.low, strictly);
    }
    if (fact->holds) return range_meet(range, other);
    if (!range_is_point(other)) return range;
    if (range.low == other.low) return above(range, other.low, true);
    return range.high == other.low ? below(range, other.low, true) : range;
}

Range range_at(const Ranges *ranges, const Value *value, const Block *block) {
    Range range = ranges->reachable[block->id] ? ranges->of[value->id] : EMPTY_RANGE;
    for (const struct BranchFact *fact = ranges->facts[value->id]; fact; fact = fact->next)
        if (dominates(fact->block, block)) range = apply_fact(ranges, fact, range);
    return range;
}

static bool can_reach(const Ranges *ranges, const Block *block) {
    EACH (each, block->predecessors) {
        const Block *from = *each;
        if (!ranges->reachable[from->id]) continue;
        if (from->end != END_BRANCH) return true;
        Range condition = ranges->of[from->condition->id];
        return from->successors[0] == block ? condition.high >= 1 : condition.low <= 0;
    }
    return block->id == 0;
}

static Range phi_range(const Ranges *ranges, const Value *phi, bool growing) {
    Range entering = growing ? ranges->of[phi->id] : EMPTY_RANGE, looping = EMPTY_RANGE;
    for (int index = 0; index < phi->operands.count; index++) {
        const Block *from = phi->block->predecessors.at[index];
        Range *side = from->id < phi->block->id ? &entering : &looping;
        *side = range_hull(*side, range_at(ranges, operand(phi, index), from));
    }
    Range all = range_of_type(phi->type);
    if (growing && looping.low < entering.low) looping.low = all.low;
    if (growing && looping.high > entering.high) looping.high = all.high;
    return range_hull(entering, looping);
}

static bool check_may_fail(const Ranges *ranges, const Value *check) {
    Range first = range_at(ranges, operand(check, 0), check->block);
    if (range_is_empty(first)) return false;
    if (check->op == OP_CHECK) return first.low < 1;
    return first.low < 0 || first.high >= ranges->of[operand(check, 1)->id].low;
}

static Range evaluate(Ranges *ranges, const Value *value, bool growing) {
    if (value->op == OP_CHECK || value->op == OP_CHECK_INDEX)
        ranges->unsafe[value->id] = check_may_fail(ranges, value);
    if (!value_is_integer(value)) return EMPTY_RANGE;
    if (value->op == OP_PHI) return phi_range(ranges, value, growing);
    if (value->op == OP_LOAD) return range_of_type(value->slot->type);
    if (value->op == OP_COMPARE) return (Range){-1, 1};
    if (value->op == OP_CALL || !value_is_integer(operand(value, 0)))
        return is_comparison(value->op) ? (Range){0, 1} : range_of_type(value->type);
    Range first = range_at(ranges, operand(value, 0), value->block);
    Range last = range_at(ranges, operand(value, value->operands.count - 1), value->block);
    return range_apply(value->op, operand(value, 0)->type, value->type, first, last,
                       &ranges->unsafe[value->id]);
}

static bool evaluate_all(Ranges *ranges, bool growing) {
    bool changed = false;
    EACH (block, ranges->graph->blocks) {
        bool *reachable = &ranges->reachable[(*block)->id], was_reachable = *reachable;
        *reachable = can_reach(ranges, *block);
        changed |= *reachable != was_reachable;
        EACH (value, (*block)->values) {
            Range old = ranges->of[(*value)->id], range = evaluate(ranges, *value, growing);
            if (growing) range = range_hull(old, range);
            changed |= range.low != old.low || range.high != old.high;
            ranges->of[(*value)->id] = range;
        }
    }
    return changed;
}

static Range input_range(const Value *value, const CallValues *call) {
    if (value->op == OP_ELEMENT) return call->elements;
    int64_t bits = value->op == OP_INPUT    ? call->field_bits[value->slot->id]
                   : value->op == OP_LENGTH ? call->lengths[value->region->id]
                                            : value->bits;
    return (Range){bits, bits};
}

Ranges find_ranges(Arena *arena, const Graph *graph, BranchFacts facts, const CallValues *call) {
    Ranges ranges = {.graph = graph,
                     .facts = facts,
                     .of = NEW_ARRAY(arena, Range, graph->value_count),
                     .reachable = NEW_ARRAY(arena, bool, graph->blocks.count),
                     .unsafe = NEW_ARRAY(arena, bool, graph->value_count)};
    EACH_VALUE (value, graph) ranges.of[(*value)->id] = EMPTY_RANGE;
    EACH (value, graph->floating) ranges.of[(*value)->id] = input_range(*value, call);
    while (evaluate_all(&ranges, true)) continue;
    for (int round = 0; round < TIGHTENING_ROUNDS && evaluate_all(&ranges, false); round++) continue;
    return ranges;
}
