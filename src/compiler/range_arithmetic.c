// Java's integer operations on intervals. A result that may wrap around is its whole type.
#include "compiler/ranges.h"

typedef __int128 Wide;

typedef struct {
    Wide low, high;
} WideRange;

Range range_of_type(JavaType type) {
    switch (type) {
    case TYPE_BOOLEAN: // only Unsafe could put anything but 0 and 1 there, but it could
    case TYPE_BYTE: return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR: return (Range){0, UINT16_MAX};
    case TYPE_SHORT: return (Range){INT16_MIN, INT16_MAX};
    case TYPE_INT: return (Range){INT32_MIN, INT32_MAX};
    default: return (Range){INT64_MIN, INT64_MAX};
    }
}

static WideRange widened(Range range) {
    return (WideRange){range.low, range.high};
}

static WideRange spanning(Wide a, Wide b, Wide c, Wide d) {
    return (WideRange){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static WideRange multiply(WideRange a, WideRange b) {
    return spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

static Wide magnitude(WideRange range) {
    return MAX(-range.low, range.high);
}

static WideRange divide(WideRange a, WideRange b) {
    if (b.low == 0 && b.high > 0) b.low = 1;
    if (b.low <= 0 && b.high >= 0) return (WideRange){-magnitude(a), magnitude(a)};
    return spanning(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
}

static WideRange remainder_of(WideRange a, WideRange b) {
    if (b.low == b.high && b.low != 0 && a.low / b.low == a.high / b.low)
        return (WideRange){a.low % b.low, a.high % b.low};
    Wide largest = MAX(magnitude(b) - 1, 0);
    return (WideRange){MAX(MIN(a.low, 0), -largest), MIN(MAX(a.high, 0), largest)};
}

static WideRange shift(Op op, JavaType type, WideRange a, WideRange by) {
    int bits = 8 * (int)type_size(type);
    if (by.low < 0 || by.high >= bits) by = (WideRange){0, bits - 1};
    int least = (int)by.low, most = (int)by.high;
    if (op == OP_SHL) return multiply(a, (WideRange){(Wide)1 << least, (Wide)1 << most});
    if (op == OP_SHR || a.low >= 0)
        return spanning(a.low >> least, a.low >> most, a.high >> least, a.high >> most);
    return least == 0 ? widened(range_of_type(type)) : (WideRange){0, (((Wide)1 << bits) - 1) >> least};
}

static WideRange bitwise(Op op, WideRange a, WideRange b) {
    if (a.low == a.high && b.low == b.high) {
        Wide exact = op == OP_AND ? a.low & b.low : op == OP_OR ? a.low | b.low : a.low ^ b.low;
        return (WideRange){exact, exact};
    }
    if (op == OP_AND && (a.low >= 0 || b.low >= 0))
        return (WideRange){0, a.low < 0 ? b.high : b.low < 0 ? a.high : MIN(a.high, b.high)};
    Wide power = 1;
    while (power <= MAX(a.high, b.high) || -power > MIN(a.low, b.low)) power *= 2;
    return (WideRange){a.low >= 0 && b.low >= 0 ? 0 : -power, power - 1};
}

static WideRange truth(bool always, bool possibly) {
    return (WideRange){always, possibly};
}

static WideRange unwrapped(Op op, JavaType type, WideRange a, WideRange b) {
    switch (op) {
    case OP_ADD: return (WideRange){a.low + b.low, a.high + b.high};
    case OP_SUB: return (WideRange){a.low - b.high, a.high - b.low};
    case OP_NEG: return (WideRange){-a.high, -a.low};
    case OP_MUL: return multiply(a, b);
    case OP_DIV: return divide(a, b);
    case OP_REM: return remainder_of(a, b);
    case OP_SHL:
    case OP_SHR:
    case OP_USHR: return shift(op, type, a, b);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return bitwise(op, a, b);
    case OP_MIN: return (WideRange){MIN(a.low, b.low), MIN(a.high, b.high)};
    case OP_MAX: return (WideRange){MAX(a.low, b.low), MAX(a.high, b.high)};
    case OP_EQ: return truth(a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high);
    case OP_LT: return truth(a.high < b.low, a.low < b.high);
    case OP_LE: return truth(a.high <= b.low, a.low <= b.high);
    case OP_COMPARE: return (WideRange){-1, 1};
    default: return a; // CONVERT
    }
}

Range range_apply(Op op, JavaType type, JavaType result, Range a, Range b, bool *may_wrap) {
    *may_wrap = false;
    if (range_is_empty(a) || range_is_empty(b)) return EMPTY_RANGE;
    WideRange exact = unwrapped(op, type, widened(a), widened(b));
    Range all = range_of_type(result);
    bool fits = exact.low >= all.low && exact.high <= all.high;
    // The remainder fits, but C leaves it undefined when the quotient does not.
    *may_wrap = !fits || (op == OP_REM && a.low == all.low && b.low <= -1 && b.high >= -1);
    return fits ? (Range){(int64_t)exact.low, (int64_t)exact.high} : all;
}
