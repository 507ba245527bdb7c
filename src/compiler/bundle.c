// Finds what differs among the copies of a bundle, and where their paths part and meet again.
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <string.h>

enum {
    MOST_BLOCKS = 160 // finding the joins takes the cube of this
};

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Tuning *tuning;
    Bundle *bundle;
} Finder;

int bundle_successors(const Tuning *tuning, const Block *block, const Block *successors[2]) {
    if ((successors[0] = one_round_shortcut(tuning, block))) return 1;
    int count = 0;
    for (int side = 0; side < block_successor_count(block); side++)
        if (block->successors[side]->end != END_EXIT) successors[count++] = block->successors[side];
    return count;
}

// Marks the blocks that follow, up to `end`. Returns how many, or more than there are if the element may end
// first.
static int mark_following(const Finder *finder, const Block *block, const Block *end, bool *marks) {
    const Block *next[2];
    int count = end && block->end == END_RETURN ? MOST_BLOCKS + 1 : 0;
    for (int side = bundle_successors(finder->tuning, block, next) - 1; side >= 0; side--) {
        if (next[side] == end || marks[next[side]->id]) continue;
        marks[next[side]->id] = true;
        count += 1 + mark_following(finder, next[side], end, marks);
    }
    return count;
}

static Fork *find_fork(const Finder *finder, const Block *branch) {
    size_t blocks = (size_t)finder->graph->blocks.count;
    Fork *fork = NEW(finder->arena, Fork);
    fork->blocks = NEW_ARRAY(finder->arena, bool, blocks);
    int fewest = MOST_BLOCKS + 1;
    EACH (join, finder->graph->blocks) {
        int count =
            *join == branch ? fewest : mark_following(finder, branch, *join, memset(fork->blocks, 0, blocks));
        if (count < fewest) fork->join = *join;
        fewest = MIN(fewest, count);
    }
    mark_following(finder, branch, fork->join, memset(fork->blocks, 0, blocks));
    return fork;
}

static bool has_copies(const Finder *finder, const Value *value) {
    if (value_is_fixed(finder->tuning, value) || even_place_of(finder->tuning, value) >= 0) return false;
    if (value->op == OP_STORE || value->op == OP_OUTPUT || (value->op == OP_LOAD && value->slot->written))
        return true;
    if (finder->tuning->bundle.lanes > 1 && is_one_round_counter(finder->tuning, value)) return true;
    EACH (use, value->operands)
        if (finder->bundle->varies[(*use)->id]) return true;
    return false;
}

static void add_fork(const Finder *finder, const Block *branch) {
    const Fork *fork = finder->bundle->forks[branch->id] = find_fork(finder, branch);
    EACH_VALUE (value, finder->graph)
        finder->bundle->varies[(*value)->id] |=
            fork->blocks[(*value)->block->id] || ((*value)->block == fork->join && (*value)->op == OP_PHI);
}

static bool find_more_copies(const Finder *finder) {
    bool *varies = finder->bundle->varies, changed = false;
    EACH (each, finder->graph->blocks) {
        const Block *block = *each, *next[2];
        EACH (value, block->values)
            if (!varies[(*value)->id] && has_copies(finder, *value)) changed = varies[(*value)->id] = true;
        if (finder->bundle->forks[block->id] || bundle_successors(finder->tuning, block, next) < 2 ||
            !varies[block->condition->id])
            continue;
        add_fork(finder, block);
        changed = true;
    }
    return changed;
}

// A bundle that is not full repeats its first copy, which is harmless only for stores that are made in step.
// With tiles such copies store nothing.
static bool mark_shared(const Finder *finder, const Block *block) {
    Bundle *bundle = finder->bundle;
    if (!block || bundle->shared[block->id]) return true;
    bundle->shared[block->id] = true;
    const Fork *fork = bundle->forks[block->id];
    if (fork) {
        EACH_VALUE (value, finder->graph)
            if ((*value)->op == OP_STORE && fork->blocks[(*value)->block->id] &&
                !finder->tuning->bundle.has_tiles)
                return false;
        return mark_shared(finder, fork->join);
    }
    const Block *next[2];
    for (int side = bundle_successors(finder->tuning, block, next) - 1; side >= 0; side--)
        if (!mark_shared(finder, next[side])) return false;
    return true;
}

// A twin is not computed by itself.
bool is_steady(const Tuning *tuning, const Value *value, const Loop *loop, int depth) {
    if (!value->block || !loop_contains(loop, value->block) || even_place_of(tuning, value) >= 0) return true;
    if (depth == DEEPEST_INDEX || value->twin) return false;
    if (is_one_round_counter(tuning, value))
        return is_steady(tuning, value->block->loop->start, loop, depth + 1);
    EACH (use, value->operands)
        if (!value_is_repeatable(value) || !is_steady(tuning, *use, loop, depth + 1)) return false;
    return value_is_repeatable(value);
}

const Loop *repeating_loop(const Graph *graph, const Tuning *tuning, const Bundle *bundle,
                           const Block *block) {
    const Loop *loop = block->loop;
    if (loop_has_one_round(tuning, loop) && runs_in_each_round(block, loop))
        loop = (block = loop->header)->loop->parent;
    if (!loop || tuning->spread[loop->id] || !runs_in_each_round(block, loop) ||
        !bundle->shared[loop->header->id] || bundle->forks[loop->header->id])
        return NULL;
    return ends_early(graph, loop) ? NULL : loop;
}

const HeldEntry *held_entry_of(const Bundle *bundle, const Value *access) {
    EACH (held, bundle->held)
        if (held->load == access || held->store == access) return held;
    return NULL;
}

// The device's compiler does this for a single element, but cannot tell that the copies' entries differ.
static void hold_if_possible(const Finder *finder, const Value *store) {
    const Value *load = NULL;
    EACH_VALUE (each, finder->graph) {
        const Value *access = *each;
        if (access == store || access->slot != store->slot) continue;
        if (load || access->op != OP_LOAD || access->block != store->block ||
            operand(access, 0) != operand(store, 0))
            return;
        load = access;
    }
    const Loop *loop =
        load ? repeating_loop(finder->graph, finder->tuning, finder->bundle, store->block) : NULL;
    if (loop && loop->step > 0 && !loop->includes_limit &&
        is_steady(finder->tuning, operand(store, 0), loop, 0) &&
        is_steady(finder->tuning, loop->limit, loop, 0))
        PUSH(finder->arena, finder->bundle->held, (HeldEntry){load, store, loop});
}

static bool is_plain(const Value *value) {
    if (value->op == OP_LOAD || value->op == OP_STORE) return value->slot->owner->kind != REGION_FRESH;
    return value->op == OP_PHI || value->op == OP_OUTPUT || value_is_repeatable(value);
}

bool find_bundle(Arena *arena, const Graph *graph, const Tuning *tuning, Bundle *bundle) {
    if (graph->blocks.count > MOST_BLOCKS || graph->functions.count > 1) return false;
    EACH_VALUE (value, graph)
        if (!is_plain(*value)) return false;
    *bundle = (Bundle){.varies = NEW_ARRAY(arena, bool, graph->value_count),
                       .shared = NEW_ARRAY(arena, bool, graph->blocks.count),
                       .forks = NEW_ARRAY(arena, Fork *, graph->blocks.count)};
    Finder finder = {arena, graph, tuning, bundle};
    EACH (value, graph->floating) bundle->varies[(*value)->id] = (*value)->op == OP_ELEMENT;
    while (find_more_copies(&finder)) continue;
    if (!mark_shared(&finder, graph->functions.at[0]->entry)) return false;
    EACH_VALUE (value, graph)
        if ((*value)->op == OP_STORE && bundle->shared[(*value)->block->id])
            hold_if_possible(&finder, *value);
    return true;
}
