// What one kernel of a program relies on beyond the program's guards, and how its loops are laid out.
#pragma once

#include "compiler/prelude/launch_layout.h"
#include "compiler/ranges.h"

// A thread of a bundle runs several elements, or several lanes of each, in step. Each value that differs
// among them has that many copies; the rest are computed and loaded once.
typedef struct {
    int elements, lanes;
    int spacing;    // of its elements
    bool has_tiles; // its whole block runs in step
} BundleShape;

#define NO_BUNDLE ((BundleShape){1, 1, 1, false})

enum {
    MAX_TILES = 8
};

// What a load gives in the next few rounds of its loop, for all of a block, in shared memory.
typedef struct {
    const Value *load;
    enum {
        TILE_COMMON, // to all elements and lanes
        TILE_OF_ELEMENTS,
        TILE_OF_LANES
    } kind;
    bool runs_along_rows; // one round's entry lies near the next one's
} Tile;

typedef struct {
    const Loop *loop;
    Tile at[MAX_TILES];
    int count;
    int depth;        // in rounds
    bool saves_walks; // of a warp's threads, each along a row of its own
    bool are_hasty;
} Tiles;

// Limits of loops, such as the lengths of rows, that a bundle takes from the launch. It runs only in calls in
// which each has one value.
typedef struct {
    const Value *at[JW_MAX_EVEN_LIMITS];
    int count;
} EvenLimits;

// Ways for lanes to read a place that one of them may write.
typedef struct {
    bool waits;  // they are one warp, and wait for each other after a first read, and after making what is
                 // kept once
    bool guards; // if all rounds read it and only some store, it is taken not to be written; a store checks
                 // that
} LaneAids;

#define NO_AIDS ((LaneAids){false, false})

// A loop's table has a row for each value of its counter, with what all elements would work out alike in that
// round.
typedef struct {
    const Loop *loop;
    int row_bytes;
} RoundTable;

typedef struct {
    bool is_moved;  // out of the element, into the filling of a table
    bool is_stored; // in its rows, since the element uses it
    bool is_late;   // not loaded in its place: at most on the way into a phi, as when a loop keeps its best
                    // object
    unsigned char table;
} Tabulation;

typedef struct {
    Tabulation *of; // by value id
    RoundTable at[JW_MAX_ROUND_TABLES];
    const Slot *sources[JW_MAX_ROUND_SOURCES]; // the columns that they are filled from
    int count, source_count;
} RoundTables;

typedef struct {
    bool *trusted;  // by value id: a check that is left out, arithmetic that does not wrap, or a load that is
                    // computed
    Range *fixed;   // by value id: a point if it is taken for a constant, or else empty
    bool *used;     // by value id, given all that
    bool *spread;   // by loop id
    bool *unrolled; // likewise
    bool has_one_round;   // for each lane, in each spread loop
    bool has_own_scratch; // each thread's lies in one piece, since threads will not keep in step
    int few_blocks;       // for each processor, if no more can or should run at once, so that these may
                          // share all its registers; or else 0
    bool *hasty;          // by value id, or NULL: see prelude/haste.cuh
    LaneAids aids;
    RoundTables tables;
    BundleShape bundle;
    Tiles tiles;
    EvenLimits even;
    int batch;       // elements that a thread of a fold works on at once
    bool folds_runs; // a thread takes neighbouring elements even if their order does not matter
} Tuning;

static inline int bundle_copies(BundleShape shape) {
    return shape.elements * shape.lanes;
}

static inline bool is_bundled(BundleShape shape) {
    return bundle_copies(shape) > 1 || shape.has_tiles;
}

// Or -1.
static inline int even_place_of(const Tuning *tuning, const Value *value) {
    int place = tuning->even.count - 1;
    while (place >= 0 && tuning->even.at[place] != value) place--;
    return place;
}

static inline bool loop_has_one_round(const Tuning *tuning, const Loop *loop) {
    return loop && tuning->has_one_round && tuning->spread[loop->id];
}

static inline bool is_one_round_counter(const Tuning *tuning, const Value *value) {
    const Loop *loop = value->block ? value->block->loop : NULL;
    return loop_has_one_round(tuning, loop) && loop->counter == value;
}

static inline bool value_is_fixed(const Tuning *tuning, const Value *value) {
    return range_is_point(tuning->fixed[value->id]);
}

static inline bool is_stored_in(const RoundTables *tables, const Value *value, int table) {
    return tables->of[value->id].is_stored && tables->of[value->id].table == table;
}

// specialise.c: by value id, the values that are worth taking for constants, as points.
enum {
    DEEPEST_FIXED = 4 // operations, that are followed back to find them
};

void choose_fixed_values(const Ranges *ranges, Range *fixed);

// uses.c. This needs the tuning's assumptions.
void find_used_values(const Graph *graph, Tuning *tuning);
// False too for a load that the kernel computes instead.
bool is_really_loaded(const Tuning *tuning, const Value *value);

// unroll.c
void choose_unrolled_loops(const Ranges *ranges, const bool *spread, bool *unrolled);
// An estimate, for one thread.
int64_t array_bytes_in_registers(const Ranges *ranges, const bool *unrolled);

// round_tables.c. This needs the tuning's assumptions and loops.
void choose_round_tables(Arena *arena, const Ranges *ranges, Tuning *tuning, size_t most_bytes,
                         bool is_eager);
// The values of the counter that a table has rows for in this call.
Range round_table_rows(const Ranges *ranges, RoundTable table);
double round_tables_bytes(const Ranges *ranges, const RoundTables *tables);
// Marks, by value id, all that goes into a table's rows.
bool *round_table_inputs(Arena *arena, const Graph *graph, const Tuning *tuning, int table);
// The column's place among the sources, or -1.
int round_source_of(const RoundTables *tables, const Slot *slot);

// haste.c: returns whether there are any. This needs the tables.
bool choose_hasty_values(Arena *arena, const Graph *graph, const Tuning *tuning, bool *hasty);
// Whether nearly all of the time goes to long loops that have such values and no branches.
bool haste_rules_the_work(const Ranges *ranges, const Tuning *tuning);
// Whether running the element again would not undo it.
bool has_lasting_effect(const Value *value);

// shortcuts.c: the blocks after a jump, if they only merge what it brings and then branch on a constant of
// it.
enum {
    LONGEST_SHORTCUT = 4
};

typedef struct {
    const Block *blocks[LONGEST_SHORTCUT + 1]; // from the one that jumps
    int count;
    const Block *end; // the side that the last one takes; NULL if there is no shortcut
} Shortcut;

Shortcut find_shortcut(const Block *from);

// spread.c: where the block leads if that is not what the graph says, or NULL. A loop of one round is never
// tested or repeated.
const Block *one_round_shortcut(const Tuning *tuning, const Block *block);

// bundle.c. A bundle is used only in calls in which no element can exit, so it has no checks.

enum {
    DEEPEST_INDEX = 10,  // operations, that are followed back
    CYCLES_PER_LOAD = 16 // with more, the loads are not what a kernel waits for
};

// At a fork the copies part: each runs the blocks up to the join by itself.
typedef struct {
    const Block *join; // NULL for the element's end
    bool *blocks;      // by block id
} Fork;

// An array element that a loop updates in each round, and that stays in a variable meanwhile.
typedef struct {
    const Value *load, *store;
    const Loop *loop;
} HeldEntry;

typedef struct {
    bool *varies; // by value id
    bool *shared; // by block id: the copies run it in step
    Fork **forks; // by block id, or NULL
    LIST(HeldEntry) held;
} Bundle;

// False if the graph cannot run in bundles of the tuning's shape.
bool find_bundle(Arena *arena, const Graph *graph, const Tuning *tuning, Bundle *bundle);
// The blocks that a bundle may go to next. Returns how many.
int bundle_successors(const Tuning *tuning, const Block *block, const Block *successors[2]);
// Whether it can be computed before the loop.
bool is_steady(const Tuning *tuning, const Value *value, const Loop *loop, int depth);
// The counted loop that runs the block once in each round, in step, and that only its counter ends; or NULL.
const Loop *repeating_loop(const Graph *graph, const Tuning *tuning, const Bundle *bundle,
                           const Block *block);
// NULL if the load or store has none.
const HeldEntry *held_entry_of(const Bundle *bundle, const Value *access);

// bundle_shape.c: `is_eager` takes any that is possible, for tests.
BundleShape choose_bundle_shape(Arena *arena, const Ranges *ranges, Tuning tuning, bool is_eager);
// Whether the copies would spend too much of their time apart.
bool forks_take_long(const Ranges *ranges, const Tuning *tuning, const Bundle *bundle);

// tiles.c: gives the tuning a bundle with tiles, if that pays. A thread gets several elements only if that
// leaves enough threads.
bool choose_tiles(Arena *arena, const Ranges *ranges, Tuning *tuning, double fewest_threads, bool is_eager);
// Marks, by value id, what a tile's filling must compute to get the value. Returns what it changes with.
int mark_tile_inputs(const Tuning *tuning, const Bundle *bundle, const Loop *loop, const Value *value,
                     unsigned char *changes);
int rows_of_tile(BundleShape shape, const Tile *tile);
bool warp_reads_one_row(BundleShape shape, const Tile *tile);
