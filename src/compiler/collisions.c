// Compares the accesses to a written array in pairs, for when they do not all follow a spread loop's counter.
// A pair is harmless if it never meets, if it meets in one lane only, or if an aid makes it so. The pivots of
// an elimination are such, and the two halves of a symmetric matrix.
#include "compiler/affine.h"
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_ACCESSES = 32
};

typedef struct {
    const Value *value;
    const Loop *loop; // the spread one around it, or NULL
    Range entries;
    Sum sum;
} Access;

typedef struct {
    const Ranges *ranges;
    const bool *spread;
    Access at[MOST_ACCESSES];
    int count;
    LaneAids allowed, *used;
} Finder;

// An index, in which the counter's term takes these values.
typedef struct {
    const Access *access;
    Sum sum;
    Range counters;
    bool is_shifted; // they count from an end of the loop
} Index;

// One index less another: a constant, and multiples of values that are taken to be unrelated.
typedef struct {
    struct Multiple {
        int64_t factor;
        Range values;
    } at[2 * MAX_TERMS + 1];
    int count;
} Difference;

static void add_multiples(Difference *difference, const Ranges *ranges, const Index *index, int sign,
                          const Index *other) {
    const Access *access = index->access;
    EACH_TERM (term, &index->sum) {
        if (is_shared_with(term, &other->sum)) continue;
        bool counts = access->loop && term->value == access->loop->counter;
        difference->at[difference->count++] =
            (struct Multiple){sign * (int64_t)term->factor,
                              counts ? index->counters : range_at(ranges, term->value, access->value->block)};
    }
}

// Whether it can be a multiple of the modulus, which is 2^32 or one of the factors.
static bool may_vanish(const Difference *difference, int64_t modulus) {
    double low = 0, high = 0, reach = 0;
    EACH (multiple, *difference) {
        if (range_is_empty(multiple->values)) return false;
        double a = (double)multiple->factor * (double)multiple->values.low,
               b = (double)multiple->factor * (double)multiple->values.high;
        reach += MAX(fabs(a), fabs(b));
        if (multiple->factor % modulus == 0) continue;
        low += MIN(a, b);
        high += MAX(a, b);
    }
    return reach > UINT32_MAX || floor(high / (double)modulus) * (double)modulus >= low;
}

static bool may_agree(const Ranges *ranges, const Index *a, const Index *b) {
    int64_t constant = (int64_t)a->sum.constant - b->sum.constant;
    Difference difference = {{{1, {constant, constant}}}, 1};
    add_multiples(&difference, ranges, a, 1, b);
    add_multiples(&difference, ranges, b, -1, a);
    EACH (multiple, difference)
        if (multiple->factor && !may_vanish(&difference, llabs(multiple->factor))) return false;
    return may_vanish(&difference, (int64_t)1 << 32);
}

typedef enum {
    FROM_ZERO,
    FROM_START,
    FROM_LIMIT,
    ORIGIN_COUNT
} Origin;

// Counting from one of the loop's ends keeps what relates the counter to it, as in a triangle.
static Index index_of(const Ranges *ranges, const Access *access, Origin origin) {
    const Loop *loop = access->loop;
    Index index = {access, access->sum,
                   loop ? range_at(ranges, loop->counter, access->value->block) : EMPTY_RANGE, false};
    if (!loop || origin == FROM_ZERO || loop->step != 1 || loop->counter->type != TYPE_INT) return index;
    const Value *end = origin == FROM_START ? loop->start : loop->limit;
    Sum sum = index.sum;
    if (loop->start->varies_in || end->varies_in ||
        !add_multiple(ranges, &sum, end, factor_of(&sum, loop->counter)))
        return index;
    Range starts = ranges->of[loop->start->id], limits = ranges->of[loop->limit->id];
    if (range_is_empty(starts) || range_is_empty(limits)) return index;
    int64_t longest = limits.high - starts.low, last = loop->includes_limit - 1;
    return (Index){access, sum, origin == FROM_START ? (Range){0, longest + last} : (Range){-longest, last},
                   true};
}

// Whether they can agree but for the round in which both count 0, which is an end of the loop.
static bool may_agree_elsewhere(const Ranges *ranges, Index a, Index b) {
    Range all = a.counters, others = all.low ? (Range){all.low, -1} : (Range){1, all.high};
    a.counters = others;
    if (may_agree(ranges, &a, &b)) return true;
    a.counters = (Range){0, 0};
    b.counters = others;
    return may_agree(ranges, &a, &b);
}

// Two lanes, that is: a single round may do what it likes.
static bool may_meet(const Ranges *ranges, const Access *a, const Access *b) {
    if (range_is_empty(range_meet(a->entries, b->entries))) return false;
    for (Origin origin = FROM_ZERO; origin < ORIGIN_COUNT; origin++) {
        Index first = index_of(ranges, a, origin), second = index_of(ranges, b, origin);
        bool count_alike = a->loop && a->loop == b->loop && first.is_shifted && second.is_shifted &&
                           (!first.counters.low || !first.counters.high);
        if (!(count_alike ? may_agree_elsewhere(ranges, first, second) : may_agree(ranges, &first, &second)))
            return false;
    }
    return true;
}

// All lanes make this store, and nothing else writes its place, so each reads back what it has stored.
static bool is_read_back(const Finder *finder, const Access *store, const Access *load) {
    if (store->value->block->loop || !comes_before(store->value, load->value)) return false;
    EACH (other, *finder)
        if (other != store && other->value->op == OP_STORE && may_meet(finder->ranges, store, other))
            return false;
    return true;
}

static bool is_safe_from(const Finder *finder, const Access *load, const Access *store) {
    if (is_read_back(finder, store, load)) return true;
    if (finder->allowed.guards &&
        guards_index(finder->ranges->graph, finder->spread, store->value, operand(load->value, 0)))
        return finder->used->guards = true;
    return finder->allowed.waits && load->value->is_first_read && (finder->used->waits = true);
}

// Outside the spread loops all lanes make the same stores.
static bool is_harmless(const Finder *finder, const Access *access, const Access *store) {
    bool is_load = access->value->op == OP_LOAD;
    if (!is_load && !access->loop && !store->loop) return true;
    return (access->loop && store->loop &&
            meet_in_one_lane(finder->ranges, finder->spread, access->value, store->value)) ||
           !may_meet(finder->ranges, access, store) || (is_load && is_safe_from(finder, access, store));
}

bool lanes_may_collide(const Ranges *ranges, const bool *spread, const Slot *array, LaneAids allowed,
                       LaneAids *used) {
    Finder finder = {ranges, spread, .allowed = allowed, .used = used};
    EACH_VALUE (each, ranges->graph) {
        const Value *value = *each;
        if (value->slot != array || !ranges->reachable[value->block->id]) continue;
        if (finder.count == MOST_ACCESSES) return true;
        Access *access = &finder.at[finder.count++];
        *access = (Access){value, spread_loop_of(spread, value->block),
                           .entries = range_at(ranges, operand(value, 0), value->block)};
        if (!sum_of(ranges, operand(value, 0), &access->sum)) return true;
    }
    EACH (store, finder)
        EACH (access, finder)
            if (store->value->op == OP_STORE && !is_harmless(&finder, access, store)) return true;
    return false;
}
