#include "compiler/region.h"

Targets targets_of(Arena *arena, Region *region) {
    Targets targets = {.nullable = !region};
    if (region) PUSH(arena, targets.regions, region);
    return targets;
}

bool targets_have(Targets targets, const Region *region) {
    EACH (target, targets.regions)
        if (*target == region) return true;
    return false;
}

Targets targets_union(Arena *arena, Targets a, Targets b) {
    Targets both = {.nullable = a.nullable || b.nullable};
    int in_a = 0, in_b = 0;
    while (in_a < a.regions.count || in_b < b.regions.count) {
        int next_a = in_a < a.regions.count ? a.regions.at[in_a]->id : INT32_MAX;
        int next_b = in_b < b.regions.count ? b.regions.at[in_b]->id : INT32_MAX;
        PUSH(arena, both.regions, next_a <= next_b ? a.regions.at[in_a] : b.regions.at[in_b]);
        in_a += next_a <= next_b;
        in_b += next_b <= next_a;
    }
    return both;
}

bool targets_include(Targets whole, Targets part) {
    EACH (region, part.regions)
        if (!targets_have(whole, *region)) return false;
    return whole.nullable || !part.nullable;
}

bool targets_overlap(Targets a, Targets b) {
    EACH (region, a.regions)
        if (targets_have(b, *region)) return true;
    return a.nullable && b.nullable;
}

bool targets_widen(Arena *arena, Targets *guess, Targets more) {
    if (targets_include(*guess, more)) return false;
    *guess = targets_union(arena, *guess, more);
    return true;
}
