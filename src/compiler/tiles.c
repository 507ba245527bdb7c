// Chooses the loop whose loads a block stages in shared memory. That pays where its threads would read the
// same rows, and most where each would walk along a row of its own, 32 rows to a warp.
#include "compiler/affine.h"
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <stdlib.h>

enum {
    MOST_BYTES = 46 << 10, // any GPU gives a block 48 KiB
    DEEPEST = 32,
    DEEPEST_COMMON = 256, // if the whole block reads the same
    SHALLOWEST = 8,
    LONGEST_STRIDE = 4, // of a walk along a row
    LONGEST_STEP = 1 << 16,
    WIDE_ENOUGH = 96,     // rounds of a spread loop, for four lanes to a thread
    MOST_HELD_WORDS = 64, // that a thread's copies carry from round to round
    WALK_LOADS = 16       // that a warp's load from 32 rows takes as long as
};

static const double RULING_SHARE = 0.5; // of an element's work, that the loop must have

// What a value changes with. Anything else that it needs is at hand when the loop begins.
enum {
    WITH_ROUND = 1,
    WITH_ELEMENT = 2,
    WITH_LANE = 4,
    WITH_ANYTHING = 7
};

typedef struct {
    const Ranges *ranges;
    const Tuning *tuning;
    const Bundle *bundle;
} Chooser;

static bool is_at_hand(const Bundle *bundle, const Loop *loop, const Value *value) {
    return !bundle->varies[value->id] && !(value->block && loop_contains(loop, value->block));
}

int mark_tile_inputs(const Tuning *tuning, const Bundle *bundle, const Loop *loop, const Value *value,
                     unsigned char *changes) {
    enum {
        SEEN = 8
    };
    if (value->op == OP_ELEMENT) return WITH_ELEMENT;
    if (is_at_hand(bundle, loop, value)) return 0;
    if (changes[value->id]) return changes[value->id] & WITH_ANYTHING;
    Tabulation tabulation = tuning->tables.of[value->id];
    int found = 0;
    if (value == loop->counter) {
        found = WITH_ROUND;
    } else if (value_is_fixed(tuning, value) || even_place_of(tuning, value) >= 0) {
        found = 0;
    } else if (tabulation.is_stored) {
        found = mark_tile_inputs(tuning, bundle, loop, tuning->tables.at[tabulation.table].loop->counter,
                                 changes);
    } else if (is_one_round_counter(tuning, value)) {
        found = WITH_LANE | mark_tile_inputs(tuning, bundle, loop, value->block->loop->start, changes);
    } else if (!value_is_repeatable(value) || value->twin || (tuning->hasty && tuning->hasty[value->id])) {
        found = WITH_ANYTHING;
    } else {
        EACH (use, value->operands) found |= mark_tile_inputs(tuning, bundle, loop, *use, changes);
    }
    changes[value->id] = (unsigned char)(found | SEEN);
    return found;
}

static bool walks_along_row(const Ranges *ranges, const Loop *loop, const Value *load) {
    Sum index;
    if (!sum_of(ranges, operand(load, 0), &index)) return false;
    int64_t stride = llabs(factor_of(&index, loop->counter) * loop->step);
    return stride && stride <= LONGEST_STRIDE;
}

// Without lanes no other thread wants an element's row, so a tile pays only if the row is walked many times.
static bool is_walked_again(const Chooser *chooser, const Loop *loop, const Value *load) {
    Sum index;
    if (!loop->parent || chooser->tuning->bundle.elements > 1 || chooser->tuning->unrolled[loop->id] ||
        !sum_of(chooser->ranges, operand(load, 0), &index))
        return false;
    EACH_TERM (term, &index)
        if (term->value != loop->counter && !is_invariant_in(term->value, loop->parent)) return false;
    return true;
}

static bool find_tile(const Chooser *chooser, const Loop *loop, const Value *load, unsigned char *changes,
                      Tile *tile) {
    const Tuning *tuning = chooser->tuning;
    if (repeating_loop(chooser->ranges->graph, tuning, chooser->bundle, load->block) != loop ||
        !chooser->bundle->shared[load->block->id])
        return false;
    *tile = (Tile){load, TILE_COMMON, walks_along_row(chooser->ranges, loop, load)};
    switch (mark_tile_inputs(tuning, chooser->bundle, loop, load, changes)) {
    case WITH_ROUND: return true;
    case WITH_ROUND | WITH_LANE: tile->kind = TILE_OF_LANES; return true;
    case WITH_ROUND | WITH_ELEMENT:
        tile->kind = TILE_OF_ELEMENTS;
        return tuning->bundle.lanes > 1 || (tile->runs_along_rows && is_walked_again(chooser, loop, load));
    default: return false;
    }
}

int rows_of_tile(BundleShape shape, const Tile *tile) {
    return tile->kind == TILE_OF_LANES      ? JW_TEAM_LANES(shape.lanes)
           : tile->kind == TILE_OF_ELEMENTS ? JW_TEAM_ELEMENTS(shape.elements, shape.lanes)
                                            : 1;
}

bool warp_reads_one_row(BundleShape shape, const Tile *tile) {
    return tile->kind == TILE_COMMON || (tile->kind == TILE_OF_ELEMENTS && shape.lanes > 1);
}

static size_t bytes_of(BundleShape shape, const Tiles *tiles) {
    size_t bytes = 0;
    EACH (tile, *tiles) {
        size_t size = type_size(tile->load->type);
        bytes += size * JW_TILE_ENTRIES(size, (size_t)tiles->depth, (size_t)rows_of_tile(shape, tile),
                                        warp_reads_one_row(shape, tile));
    }
    return bytes;
}

// The rounds in a tile are counted beforehand, which needs a counter that does not wrap around.
static bool counts_plainly(const Chooser *chooser, const Loop *loop) {
    if (!loop->counter || loop->counter->type != TYPE_INT || llabs(loop->step) > LONGEST_STEP) return false;
    const Value *next = operand(loop->counter, loop_contains(loop, loop->header->predecessors.at[1]));
    return chooser->tuning->trusted[next->id] && is_steady(chooser->tuning, loop->limit, loop, 0);
}

// Returns what the tiles save in an element, counted in loads; 0 if they would not pay.
static double plan_tiles(Arena *arena, const Chooser *chooser, const Loop *loop, bool is_eager,
                         Tiles *tiles) {
    const Ranges *ranges = chooser->ranges;
    const Tuning *tuning = chooser->tuning;
    if (!counts_plainly(chooser, loop) || !ranges->reachable[loop->header->id]) return 0;
    unsigned char *changes = NEW_ARRAY(arena, unsigned char, ranges->graph->value_count);
    double tiled = 0, others = 0, cycles = 0;
    bool is_all_common = true;
    EACH_VALUE (each, ranges->graph) {
        const Value *value = *each;
        if (!loop_contains(loop, value->block) || tuning->tables.of[value->id].is_moved) continue;
        double repeats = 1;
        for (const Loop *inner = value->block->loop; inner != loop; inner = inner->parent)
            repeats *= tuning->spread[inner->id] ? 1 : typical_iterations(ranges, inner);
        if (costs_anything(ranges, value) && !is_invariant_in(value, loop))
            cycles += repeats * cycles_of_value(value);
        if (!is_really_loaded(tuning, value) || is_invariant_in(value, loop) ||
            held_entry_of(chooser->bundle, value))
            continue;
        Tile *tile = &tiles->at[tiles->count];
        if (tiles->count == MAX_TILES || !find_tile(chooser, loop, value, changes, tile)) {
            others += repeats;
            continue;
        }
        tiles->count++;
        bool saves_walk = tile->runs_along_rows && !warp_reads_one_row(tuning->bundle, tile);
        tiles->saves_walks |= saves_walk;
        tiled += saves_walk ? WALK_LOADS : 1;
        is_all_common &= tile->kind == TILE_COMMON;
    }
    double rounds = typical_iterations(ranges, loop);
    tiles->depth = is_eager ? SHALLOWEST : is_all_common ? DEEPEST_COMMON : DEEPEST;
    while (tiles->depth > SHALLOWEST &&
           (bytes_of(tuning->bundle, tiles) > MOST_BYTES || tiles->depth >= 2 * rounds))
        tiles->depth /= 2;
    if (bytes_of(tuning->bundle, tiles) > MOST_BYTES) return 0;
    if (is_eager) return tiled;
    Work work = estimate_work(ranges, tuning->spread);
    bool pays = rounds >= (is_all_common ? DEEPEST_COMMON : SHALLOWEST) && tiled >= others &&
                tiled * CYCLES_PER_LOAD >= cycles &&
                estimate_loop_cycles(ranges, loop) >= RULING_SHARE * (work.serial + work.spread);
    return pays ? tiled * estimate_loop_cycles(ranges, loop) / cycles : 0;
}

// A copy that stores nothing could wait for ever in a loop of its own.
static bool forks_are_light(const Chooser *chooser, bool is_eager) {
    const Graph *graph = chooser->ranges->graph;
    EACH (block, graph->blocks) {
        const Fork *fork = chooser->bundle->forks[(*block)->id];
        EACH (loop, graph->loops)
            if (fork && fork->blocks[(*loop)->header->id]) return false;
    }
    return is_eager || bundle_copies(chooser->tuning->bundle) == 1 ||
           !forks_take_long(chooser->ranges, chooser->tuning, chooser->bundle);
}

static int carried_words(const Chooser *chooser, const Loop *loop) {
    size_t bytes = 0;
    EACH (phi, loop->header->values)
        if ((*phi)->op == OP_PHI && chooser->bundle->varies[(*phi)->id]) bytes += type_size((*phi)->type);
    EACH (held, chooser->bundle->held) bytes += type_size(held->load->type);
    return (int)(bytes / sizeof(int32_t));
}

// A thread that doubts leaves its block, so it must have no tile before it.
static bool suits_haste(const Graph *graph, const Tuning *tuning, Tiles *tiles) {
    bool is_elsewhere = false;
    EACH_VALUE (value, graph)
        if (tuning->hasty && tuning->hasty[(*value)->id])
            *(loop_contains(tiles->loop, (*value)->block) ? &tiles->are_hasty : &is_elsewhere) = true;
    EACH (loop, graph->loops) is_elsewhere |= *loop != tiles->loop && !tuning->unrolled[(*loop)->id];
    return !tiles->are_hasty || (!is_elsewhere && !tiles->loop->parent && bundle_copies(tuning->bundle) == 1);
}

// For the tuning's shape. Returns false if it gets none, or if its copies would need too many registers.
static bool try_shape(Arena *arena, const Ranges *ranges, Tuning *tuning, bool is_eager) {
    Bundle bundle;
    Chooser chooser = {ranges, tuning, &bundle};
    if (!find_bundle(arena, ranges->graph, tuning, &bundle) || !forks_are_light(&chooser, is_eager))
        return false;
    double best = 0;
    EACH (loop, ranges->graph->loops) {
        Tiles tiles = {.loop = *loop};
        double saved = plan_tiles(arena, &chooser, *loop, is_eager, &tiles);
        if (saved <= best || !suits_haste(ranges->graph, tuning, &tiles) ||
            carried_words(&chooser, *loop) * bundle_copies(tuning->bundle) > MOST_HELD_WORDS)
            continue;
        best = saved;
        tuning->tiles = tiles;
    }
    return best > 0;
}

static void find_even_limits(const Ranges *ranges, Tuning *tuning) {
    EvenLimits *even = &tuning->even;
    EACH (loop, ranges->graph->loops) {
        const Value *limit = (*loop)->limit;
        if (limit && limit->type == TYPE_INT && limit->block && value_is_repeatable(limit) &&
            !value_is_fixed(tuning, limit) && range_is_point(ranges->of[limit->id]) &&
            even_place_of(tuning, limit) < 0 && even->count < JW_MAX_EVEN_LIMITS &&
            (limit->op == OP_LOAD || limit->per_element || limit->varies_in))
            even->at[even->count++] = limit;
    }
}

bool choose_tiles(Arena *arena, const Ranges *ranges, Tuning *tuning, double fewest_threads, bool is_eager) {
    bool has_lanes = false;
    EACH (loop, ranges->graph->loops) has_lanes |= tuning->spread[(*loop)->id];
    if (has_lanes != tuning->has_one_round || may_exit(ranges)) return false;
    Tuning trial = *tuning;
    find_even_limits(ranges, &trial);
    int lanes = !has_lanes ? 1 : lanes_for_one_round(ranges, tuning->spread) < WIDE_ENOUGH ? 2 : 4;
    for (int elements = 4; elements; elements /= 2) {
        trial.bundle = (BundleShape){elements, lanes, 1, true};
        if (!has_lanes && elements > 1 && range_size(ranges->call->elements) < elements * fewest_threads)
            continue;
        if (!try_shape(arena, ranges, &trial, is_eager)) continue;
        *tuning = trial;
        return true;
    }
    return false;
}
