// What a program will do in one call, worked out from that call's sizes and values.
#pragma once

#include "compiler/tuning.h"

// footprint.c: the entries of a column that a call may touch, by slot id.
typedef struct {
    Range read, written;
} Footprint;

Footprint *find_footprints(Arena *arena, const HeapShape *shape, const Ranges *ranges);

// Whether any element may take an exit.
bool may_exit(const Ranges *ranges);

// density.c: whether each entry in `written` is, unless an element exits.
bool writes_densely(const Ranges *ranges, const Slot *slot, Range written);
// A hash that two calls share if they write the same entries; 0 if that depends on the data. A kernel may
// then be given no marks.
uint64_t name_written_entries(const Ranges *ranges, const Slot *slot);
bool mark_is_optional(const Value *store);

// races.c: a store that several elements make to one place, or NULL.
const Value *find_race(const Ranges *ranges);

// room.c: gives the fresh regions their extents. Each guess is multiplied by the `growth` of the exit that
// is taken if it falls short.
typedef struct {
    size_t scratch_bytes; // for each thread
    int failed_exit;      // if they need more than can be given
} Room;

Room find_room(const HeapShape *shape, const Ranges *ranges, const float *growth);

// spread.c: a spread loop deals its iterations out to several threads, its lanes, which each run all of
// the element's other code. `spread` is by loop id.
enum {
    MAX_LANES = 4096
};

bool *choose_spread_loops(Arena *arena, const Ranges *ranges, LaneAids allowed);
// A spread loop within another loop is best left to as many lanes as it has rounds: what a lane updates can
// then stay in a register. So is one whose rounds could share tiles. Returns that number, or 0 if it varies
// or would not pay.
int lanes_for_one_round(const Ranges *ranges, const bool *spread);
// The spread loop around the block, or NULL.
const Loop *spread_loop_of(const bool *spread, const Block *block);

// independence.c: whether, in this call, no lane can touch what another writes.
bool lanes_are_independent(const Ranges *ranges, const bool *spread, LaneAids allowed, LaneAids *used);

// Of two accesses in spread loops: whether they have the same lane if they are to the same place.
bool meet_in_one_lane(const Ranges *ranges, const bool *spread, const Value *a, const Value *b);

// A store whose place another round of the loop may touch, or NULL.
const Value *find_store_between_rounds(Arena *arena, const Ranges *ranges, const Loop *loop);

// collisions.c: a closer look at one array. It adds to `used`.
bool lanes_may_collide(const Ranges *ranges, const bool *spread, const Slot *array, LaneAids allowed,
                       LaneAids *used);

// lane_aids.c: whether, with guards, the store takes the graph's `lane_exit` if it is to that index.
bool guards_index(const Graph *graph, const bool *spread, const Value *store, const Value *index);
// Whether an element makes at most one, so that lanes that wait for each other can make it together.
bool is_kept_once(const Region *region);
// Whether a store there is to memory that all of an element's lanes see.
bool lanes_share(const Slot *slot);

// work.c: one element's work, in rough cycles of a CPU core.
typedef struct {
    double serial, spread; // outside and inside the spread loops
    double widest_spread;  // the most iterations that a spread loop has
    bool is_guess;         // some loop's length depends on the data
    bool uses_doubles;
} Work;

Work estimate_work(const Ranges *ranges, const bool *spread);
// The part of that which lies in the loop.
double estimate_loop_cycles(const Ranges *ranges, const Loop *loop);
// The part in inner loops that run a known number of times and use no fresh objects.
double estimate_plain_cycles(const Ranges *ranges);
// A typical number of iterations, or -1 if it is unknown.
double estimate_iterations(const Ranges *ranges, const Loop *loop);
// The same, with a guess if it is unknown.
double typical_iterations(const Ranges *ranges, const Loop *loop);
// -1 unless it is the same throughout the call.
double exact_iterations(const Ranges *ranges, const Loop *loop);
int cycles_of_value(const Value *value);
// False if a kernel that is tuned to this call all but leaves it out.
bool costs_anything(const Ranges *ranges, const Value *value);
