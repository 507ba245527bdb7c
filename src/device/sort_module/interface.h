// What libjwarp-sort.so exports. Both C and CUDA C++ include this file.
// The functions work in the calling thread's current context and return a cudaError_t, 0 for success.
#pragma once

#include "base/java_type.h"

#include <stdint.h>

// clang-format off
#define SORT_MODULE_FUNCTIONS(X)                                                                   \
    X(int, jwarp_sort_scratch_size, (JavaType type, size_t count, size_t *size))                   \
    X(int, jwarp_sort, (JavaType type, size_t count, uint64_t keys, uint64_t scratch, void *stream)) \
    X(const char *, jwarp_sort_error_text, (int error))
// clang-format on
