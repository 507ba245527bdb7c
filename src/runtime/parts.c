#include "runtime/parts.h"

#include "base/builtins.h"
#include "base/bulk_copy.h"
#include "runtime/engine.h"

enum {
    // A call into the JVM for each run of marks costs about as much as testing this many elements one by one.
    ELEMENTS_PER_CALL = 64,
    LONGEST_COPY_BYTES = 4 << 20 // a collection has to wait for one
};

static size_t word_count(size_t elements) {
    return (elements + MARKS_PER_WORD - 1) / MARKS_PER_WORD;
}

const uint64_t *marks_trim(ArrayPart *part, const uint64_t *marks) {
    size_t first = 0, end = word_count(part->count);
    while (first < end && !marks[first]) first++;
    while (first < end && !marks[end - 1]) end--;
    size_t end_element = first < end ? end * MARKS_PER_WORD - (size_t)leading_zeroes(marks[end - 1]) : 0;
    part->count = first < end ? MIN(end_element, part->count) - first * MARKS_PER_WORD : 0;
    part->first += first * MARKS_PER_WORD;
    return marks + first;
}

static size_t run_count(const uint64_t *marks, size_t elements) {
    size_t runs = 0;
    uint64_t previous = 0;
    for (size_t word = 0; word < word_count(elements); previous = marks[word++] >> 63)
        if (marks[word] != UINT64_MAX || !previous)
            runs += (size_t)count_ones(marks[word] & ~(marks[word] << 1 | previous));
    return runs;
}

// The first element from `at` on whose mark is as wanted, or `end`.
static size_t find(const uint64_t *marks, size_t at, size_t end, bool marked) {
    for (; at < end; at += MARKS_PER_WORD - at % MARKS_PER_WORD) {
        uint64_t word =
            (marked ? marks[at / MARKS_PER_WORD] : ~marks[at / MARKS_PER_WORD]) >> at % MARKS_PER_WORD;
        if (word) return MIN(at + (size_t)trailing_zeroes(word), end);
    }
    return end;
}

static char *own_bytes(ArrayPart part) {
    if (!part.column || part.column->kind != COLUMN_BYTES) return NULL;
    return part.column->bytes + (part.first - (size_t)part.column->offset) * type_size(part.type);
}

static size_t longest_copy(ArrayPart part) {
    return LONGEST_COPY_BYTES / type_size(part.type);
}

bool part_read(ArrayPart part, void *to) {
    if (own_bytes(part)) {
        bulk_copy(to, own_bytes(part), part_bytes(part));
        return true;
    }
    for (size_t done = 0; done < part.count; done += longest_copy(part))
        if (!engine.host->read(part_slice(part, done, longest_copy(part)),
                               (char *)to + done * type_size(part.type)))
            return false;
    return true;
}

// The JVM writes through the cache, so it would first have to fetch each line of the stage, and the device
// would then have to take that from this core.
bool part_read_for_device(ArrayPart part, char *stage, char *tray) {
    if (!bulk_copy_passes_caches(part_bytes(part)) || own_bytes(part)) return part_read(part, stage);
    size_t size = type_size(part.type);
    for (size_t done = 0; done < part.count; done += TRAY_BYTES / size) {
        ArrayPart some = part_slice(part, done, TRAY_BYTES / size);
        if (!part_read(some, tray)) return false;
        bulk_copy(stage + done * size, tray, part_bytes(some));
    }
    return true;
}

static bool write_slice(ArrayPart part, const char *from, const uint64_t *marks) {
    const Host *host = engine.host;
    if (!marks) return host->write(part, from);
    size_t runs = run_count(marks, part.count);
    bool scattered = runs > ELEMENTS_PER_CALL && runs * ELEMENTS_PER_CALL > part.count;
    if (scattered && host->write_marked(part, from, marks)) return true;
    for (size_t start, end = 0; (start = find(marks, end, part.count, true)) < part.count;) {
        end = find(marks, start, part.count, false);
        ArrayPart run = {part.array, part.type, part.first + start, end - start, part.column};
        if (!host->write(run, from + start * type_size(part.type))) return false;
    }
    return true;
}

bool part_write(ArrayPart part, const char *from, const uint64_t *marks) {
    if (own_bytes(part)) {
        bulk_copy(own_bytes(part), from, part_bytes(part));
        return true;
    }
    for (size_t done = 0; done < part.count; done += longest_copy(part))
        if (!write_slice(part_slice(part, done, longest_copy(part)), from + done * type_size(part.type),
                         marks ? marks + done / MARKS_PER_WORD : NULL))
            return false;
    return true;
}
