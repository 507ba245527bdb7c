// Maps Java's numbers, one to one, to unsigned keys whose order is that of Arrays.sort. Both C and CUDA C++
// include this file.
#pragma once

#include "base/java_type.h"

#include <stdint.h>

#ifdef __CUDACC__
#define SORT_KEY_FUNCTION static inline __host__ __device__
#else
#define SORT_KEY_FUNCTION static inline
#endif

// For 32-bit types only the low half of a key or of a number's bits has a meaning.
typedef struct {
    uint64_t sign;
    uint64_t fraction; // the mask of a floating-point type's fraction; 0 for integers
} SortKeyFormat;

SORT_KEY_FUNCTION SortKeyFormat sort_key_format(JavaType type) {
    SortKeyFormat format = {UINT64_C(1) << (type == TYPE_INT || type == TYPE_FLOAT ? 31 : 63), 0};
    if (type == TYPE_FLOAT) format.fraction = (UINT64_C(1) << 23) - 1;
    if (type == TYPE_DOUBLE) format.fraction = (UINT64_C(1) << 52) - 1;
    return format;
}

// Inverting negative floats and setting the sign of the others orders them all, with the negative NaNs
// first. There are `fraction` of those, so subtracting that wraps them round to the end.
SORT_KEY_FUNCTION uint64_t sort_key_encode(uint64_t bits, SortKeyFormat format) {
    return (format.fraction && (bits & format.sign) ? ~bits : bits ^ format.sign) - format.fraction;
}

SORT_KEY_FUNCTION uint64_t sort_key_decode(uint64_t key, SortKeyFormat format) {
    key += format.fraction;
    return format.fraction && !(key & format.sign) ? ~key : key ^ format.sign;
}
