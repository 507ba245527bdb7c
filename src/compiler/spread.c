// Chooses the loops to spread over threads, so that a stream over a few thousand rows fills a GPU.
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <string.h>

// A shorter loop leaves part of a warp idle, so a longer one around it is preferred.
static const double WARP = 32;
static const double MOST_ROUNDS = 1 << 16;
// Each lane repeats the element's other work, which may be this many times that of a round.
static const double MOST_REPEATED = 2;

const Loop *spread_loop_of(const bool *spread, const Block *block) {
    const Loop *loop = block->loop;
    while (loop && !spread[loop->id]) loop = loop->parent;
    return loop;
}

const Block *one_round_shortcut(const Tuning *tuning, const Block *block) {
    const Loop *loop = tuning->has_one_round ? spread_loop_of(tuning->spread, block) : NULL;
    if (!loop || (block != loop->header && (block->end != END_JUMP || block->successors[0] != loop->header)))
        return NULL;
    return side_of_loop(loop, block == loop->header);
}

static bool has_store(const Block *block) {
    EACH (value, block->values)
        if ((*value)->op == OP_ACCUMULATE || ((*value)->op == OP_STORE && lanes_share((*value)->slot)))
            return true;
    return false;
}

// For each store, the innermost loop that is long enough, or else the outermost one.
static void choose(const Ranges *ranges, bool prefer_inner, bool *spread) {
    const Graph *graph = ranges->graph;
    memset(spread, 0, (size_t)graph->loops.count);
    EACH (block, graph->blocks) {
        if (!has_store(*block)) continue;
        const Loop *chosen = NULL;
        for (const Loop *loop = (*block)->loop; loop; loop = loop->parent) {
            if (!loop->is_spreadable) continue;
            chosen = loop;
            if (prefer_inner && estimate_iterations(ranges, loop) >= WARP) break;
        }
        if (chosen) spread[chosen->id] = true;
    }
    EACH (loop, graph->loops)
        for (const Loop *outer = (*loop)->parent; outer; outer = outer->parent)
            if (spread[outer->id]) spread[(*loop)->id] = false;
}

bool *choose_spread_loops(Arena *arena, const Ranges *ranges, LaneAids allowed) {
    const Graph *graph = ranges->graph;
    bool *spread = NEW_ARRAY(arena, bool, graph->loops.count);
    for (int attempt = 0; attempt < 4; attempt++) {
        choose(ranges, attempt % 2 == 0, spread);
        if (lanes_are_independent(ranges, spread, attempt < 2 ? NO_AIDS : allowed, &(LaneAids){0}))
            return spread;
    }
    return memset(spread, 0, (size_t)graph->loops.count);
}

static bool follows(const Value *value, const Value *counter, int depth) {
    if (value == counter || !depth || !value_is_repeatable(value)) return value == counter;
    EACH (use, value->operands)
        if (follows(*use, counter, depth - 1)) return true;
    return false;
}

// Whether a loop in each round reads a row or column that the same round of every element reads.
static bool rereads_rows(const Graph *graph, const Loop *spread) {
    EACH_VALUE (each, graph) {
        const Value *load = *each;
        const Loop *loop = load->block->loop;
        if (load->op == OP_LOAD && !load->per_element && loop && loop != spread && loop->counter &&
            loop_contains(spread, load->block) && follows(load, loop->counter, DEEPEST_INDEX) &&
            follows(load, spread->counter, DEEPEST_INDEX))
            return true;
    }
    return false;
}

int lanes_for_one_round(const Ranges *ranges, const bool *spread) {
    double rounds = 0;
    bool pays = false;
    EACH (each, ranges->graph->loops) {
        const Loop *loop = *each;
        if (!spread[loop->id]) continue;
        double own = loop->step == 1 ? exact_iterations(ranges, loop) : 0;
        if (own < WARP || own > MOST_ROUNDS || (rounds && own != rounds)) return 0;
        rounds = own;
        pays |= loop->parent || rereads_rows(ranges->graph, loop);
    }
    if (!pays) return 0;
    Work work = estimate_work(ranges, spread);
    return work.serial * rounds <= MOST_REPEATED * work.spread &&
                   lanes_are_independent(ranges, spread, NO_AIDS, &(LaneAids){0})
               ? (int)rounds
               : 0;
}
