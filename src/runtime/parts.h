// Reads and writes parts, wherever they lie. Marks are bit sets that say which entries a kernel wrote:
// another thread may own the rest.
#pragma once

#include "runtime/host.h"

enum {
    MARKS_PER_WORD = 64,
    TRAY_BYTES = 64 << 10
};

#define WHY_PARTS_FAIL "the JVM had no memory or stack left for a copy"

bool part_read(ArrayPart part, void *to);
// The same, past the caches. The tray is the thread's own scratch space.
bool part_read_for_device(ArrayPart part, char *stage, char *tray);
// Writes the marked entries; all of them if `marks` is NULL.
bool part_write(ArrayPart part, const char *from, const uint64_t *marks);
// Narrows the part, whose marks start at its first entry, to the words that have any. Returns those.
const uint64_t *marks_trim(ArrayPart *part, const uint64_t *marks);

static inline size_t part_bytes(ArrayPart part) {
    return part.count * type_size(part.type);
}

// At most so many of its entries, after those that are skipped.
static inline ArrayPart part_slice(ArrayPart part, size_t skipped, size_t most) {
    part.first += skipped;
    part.count = MIN(part.count - skipped, most);
    return part;
}
