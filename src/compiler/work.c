// Estimates one element's work. The policy scales it by measurement, so it only has to grow as the real
// time does.
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <math.h>

static const double GUESSED_ITERATIONS = 16;
static const double WIDEST_LOADED_RANGE = 250; // less than a byte's: it is known, like the lengths of rows
static const double CYCLES_PER_ELEMENT = 2;
static const double CYCLES_PER_GATHER = 8;

static double middle(Range range) {
    return ((double)range.low + (double)range.high) / 2;
}

double estimate_iterations(const Ranges *ranges, const Loop *loop) {
    if (!loop->counter) return -1;
    Range start = range_at(ranges, loop->start, loop->header),
          limit = range_at(ranges, loop->limit, loop->header);
    if (range_is_empty(start) || range_is_empty(limit)) return 0;
    double widest =
        loop->start->from_memory || loop->limit->from_memory ? WIDEST_LOADED_RANGE : INT32_MAX / 2;
    if (range_size(start) > widest || range_size(limit) > widest) return -1;
    return MAX((middle(limit) - middle(start)) / (double)loop->step, 1);
}

double typical_iterations(const Ranges *ranges, const Loop *loop) {
    double iterations = estimate_iterations(ranges, loop);
    return iterations < 0 ? GUESSED_ITERATIONS : iterations;
}

double exact_iterations(const Ranges *ranges, const Loop *loop) {
    if (!loop->counter) return -1;
    Range start = ranges->of[loop->start->id], limit = ranges->of[loop->limit->id];
    if (!range_is_point(start) || !range_is_point(limit)) return -1;
    Range passed = loop->step > 0 ? (Range){start.low, limit.low} : (Range){limit.low, start.low};
    // A counter that would wrap around before its limit goes on.
    Range all = range_of_type(loop->counter->type);
    if (loop->step > 0 ? limit.low > all.high - loop->step : limit.low < all.low - loop->step) return -1;
    return ceil(MAX(range_size(passed) - !loop->includes_limit, 0) / fabs((double)loop->step));
}

int cycles_of_value(const Value *value) {
    return value->op == OP_CALL ? value->intrinsic->cycles : OP_INFO[value->op].cycles;
}

bool costs_anything(const Ranges *ranges, const Value *value) {
    if (value->op == OP_LOAD || value->exit)
        return ranges->unsafe[value->id] && !range_is_point(ranges->of[value->id]);
    return value->op != OP_PHI && value->op != OP_ROW_OF && !range_is_point(ranges->of[value->id]);
}

static double cycles_of(const Block *block, Work *work) {
    double cycles = 0;
    EACH (each, block->values) {
        const Value *value = *each;
        cycles += cycles_of_value(value);
        if ((value->op == OP_LOAD || value->op == OP_STORE) && operand(value, 0)->from_memory &&
            value->slot->owner->kind == REGION_SINGLE)
            cycles += CYCLES_PER_GATHER;
        work->uses_doubles |= value->type == TYPE_DOUBLE && value->op != OP_LOAD;
    }
    return cycles;
}

static double rounds_of(const Ranges *ranges, const Block *block) {
    double rounds = block->function && block->function->is_recursive ? GUESSED_ITERATIONS : 1;
    for (const Loop *loop = block->loop; loop; loop = loop->parent)
        rounds *= typical_iterations(ranges, loop);
    return rounds;
}

double estimate_loop_cycles(const Ranges *ranges, const Loop *loop) {
    double cycles = 0;
    EACH (block, ranges->graph->blocks)
        if (ranges->reachable[(*block)->id] && loop_contains(loop, *block))
            cycles += cycles_of(*block, &(Work){0}) * rounds_of(ranges, *block);
    return cycles;
}

static bool is_plain(const Ranges *ranges, const Loop *loop) {
    for (const Loop *around = loop; around; around = around->parent)
        if (estimate_iterations(ranges, around) < 0) return false;
    EACH (block, ranges->graph->blocks) {
        if (!loop_contains(loop, *block)) continue;
        if ((*block)->loop != loop) return false;
        EACH (value, (*block)->values)
            if ((*value)->slot && (*value)->slot->owner->kind == REGION_FRESH) return false;
    }
    return true;
}

double estimate_plain_cycles(const Ranges *ranges) {
    double cycles = 0;
    EACH (loop, ranges->graph->loops)
        if (is_plain(ranges, *loop)) cycles += estimate_loop_cycles(ranges, *loop);
    return cycles;
}

Work estimate_work(const Ranges *ranges, const bool *spread) {
    Work work = {.serial = CYCLES_PER_ELEMENT};
    EACH (block, ranges->graph->blocks) {
        if (!ranges->reachable[(*block)->id]) continue;
        work.is_guess |= (*block)->function && (*block)->function->is_recursive;
        for (const Loop *loop = (*block)->loop; loop; loop = loop->parent) {
            work.is_guess |= estimate_iterations(ranges, loop) < 0;
            if (spread[loop->id])
                work.widest_spread = MAX(work.widest_spread, typical_iterations(ranges, loop));
        }
        double cycles = cycles_of(*block, &work) * rounds_of(ranges, *block);
        *(spread_loop_of(spread, *block) ? &work.spread : &work.serial) += cycles;
    }
    return work;
}
