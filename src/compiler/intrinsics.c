#include "compiler/intrinsics.h"

#include <string.h>

#define OPERATION(owner, name, descriptor, op) \
    { "java.lang." owner, name, descriptor, op, NULL, NULL, 0 }
#define FUNCTION(owner, name, descriptor, function, cycles) \
    { "java.lang." owner, name, descriptor, OP_CALL, function, NULL, cycles }
// Has one right answer, so it serves StrictMath too.
#define EXACT(name, descriptor, function, cycles)         \
    FUNCTION("Math", name, descriptor, function, cycles), \
        FUNCTION("StrictMath", name, descriptor, function, cycles)
#define WITHIN_TOLERANCE(name, descriptor, header, cycles) \
    { "java.lang.Math", name, descriptor, OP_CALL, "jw_" name, "math_" header ".cuh", cycles }

static const Intrinsic INTRINSICS[] = {
    OPERATION("Math", "min", "(II)I", OP_MIN),
    OPERATION("Math", "min", "(JJ)J", OP_MIN),
    OPERATION("Math", "min", "(FF)F", OP_MIN),
    OPERATION("Math", "min", "(DD)D", OP_MIN),
    OPERATION("Math", "max", "(II)I", OP_MAX),
    OPERATION("Math", "max", "(JJ)J", OP_MAX),
    OPERATION("Math", "max", "(FF)F", OP_MAX),
    OPERATION("Math", "max", "(DD)D", OP_MAX),

    EXACT("abs", "(F)F", "fabsf", 1),
    EXACT("abs", "(D)D", "fabs", 1),
    EXACT("sqrt", "(D)D", "sqrt", 12),
    EXACT("floor", "(D)D", "floor", 2),
    EXACT("ceil", "(D)D", "ceil", 2),
    EXACT("rint", "(D)D", "rint", 2),
    EXACT("fma", "(FFF)F", "fmaf", 1),
    EXACT("fma", "(DDD)D", "fma", 1),
    EXACT("IEEEremainder", "(DD)D", "remainder", 60),
    EXACT("multiplyHigh", "(JJ)J", "__mul64hi", 2),
    EXACT("unsignedMultiplyHigh", "(JJ)J", "jw_unsigned_multiply_high", 2),

    WITHIN_TOLERANCE("sin", "(D)D", "trig", 50),
    WITHIN_TOLERANCE("cos", "(D)D", "trig", 50),
    WITHIN_TOLERANCE("tan", "(D)D", "trig", 70),
    WITHIN_TOLERANCE("asin", "(D)D", "inverse_trig", 70),
    WITHIN_TOLERANCE("acos", "(D)D", "inverse_trig", 70),
    WITHIN_TOLERANCE("atan", "(D)D", "inverse_trig", 60),
    WITHIN_TOLERANCE("atan2", "(DD)D", "inverse_trig", 90),
    WITHIN_TOLERANCE("exp", "(D)D", "exp", 40),
    WITHIN_TOLERANCE("expm1", "(D)D", "exp", 60),
    WITHIN_TOLERANCE("sinh", "(D)D", "exp", 80),
    WITHIN_TOLERANCE("cosh", "(D)D", "exp", 80),
    WITHIN_TOLERANCE("tanh", "(D)D", "exp", 80),
    WITHIN_TOLERANCE("log", "(D)D", "log", 40),
    WITHIN_TOLERANCE("log10", "(D)D", "log", 40),
    WITHIN_TOLERANCE("log1p", "(D)D", "log", 60),
    WITHIN_TOLERANCE("pow", "(DD)D", "pow", 70),
    WITHIN_TOLERANCE("cbrt", "(D)D", "pow", 60),
    WITHIN_TOLERANCE("hypot", "(DD)D", "pow", 50),

    FUNCTION("Float", "floatToRawIntBits", "(F)I", "__float_as_int", 1),
    FUNCTION("Float", "intBitsToFloat", "(I)F", "__int_as_float", 1),
    FUNCTION("Double", "doubleToRawLongBits", "(D)J", "__double_as_longlong", 1),
    FUNCTION("Double", "longBitsToDouble", "(J)D", "__longlong_as_double", 1),
    FUNCTION("Integer", "bitCount", "(I)I", "__popc", 1),
    FUNCTION("Integer", "numberOfLeadingZeros", "(I)I", "__clz", 1),
    FUNCTION("Integer", "numberOfTrailingZeros", "(I)I", "jw_trailing_zeros", 1),
    FUNCTION("Integer", "reverse", "(I)I", "__brev", 8),
    FUNCTION("Long", "bitCount", "(J)I", "__popcll", 1),
    FUNCTION("Long", "numberOfLeadingZeros", "(J)I", "__clzll", 1),
    FUNCTION("Long", "numberOfTrailingZeros", "(J)I", "jw_trailing_zeros", 1),
    FUNCTION("Long", "reverse", "(J)J", "__brevll", 8),
};

const Intrinsic *find_intrinsic(MemberName method) {
    for (const Intrinsic *entry = INTRINSICS; entry < INTRINSICS + COUNT_OF(INTRINSICS); entry++)
        if (strcmp(entry->name, method.name) == 0 && strcmp(entry->owner, method.owner) == 0 &&
            strcmp(entry->descriptor, method.descriptor) == 0)
            return entry;
    return NULL;
}
