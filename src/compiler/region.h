// The compiler's picture of the heap. A region stands for one live object, of one exact class; a slot for a
// field of it, for its elements, or for a static field. The picture is also the list of guards: a later
// call may use the same kernel if its objects are connected in the same way.
#pragma once

#include "compiler/world.h"

typedef struct Region Region;

// What a reference may point to. Never changed once made.
typedef struct {
    LIST(Region *) regions; // in order of id
    bool nullable;
} Targets;

typedef struct {
    int id;
    Region *owner;    // NULL for a static field
    JavaField *field; // NULL for an array's elements
    JavaType type;
    Targets targets;    // of a reference
    bool read, written; // by the finished code
} Slot;

struct Region {
    int id; // from 1: in device code a reference is its region's id, and null is 0
    JavaClass *type;
    const char *name;   // of the field that first led here
    JavaObject sample;  // only while compiling
    Slot *elements;     // NULL until they are used
    bool compared;      // the code relies on this being no other region's object
    bool length_needed; // by the finished code
};

typedef struct {
    Arena *arena;
    const World *world;
    Linker *linker;
    LIST(Region *) regions; // the first is the lambda
    LIST(Slot *) slots;     // each comes after the slot that leads to its owner
} HeapShape;

// Takes over the reference.
Region *shape_region_of(HeapShape *shape, JavaObject object, const char *name);
// NULL if the field cannot be read.
Slot *shape_field(HeapShape *shape, Region *owner, JavaField *field);
Slot *shape_elements(HeapShape *shape, Region *array);
void shape_release_samples(HeapShape *shape);

// NULL gives the targets of null.
Targets targets_of(Arena *arena, Region *region);
Targets targets_union(Arena *arena, Targets a, Targets b);
bool targets_include(Targets whole, Targets part);
bool targets_overlap(Targets a, Targets b);
