// A sine and a cosine of one angle share their range reduction.
#include "compiler/passes.h"

#include <string.h>

static bool calls(const Value *value, const char *function) {
    return value->op == OP_CALL && strcmp(value->intrinsic->function, function) == 0;
}

void pair_sines(Graph *graph) {
    EACH_VALUE (sine, graph) {
        // The later one's value would not outlast a recursive call in between.
        if (!calls(*sine, "jw_sin") || (*sine)->block->function->is_recursive) continue;
        EACH (cosine, (*sine)->block->values) {
            if (!calls(*cosine, "jw_cos") || operand(*cosine, 0) != operand(*sine, 0)) continue;
            (*sine)->twin = *cosine;
            (*cosine)->twin = *sine;
        }
    }
}
