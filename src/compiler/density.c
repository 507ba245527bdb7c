// Finds which entries of a column a call writes, if that does not depend on the data; marks are then
// needless. The indexes must count up like a number in mixed bases, whose digits are the element, the
// counters and a constant.
#include "base/builtins.h"
#include "compiler/affine.h"
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    double stride, count;
} Digit;

typedef struct {
    Digit at[MAX_TERMS];
    int count;
    int64_t lowest; // of all indexes
} Digits;

static bool always_runs(const Ranges *ranges, const Block *block) {
    for (const Loop *loop = block->loop; loop; block = loop->header, loop = loop->parent) {
        if (!runs_in_each_round(block, loop) || !(exact_iterations(ranges, loop) >= 1) ||
            ends_early(ranges->graph, loop))
            return false;
    }
    const Function *element = ranges->graph->functions.at[0];
    EACH (each, ranges->graph->blocks) {
        const Block *end = *each;
        if (end->function == element && end->end == END_RETURN && ranges->reachable[end->id] &&
            !dominates(block, end))
            return false;
    }
    return block->function == element && ranges->reachable[block->id];
}

static bool add_digit(const Ranges *ranges, Digits *digits, Term term, const Block *block) {
    const Loop *loop = term.value->op == OP_PHI ? term.value->block->loop : NULL;
    if (term.value->op != OP_ELEMENT && !(loop && loop->counter == term.value && loop_contains(loop, block)))
        return false;
    Range first = loop ? ranges->of[loop->start->id] : ranges->call->elements;
    double count = loop ? exact_iterations(ranges, loop) : range_size(first),
           stride = (double)term.factor * (double)(loop ? loop->step : 1);
    if (fabs(stride) * count > INT32_MAX) return false;
    digits->lowest += (int64_t)term.factor * (int32_t)first.low + (int64_t)MIN(stride * (count - 1), 0);
    digits->lowest = (int32_t)digits->lowest;
    digits->at[digits->count++] = (Digit){fabs(stride), count};
    return true;
}

// How many neighbouring indexes the digits reach, if each of their values stands for a run of `run`.
static double longest_run(Digits digits, double run) {
    for (int round = digits.count; round > 0; round--)
        EACH (digit, digits) {
            if (digit->stride > run) continue;
            run += digit->stride * (digit->count - 1);
            digit->count = 1;
        }
    return run;
}

static bool is_sure_store(const Ranges *ranges, const Value *value, const Slot *slot, Sum *index) {
    return value->op == OP_STORE && value->slot == slot && always_runs(ranges, value->block) &&
           sum_of(ranges, operand(value, 0), index);
}

static bool has_same_terms(const Sum *a, const Sum *b) {
    for (const Term *term = a->terms; term < a->terms + a->count; term++)
        if (factor_of(b, term->value) != term->factor) return false;
    return a->count == b->count;
}

// Stores such as to `a[3 * i]`, `a[3 * i + 1]` and `a[3 * i + 2]` make one run.
static double neighbours_of(const Ranges *ranges, const Value *store, const Sum *index) {
    uint64_t offsets = 0;
    EACH_VALUE (other, ranges->graph) {
        Sum sum;
        if (!is_sure_store(ranges, *other, store->slot, &sum) ||
            (*other)->block->loop != store->block->loop || !has_same_terms(index, &sum))
            continue;
        uint32_t offset = (uint32_t)sum.constant - (uint32_t)index->constant;
        if (offset < 63) offsets |= (uint64_t)1 << offset;
    }
    return trailing_zeroes(~offsets);
}

static bool find_digits(const Ranges *ranges, const Value *store, const Sum *index, Digits *digits) {
    *digits = (Digits){.lowest = index->constant};
    for (const Term *term = index->terms; term < index->terms + index->count; term++)
        if (!add_digit(ranges, digits, *term, store->block)) return false;
    return true;
}

bool writes_densely(const Ranges *ranges, const Slot *slot, Range written) {
    EACH_VALUE (store, ranges->graph) {
        Sum index;
        Digits digits;
        if (is_sure_store(ranges, *store, slot, &index) && find_digits(ranges, *store, &index, &digits) &&
            digits.lowest == written.low &&
            longest_run(digits, neighbours_of(ranges, *store, &index)) == range_size(written))
            return true;
    }
    return false;
}

// Elsewhere a test would keep the device's compiler from moving the mark out of a loop.
bool mark_is_optional(const Value *store) {
    const Loop *loop = store->block->loop;
    return !loop || (!loop->parent && operand(store, 0)->varies_in == loop);
}

uint64_t name_written_entries(const Ranges *ranges, const Slot *slot) {
    uint64_t name = 0;
    EACH_VALUE (each, ranges->graph) {
        const Value *store = *each;
        if (store->op != OP_STORE || store->slot != slot || !ranges->reachable[store->block->id]) continue;
        Sum index;
        Digits digits;
        if (!mark_is_optional(store) || !is_sure_store(ranges, store, slot, &index) ||
            !find_digits(ranges, store, &index, &digits))
            return 0;
        name = XXH64(&digits.lowest, sizeof digits.lowest,
                     XXH64(digits.at, (size_t)digits.count * sizeof(Digit), name));
    }
    return name;
}
