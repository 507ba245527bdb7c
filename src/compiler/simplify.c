// Value numbering in dominator order, with folding and the removal of phis, checks and branches that choose
// nothing.
#include "compiler/passes.h"

#include <string.h>

static Value *only_choice(Value *phi) {
    Value *only = NULL;
    EACH (choice, phi->operands) {
        if (*choice == phi || *choice == only) continue;
        if (only) return NULL;
        only = *choice;
    }
    return only;
}

static bool is_same_computation(const Value *a, const Value *b) {
    if (a->op != b->op || a->type != b->type || a->slot != b->slot || a->region != b->region ||
        a->intrinsic != b->intrinsic)
        return false;
    for (int index = 0; index < a->operands.count; index++)
        if (value_current(operand(a, index)) != operand(b, index)) return false;
    return true;
}

static Value *find_or_number(Value **table, unsigned buckets, Value *value) {
    unsigned hash = value->op;
    EACH (use, value->operands) hash = hash * 1000003 + (unsigned)(*use)->id;
    Value **bucket = &table[hash % buckets];
    for (Value *known = *bucket; known; known = known->next_numbered)
        if (is_same_computation(known, value) && dominates(known->block, value->block)) return known;
    value->next_numbered = *bucket;
    *bucket = value;
    return NULL;
}

static Value *simpler(Graph *graph, Value **table, unsigned buckets, Value *value) {
    EACH (use, value->operands) *use = value_current(*use);
    if (value->op == OP_PHI) return only_choice(value);
    if (value->op == OP_NARROW || (value->op == OP_CHECK && value_is_constant(operand(value, 0), 1)))
        return operand(value, 0);
    if (!value_is_repeatable(value)) return NULL;
    Value *second = value->operands.count == 2 ? operand(value, 1) : NULL;
    Value *folded = fold(graph, value->op, value->type, operand(value, 0), second);
    return folded ? folded : find_or_number(table, buckets, value);
}

static bool fold_branches(Graph *graph) {
    bool folded = false;
    EACH (each, graph->blocks) {
        Block *block = *each;
        if (block->end != END_BRANCH || block->condition->op != OP_CONSTANT) continue;
        block->end = END_JUMP;
        block->successors[0] = block->successors[!block->condition->bits];
        folded = true;
    }
    if (folded) prune_exits(graph);
    return folded;
}

void simplify(Graph *graph) {
    unsigned buckets = (unsigned)graph->value_count + 1;
    Value **table = NEW_ARRAY(graph->arena, Value *, buckets);
    for (bool changed = true; changed;) {
        changed = false;
        memset(table, 0, buckets * sizeof *table);
        EACH_VALUE (value, graph) {
            (*value)->replacement = simpler(graph, table, buckets, *value);
            changed |= (*value)->replacement && (*value)->op == OP_PHI;
        }
        graph_apply_replacements(graph);
        changed |= fold_branches(graph);
    }
}
