// Matches one call's objects to a program's picture of the heap, which checks all of its guards.
#pragma once

#include "compiler/compile.h"

typedef struct {
    const HeapShape *shape;
    JavaObject *objects; // by region id
    CallValues values;
} Binding;

// Release the binding whether or not it fits, and also if the arena runs out meanwhile.
bool binding_make(Binding *binding, Arena *arena, const Program *program, const Plan *plan, Range elements);
void binding_release(Binding *binding);
