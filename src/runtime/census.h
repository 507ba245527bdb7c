// Follows the references that a call reads, and lists the objects that they lead to in tables.
#pragma once

#include "runtime/binding.h"
#include "runtime/host.h"
#include "runtime/identities.h"

typedef struct {
    int32_t count;
    Buffer starts, lengths; // of its arrays, as ints
    uint16_t domain; // the first region of its class, if no object may be in two of those; else its own id
    bool is_exact;   // each object is listed once. The others are as long as they show no repeats
} Table;

typedef struct {
    const HeapShape *shape;
    JavaObject objects; // the host's side of the tables
    Table *tables;      // by region id; one more is for loose objects
    TableView *views;   // likewise
    Identities identities;
    Buffer *references; // by slot id, from the start of `followed`
    Range *followed;    // by slot id

    Lesson lesson; // for a new class or a shared object: what a program that fits must know
} Census;

// Fills in the extents of the binding's tables. `footprints` hold whatever those are. Without them it
// explores all that the compiler has looked at. Release it in any case.
bool census_take(Census *census, Arena *arena, Binding *binding, const Footprint *footprints);
// A class that the samples lacked may be why code was refused, or has become an exit.
bool census_could_explore(const Program *program);
void census_release(Census *census);

// A region's field or elements, on the heap. `column` must last as long as the part.
ArrayPart census_part(const Census *census, const Slot *slot, Column *column);

// References, starts and lengths go to the device as the census found them.
static inline bool census_has_column(const Slot *slot) {
    return slot->type == TYPE_REFERENCE || slot->kind == SLOT_STARTS || slot->kind == SLOT_LENGTHS;
}
ArrayPart census_column(const Census *census, const Slot *slot, Column *column);

// follow.c: lists what the part refers to, and gives the references. `slot` is for the lesson.
bool census_follow(Census *census, ArrayPart part, const Slot *slot, const int32_t *targets,
                   int64_t *references);

// A table of one row, for an array that is no region's.
static inline int loose_region(const HeapShape *shape) {
    return shape->regions.count + 1;
}
