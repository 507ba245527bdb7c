// Matches one call's single objects to a program's picture of the heap, which checks their guards.
#pragma once

#include "compiler/compile.h"

typedef struct {
    const HeapShape *shape;
    JavaObject *objects; // by region id
    JavaObject *pooled;  // by slot id: an input that is one of a table's objects
    CallValues values;
    const char *bad_memory; // why memory off the heap cannot be copied, or NULL
} Binding;

// Release the binding whether or not it fits, and also if the arena runs out meanwhile.
bool binding_make(Binding *binding, Arena *arena, const Program *program, const Plan *plan);
// With references of its own. Release it in any case.
bool binding_copy(Binding *copy, Arena *arena, const Binding *binding);
void binding_release(Binding *binding);
// Its objects must be in no other region.
bool region_is_exclusive(const Region *region);
