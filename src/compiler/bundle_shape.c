// Decides whether bundles pay, and how large. They do in two cases: the copies share the loads of a hot loop,
// as in a product of matrices, or the work is so light that a thread must have several loads under way to
// keep the memory busy.
#include "compiler/analysis.h"
#include "compiler/passes.h"
#include "compiler/prelude/launch_layout.h"

static const double MOST_FORKED = 0.2; // of the cycles
static const double LIGHT_CYCLES = 48;
static const double MOST_HOISTED = 64; // values that the copies together may keep in registers across a loop

typedef struct {
    double cycles, forked_cycles, loads, shared_loads;
    double hoisted; // by one copy
} Tally;

// Whether it is the same in each round of the loop, given the counters of the unrolled ones inside.
static bool ignores_loop(const Tuning *tuning, const Value *value, const Loop *loop, int depth) {
    if (is_invariant_in(value, loop)) return true;
    const Loop *own = value->block->loop;
    if (!value_is_repeatable(value)) return own->counter == value && tuning->unrolled[own->id];
    EACH (use, value->operands)
        if (depth == DEEPEST_INDEX || !ignores_loop(tuning, *use, loop, depth + 1)) return false;
    return true;
}

static void add_block(const Ranges *ranges, const Tuning *tuning, const Bundle *bundle, const Block *block,
                      Tally *tally) {
    double rounds = 1, unrolled = 1;
    const Loop *rolled = NULL;
    for (const Loop *loop = block->loop; loop; loop = loop->parent) {
        if (tuning->spread[loop->id]) continue;
        rounds *= typical_iterations(ranges, loop);
        if (!rolled && !tuning->unrolled[loop->id]) rolled = loop;
        if (!rolled) unrolled = rounds;
    }
    EACH (each, block->values) {
        const Value *value = *each;
        if (!costs_anything(ranges, value)) continue;
        double cycles = rounds * cycles_of_value(value);
        tally->cycles += cycles;
        tally->forked_cycles += bundle->shared[block->id] ? 0 : cycles;
        if (value->op != OP_LOAD) continue;
        tally->loads += rounds;
        tally->shared_loads += bundle->varies[value->id] ? 0 : rounds;
        if (rolled && bundle->varies[value->id] && ignores_loop(tuning, value, rolled, 0))
            tally->hoisted += unrolled;
    }
}

static Tally tally_of(const Ranges *ranges, const Tuning *tuning, const Bundle *bundle) {
    Tally tally = {0};
    EACH (block, ranges->graph->blocks)
        if (ranges->reachable[(*block)->id]) add_block(ranges, tuning, bundle, *block, &tally);
    return tally;
}

bool forks_take_long(const Ranges *ranges, const Tuning *tuning, const Bundle *bundle) {
    Tally tally = tally_of(ranges, tuning, bundle);
    return tally.forked_cycles > MOST_FORKED * tally.cycles;
}

BundleShape choose_bundle_shape(Arena *arena, const Ranges *ranges, Tuning tuning, bool is_eager) {
    bool has_lanes = false;
    EACH (loop, ranges->graph->loops) has_lanes |= tuning.spread[(*loop)->id];
    BundleShape shape = tuning.bundle = (BundleShape){4, 1, has_lanes ? 1 : JW_WARP, false};
    Bundle bundle;
    if (may_exit(ranges) || !find_bundle(arena, ranges->graph, &tuning, &bundle)) return NO_BUNDLE;
    Tally tally = tally_of(ranges, &tuning, &bundle);
    bool shares = tally.cycles > LIGHT_CYCLES && tally.shared_loads * CYCLES_PER_LOAD >= tally.cycles;
    bool streams = !has_lanes && tally.cycles <= LIGHT_CYCLES && tally.loads > 0;
    if (!is_eager && (!(shares || streams) || forks_take_long(ranges, &tuning, &bundle))) return NO_BUNDLE;
    while (shape.elements > 1 && shape.elements * tally.hoisted > MOST_HOISTED) shape.elements /= 2;

    tuning.bundle.lanes = 4;
    int forks = 0;
    if (!tuning.has_one_round || shape.elements < 4 || !find_bundle(arena, ranges->graph, &tuning, &bundle))
        return shape;
    EACH (block, ranges->graph->blocks) forks += bundle.forks[(*block)->id] != NULL;
    return forks ? shape : tuning.bundle;
}
