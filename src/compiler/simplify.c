// Value numbering in dominator order, with folding and the removal of phis that choose nothing.
#include "compiler/passes.h"

typedef struct Numbered {
    Value *value;
    struct Numbered *next;
} Numbered;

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
    if (a->op != b->op || a->type != b->type || a->slot != b->slot || a->intrinsic != b->intrinsic)
        return false;
    for (int index = 0; index < a->operands.count; index++)
        if (value_current(operand(a, index)) != operand(b, index)) return false;
    return true;
}

static Value *find_or_number(Graph *graph, Numbered **table, unsigned buckets, Value *value) {
    unsigned hash = value->op;
    EACH (use, value->operands) hash = hash * 1000003 + (unsigned)(*use)->id;
    Numbered **bucket = &table[hash % buckets];
    for (Numbered *known = *bucket; known; known = known->next)
        if (is_same_computation(known->value, value) && dominates(known->value->block, value->block))
            return known->value;
    *bucket = arena_copy(graph->arena, &(Numbered){value, *bucket}, sizeof(Numbered));
    return NULL;
}

static Value *simpler(Graph *graph, Numbered **table, unsigned buckets, Value *value) {
    EACH (use, value->operands) *use = value_current(*use);
    if (value->op == OP_PHI) return only_choice(value);
    if (!value_is_repeatable(value)) return NULL;
    Value *second = value->operands.count == 2 ? operand(value, 1) : NULL;
    Value *folded = fold(graph, value->op, value->type, operand(value, 0), second);
    return folded ? folded : find_or_number(graph, table, buckets, value);
}

void simplify(Graph *graph) {
    for (bool removed_phi = true; removed_phi;) {
        removed_phi = false;
        unsigned buckets = (unsigned)graph->value_count + 1;
        Numbered **table = NEW_ARRAY(graph->arena, Numbered *, buckets);
        EACH_VALUE (value, graph) {
            (*value)->replacement = simpler(graph, table, buckets, *value);
            removed_phi |= (*value)->replacement && (*value)->op == OP_PHI;
        }
        graph_apply_replacements(graph);
    }
}
