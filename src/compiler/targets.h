// What a reference may point to. A set is never changed once made.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct Region Region;

typedef struct {
    LIST(Region *) regions; // in order of id
    bool nullable;
} Targets;

// NULL gives the targets of null.
Targets targets_of(Arena *arena, Region *region);
Targets targets_union(Arena *arena, Targets a, Targets b);
bool targets_have(Targets targets, const Region *region);
bool targets_include(Targets whole, Targets part);
bool targets_overlap(Targets a, Targets b);
// Adds `more` to a guess, and returns whether that changed it.
bool targets_widen(Arena *arena, Targets *guess, Targets more);
