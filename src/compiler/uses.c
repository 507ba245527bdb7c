// Finds what a tuned kernel still computes. Much serves only checks that it trusts, such as the lengths of
// rows, and a column that it never loads need not be copied.
#include "compiler/tuning.h"

static void use_operands(const Tuning *tuning, const Value *value) {
    if (value_is_fixed(tuning, value)) return;
    EACH (use, value->operands) tuning->used[(*use)->id] = true;
    if (value->twin) tuning->used[value->twin->id] = true;
    if (value->op != OP_INVOKE) return;
    EACH (saved, value->saved) tuning->used[(*saved)->id] = true;
}

void find_used_values(const Graph *graph, Tuning *tuning) {
    EACH (block, graph->blocks)
        if ((*block)->end == END_BRANCH) tuning->used[(*block)->condition->id] = true;
    EACH_VALUE (each, graph) {
        const Value *value = *each;
        bool is_check = value->op == OP_CHECK || value->op == OP_CHECK_INDEX;
        if (is_check ? tuning->trusted[value->id] : !(OP_INFO[value->op].traits & UNIQUE)) continue;
        tuning->used[value->id] = true;
        use_operands(tuning, value);
    }
    for (int id = graph->blocks.count - 1; id >= 0; id--)
        for (int at = graph->blocks.at[id]->values.count - 1; at >= 0; at--) {
            const Value *value = graph->blocks.at[id]->values.at[at];
            if (tuning->used[value->id]) use_operands(tuning, value);
        }
}

bool is_really_loaded(const Tuning *tuning, const Value *value) {
    return value->op == OP_LOAD && tuning->used[value->id] && !value_is_fixed(tuning, value) &&
           !(tuning->trusted[value->id] && slot_is_listed(value->slot));
}
