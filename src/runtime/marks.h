// Bit sets that say which elements of an array a kernel wrote. Another thread may own the rest.
#pragma once

#include "runtime/host.h"

enum {
    MARKS_PER_WORD = 64
};

// Narrows the part, whose marks start at its first element, to the words that have any. Returns those.
const uint64_t *marks_trim(ArrayPart *part, const uint64_t *marks);
// Writes the marked elements of the part to the heap; all of them if `marks` is NULL.
void marks_write(ArrayPart part, const char *from, const uint64_t *marks);
