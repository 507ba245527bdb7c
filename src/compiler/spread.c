// Chooses the loops to spread over threads, so that a stream over a few thousand rows fills a GPU.
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <string.h>

// A shorter loop leaves part of a warp idle, so a longer one around it is preferred.
static const double WARP = 32;

const Loop *spread_loop_of(const bool *spread, const Block *block) {
    const Loop *loop = block->loop;
    while (loop && !spread[loop->id]) loop = loop->parent;
    return loop;
}

static bool escapes(const Value *value, const Loop *loop) {
    return value->block && loop_contains(loop, value->block) && !is_invariant_in(value, loop);
}

static bool block_allows_spreading(const Block *block, const Loop *loop) {
    if (!loop_contains(loop, block)) {
        EACH (value, block->values)
            EACH (use, (*value)->operands)
                if (escapes(*use, loop)) return false;
        return block->end != END_BRANCH || !escapes(block->condition, loop);
    }
    if (block == loop->header) {
        EACH (value, block->values)
            if (*value != loop->counter && *value != block->condition && !is_invariant_in(*value, loop))
                return false;
        return true;
    }
    for (int side = 0; side < block_successor_count(block); side++)
        if (!loop_contains(loop, block->successors[side]) && block->successors[side]->end != END_EXIT)
            return false;
    return true;
}

// The counter is all that one iteration hands to the next, and nothing comes out but stores.
static bool can_spread(const Graph *graph, const Loop *loop) {
    if (!loop->counter) return false;
    EACH (block, graph->blocks)
        if (!block_allows_spreading(*block, loop)) return false;
    return true;
}

static bool has_store(const Block *block) {
    EACH (value, block->values)
        if ((*value)->op == OP_STORE) return true;
    return false;
}

// For each store, the innermost loop that is long enough, or else the outermost one.
static void choose(const Ranges *ranges, const bool *possible, bool prefer_inner, bool *spread) {
    const Graph *graph = ranges->graph;
    memset(spread, 0, (size_t)graph->loops.count);
    EACH (block, graph->blocks) {
        if (!has_store(*block)) continue;
        const Loop *chosen = NULL;
        for (const Loop *loop = (*block)->loop; loop; loop = loop->parent) {
            if (!possible[loop->id]) continue;
            chosen = loop;
            if (prefer_inner && estimate_iterations(ranges, loop) >= WARP) break;
        }
        if (chosen) spread[chosen->id] = true;
    }
    EACH (loop, graph->loops)
        for (const Loop *outer = (*loop)->parent; outer; outer = outer->parent)
            if (spread[outer->id]) spread[(*loop)->id] = false;
}

bool *choose_spread_loops(Arena *arena, const Ranges *ranges) {
    const Graph *graph = ranges->graph;
    bool *possible = NEW_ARRAY(arena, bool, graph->loops.count),
         *spread = NEW_ARRAY(arena, bool, graph->loops.count);
    EACH (loop, graph->loops) possible[(*loop)->id] = can_spread(graph, *loop);
    for (int attempt = 0; attempt < 2; attempt++) {
        choose(ranges, possible, attempt == 0, spread);
        if (lanes_are_independent(ranges, spread)) return spread;
    }
    return memset(spread, 0, (size_t)graph->loops.count);
}
