// What a program will do in one call, worked out from that call's sizes and values.
#pragma once

#include "compiler/ranges.h"

// footprint.c: the indexes of an array that a call may touch, by slot id.
typedef struct {
    Range read, written;
} Footprint;

Footprint *find_footprints(Arena *arena, const HeapShape *shape, const Ranges *ranges,
                           const CallValues *call);

// races.c: a store that several elements make to one place, or NULL.
const Value *find_race(const Ranges *ranges, const CallValues *call);

// spread.c: a spread loop deals its iterations out to several threads, its lanes, which each run all of
// the element's other code. `spread` is by loop id.
enum {
    MAX_LANES = 4096
};

bool *choose_spread_loops(Arena *arena, const Ranges *ranges);
// The spread loop around the block, or NULL.
const Loop *spread_loop_of(const bool *spread, const Block *block);

// independence.c: whether, in this call, no lane can touch what another writes.
bool lanes_are_independent(const Ranges *ranges, const bool *spread);

// work.c: one element's work, in rough cycles of a CPU core.
typedef struct {
    double serial, spread; // outside and inside the spread loops
    double widest_spread;  // the most iterations that a spread loop has
    bool is_guess;         // some loop's length depends on the data
    bool uses_doubles;
} Work;

Work estimate_work(const Ranges *ranges, const bool *spread);
// A typical number of iterations, or -1 if it is unknown.
double estimate_iterations(const Ranges *ranges, const Loop *loop);
