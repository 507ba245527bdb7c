#include "compiler/affine.h"

enum {
    MAX_VISITS = 256
};

static int32_t multiply_add(int32_t a, int64_t b, int32_t c) {
    return (int32_t)((uint32_t)a * (uint32_t)b + (uint32_t)c);
}

static bool add_term(Sum *sum, const Value *value, int32_t factor) {
    int at = 0;
    while (at < sum->count && sum->terms[at].value != value) at++;
    if (at == MAX_TERMS) return false;
    if (at == sum->count) sum->terms[sum->count++] = (Term){value, 0};
    sum->terms[at].factor = multiply_add(factor, 1, sum->terms[at].factor);
    return true;
}

bool add_multiple(const Ranges *ranges, Sum *sum, const Value *value, int32_t factor) {
    if (++sum->visits > MAX_VISITS) return false;
    if (range_is_point(ranges->of[value->id])) {
        sum->constant = multiply_add(factor, ranges->of[value->id].low, sum->constant);
        return true;
    }
    int64_t length = pattern_of(ranges, value),
            first = value->op == OP_ROW_OF ? pattern_of(ranges, operand(value, 0)) : 0;
    if (length) return add_multiple(ranges, sum, operand(value, 0), multiply_add(factor, length, 0));
    if (first) {
        sum->constant = multiply_add(factor, first >> 32, sum->constant);
        return add_multiple(ranges, sum, operand(operand(value, 0), 0), factor);
    }
    if (value->op == OP_CONVERT && value_is_integer(operand(value, 0)))
        return add_multiple(ranges, sum, operand(value, 0), factor);
    if (value->op == OP_ADD || value->op == OP_SUB)
        return add_multiple(ranges, sum, operand(value, 0), factor) &&
               add_multiple(ranges, sum, operand(value, 1),
                            multiply_add(factor, value->op == OP_ADD ? 1 : -1, 0));
    for (int side = value->op == OP_SHL; (value->op == OP_MUL || value->op == OP_SHL) && side < 2; side++) {
        Range known = ranges->of[operand(value, side)->id];
        uint64_t times = value->op == OP_MUL
                             ? (uint64_t)known.low
                             : (uint64_t)1 << (known.low & (value->type == TYPE_INT ? 31 : 63));
        if (range_is_point(known))
            return add_multiple(ranges, sum, operand(value, !side), multiply_add(factor, (int64_t)times, 0));
    }
    return add_term(sum, value, factor);
}

bool sum_of(const Ranges *ranges, const Value *index, Sum *sum) {
    *sum = (Sum){0};
    return add_multiple(ranges, sum, index, 1);
}

int32_t factor_of(const Sum *sum, const Value *value) {
    for (int at = 0; at < sum->count; at++)
        if (sum->terms[at].value == value) return sum->terms[at].factor;
    return 0;
}

bool is_shared_with(const Term *term, const Sum *other) {
    return !term->value->varies_in && factor_of(other, term->value) == term->factor;
}
