// Folds integer arithmetic, so that the evaluator follows only the branches that can be taken.
// Floating-point constants are left to the device's compiler.
#include "compiler/passes.h"

bool fold_integers(Op op, JavaType type, int64_t a, int64_t b, int64_t *result) {
    uint64_t left = (uint64_t)a, right = (uint64_t)b;
    int shift = (int)(b & (type == TYPE_INT ? 31 : 63));
    if ((op == OP_DIV || op == OP_REM) && b == 0) return false;
    switch (op) {
    case OP_ADD: *result = (int64_t)(left + right); break;
    case OP_SUB: *result = (int64_t)(left - right); break;
    case OP_MUL: *result = (int64_t)(left * right); break;
    case OP_DIV: *result = b == -1 ? (int64_t)-left : a / b; break;
    case OP_REM: *result = b == -1 ? 0 : a % b; break;
    case OP_NEG: *result = (int64_t)-left; break;
    case OP_SHL: *result = (int64_t)(left << shift); break;
    case OP_SHR: *result = a >> shift; break;
    case OP_USHR: *result = (int64_t)((type == TYPE_INT ? (uint32_t)left : left) >> shift); break;
    case OP_AND: *result = a & b; break;
    case OP_OR: *result = a | b; break;
    case OP_XOR: *result = a ^ b; break;
    case OP_MIN: *result = MIN(a, b); break;
    case OP_MAX: *result = MAX(a, b); break;
    case OP_EQ: *result = a == b; break;
    case OP_LT: *result = a < b; break;
    case OP_LE: *result = a <= b; break;
    case OP_COMPARE: *result = (a > b) - (a < b); break;
    case OP_CONVERT: *result = a; break;
    default: return false;
    }
    return true;
}

static Value *fold_identity(Graph *graph, Op op, Value *a, Value *b) {
    if (a == b && (op == OP_EQ || op == OP_LE || op == OP_LT))
        return value_constant(graph, TYPE_INT, op != OP_LT);
    if (op == OP_SUB && a->op == OP_ADD && operand(a, 0) == b) return value_current(operand(a, 1));
    if (OP_INFO[op].traits & COMMUTATIVE && a->op == OP_CONSTANT) {
        Value *constant = a;
        a = b;
        b = constant;
    }
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_SHR:
    case OP_USHR: return value_is_constant(b, 0) ? a : NULL;
    case OP_MUL: return value_is_constant(b, 1) ? a : value_is_constant(b, 0) ? b : NULL;
    case OP_DIV: return value_is_constant(b, 1) ? a : NULL;
    case OP_AND: return value_is_constant(b, -1) ? a : value_is_constant(b, 0) ? b : NULL;
    default: return NULL;
    }
}

static Value *fold_reference(Graph *graph, Op op, Value *a, Value *b) {
    if (op == OP_EQ) {
        if (a == b) return value_constant(graph, TYPE_INT, 1);
        return targets_overlap(a->targets, b->targets) ? NULL : value_constant(graph, TYPE_INT, 0);
    }
    if (op == OP_REGION_OF && a->targets.regions.count + a->targets.nullable == 1)
        return value_constant(graph, TYPE_INT, a->targets.nullable ? 0 : a->targets.regions.at[0]->id);
    if (op != OP_ROW_OF) return NULL;
    while (a->op == OP_NARROW) a = operand(a, 0);
    if (a->op == OP_CONSTANT) return value_constant(graph, TYPE_INT, 0);
    return a->op == OP_REFERENCE ? value_current(operand(a, 0)) : NULL;
}

Value *fold(Graph *graph, Op op, JavaType type, Value *a, Value *b) {
    if (a->type == TYPE_REFERENCE) return fold_reference(graph, op, a, b);
    if (!value_is_integer(a) || (type != TYPE_INT && type != TYPE_LONG)) return NULL;
    int64_t result;
    if (a->op == OP_CONSTANT && (!b || b->op == OP_CONSTANT))
        return fold_integers(op, a->type, a->bits, b ? b->bits : 0, &result)
                   ? value_constant(graph, type, result)
                   : NULL;
    return b ? fold_identity(graph, op, a, b) : NULL;
}
