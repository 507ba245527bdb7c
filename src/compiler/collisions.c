// Finds the accesses to a written array that need not follow a spread loop's counter: those that never meet a
// store of their own element, and those that an aid makes safe. The pivots of an elimination are such.
#include "compiler/affine.h"
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Value *value;
    bool is_spread;
    Range entries;
    Sum sum;
} Access;

typedef struct {
    const Ranges *ranges;
    const bool *spread;
    Access at[MOST_COMPARED_ACCESSES];
    int count;
    LaneAids allowed, *used;
} Finder;

// One index less another: a constant, and multiples of values that are taken to be unrelated.
typedef struct {
    struct Multiple {
        int64_t factor;
        Range values;
    } at[2 * MAX_TERMS + 1];
    int count;
} Difference;

static void add_multiples(Difference *difference, const Ranges *ranges, const Access *access, int sign,
                          const Access *other) {
    EACH_TERM (term, &access->sum)
        if (!is_shared_with(term, &other->sum))
            difference->at[difference->count++] = (struct Multiple){
                sign * (int64_t)term->factor, range_at(ranges, term->value, access->value->block)};
}

// Whether it can be a multiple of the modulus, which is 2^32 or one of its factors.
static bool may_vanish(const Difference *difference, int64_t modulus) {
    double low = 0, high = 0, reach = 0;
    EACH (multiple, *difference) {
        double a = (double)multiple->factor * (double)multiple->values.low,
               b = (double)multiple->factor * (double)multiple->values.high;
        reach += MAX(fabs(a), fabs(b));
        if (multiple->factor % modulus == 0) continue;
        low += MIN(a, b);
        high += MAX(a, b);
    }
    return reach > UINT32_MAX || floor(high / (double)modulus) * (double)modulus >= low;
}

static bool may_meet(const Ranges *ranges, const Access *a, const Access *b) {
    if (range_is_empty(range_meet(a->entries, b->entries))) return false;
    int64_t constant = (int64_t)a->sum.constant - b->sum.constant;
    Difference difference = {{{1, {constant, constant}}}, 1};
    add_multiples(&difference, ranges, a, 1, b);
    add_multiples(&difference, ranges, b, -1, a);
    EACH (multiple, difference)
        if (multiple->factor && !may_vanish(&difference, llabs(multiple->factor))) return false;
    return may_vanish(&difference, (int64_t)1 << 32);
}

static bool meets_store(const Finder *finder, const Access *access, const Access *store) {
    return store != access && store->value->op == OP_STORE && may_meet(finder->ranges, access, store);
}

// All lanes make this store, and nothing else writes its place, so each reads back what it has stored.
static bool is_read_back(const Finder *finder, const Access *store, const Access *load) {
    if (store->is_spread || store->value->block->loop || !comes_before(store->value, load->value))
        return false;
    EACH (other, *finder)
        if (meets_store(finder, store, other)) return false;
    return true;
}

static bool is_safe_from(const Finder *finder, const Access *load, const Access *store) {
    if (is_read_back(finder, store, load)) return true;
    if (finder->allowed.guards &&
        guards_index(finder->ranges->graph, finder->spread, store->value, operand(load->value, 0)))
        return finder->used->guards = true;
    return finder->allowed.waits && load->value->is_first_read && (finder->used->waits = true);
}

// Returns false if lanes may collide. Outside the spread loops they all make the same stores.
static bool judge(const Finder *finder, const Access *access, AccessList *rest) {
    bool is_load = access->value->op == OP_LOAD, follows_counter = access->is_spread && !is_load;
    EACH (store, *finder) {
        if (!meets_store(finder, access, store) || (is_load && is_safe_from(finder, access, store))) continue;
        if (access->is_spread != store->is_spread || (is_load && !access->is_spread)) return false;
        follows_counter |= access->is_spread;
    }
    if (follows_counter) rest->at[rest->count++] = access->value;
    return true;
}

bool set_aside_safe_accesses(const Ranges *ranges, const bool *spread, const Slot *array, LaneAids allowed,
                             LaneAids *used, AccessList *rest) {
    Finder finder = {ranges, spread, .allowed = allowed, .used = used};
    EACH_VALUE (each, ranges->graph) {
        const Value *value = *each;
        if (value->slot != array || !ranges->reachable[value->block->id]) continue;
        if (finder.count == MOST_COMPARED_ACCESSES) return false;
        Access *access = &finder.at[finder.count++];
        *access = (Access){value, spread_loop_of(spread, value->block),
                           .entries = range_at(ranges, operand(value, 0), value->block)};
        if (!sum_of(ranges, operand(value, 0), &access->sum)) return false;
    }
    EACH (access, finder)
        if (!judge(&finder, access, rest)) return false;
    return true;
}
