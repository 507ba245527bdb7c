// Proves that two accesses to one place of a written array always have the same counter, and so the same
// lane. Each index is read as a sum of multiples, like a number in mixed bases:
//
//     fixed for the element  +  large digits  +  stride * counter  +  small digits
//
// The counter's digit is determined if the small ones cannot add up to one step of it, and all of that
// cannot add up to a difference of the large ones.
#include "compiler/affine.h"
#include "compiler/analysis.h"
#include "compiler/passes.h"

#include <stdlib.h>

// All the accesses to one array, together.
typedef struct {
    const Loop *loop; // of the first
    Sum first;
    int64_t stride;
    Range counters;
    double small_low, small_high, large_reach;
    int64_t large_unit; // divides every difference of the large digits
} Digits;

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

static int64_t step_size(const Digits *digits) {
    return llabs(digits->stride * digits->loop->step);
}

// One access's small digits, and the reach of its large ones.
typedef struct {
    double low, high, reach;
} Offsets;

static void add_digit(Digits *digits, Offsets *offsets, int64_t factor, Range values) {
    double a = (double)factor * (double)values.low, b = (double)factor * (double)values.high;
    if (llabs(factor) < step_size(digits)) {
        offsets->low += MIN(a, b);
        offsets->high += MAX(a, b);
    } else {
        digits->large_unit = greatest_common_divisor(llabs(factor), digits->large_unit);
        offsets->reach += MAX(MAX(a, -a), MAX(b, -b));
    }
}

// Narrowed by the checks of it, as an index, that come before the access in the loop.
static Range checked_range(const Ranges *ranges, const Value *term, const Value *access, const Loop *loop) {
    Range range = range_at(ranges, term, access->block);
    for (const Block *block = access->block; loop_contains(loop, block); block = block->dominator)
        for (Value *const *check = block->values.at;
             check < block->values.at + block->values.count && *check != access; check++)
            if ((*check)->op == OP_CHECK_INDEX && operand(*check, 0) == term &&
                !range_is_empty(ranges->of[operand(*check, 1)->id]))
                range = range_meet(range, (Range){0, ranges->of[operand(*check, 1)->id].high - 1});
    return range;
}

static bool add_access(const Ranges *ranges, Digits *digits, const Value *access, const Value *index,
                       const Loop *loop) {
    Sum sum;
    if (!sum_of(ranges, index, &sum)) return false;
    if (!digits->loop)
        *digits = (Digits){
            .loop = loop, .first = sum, .stride = factor_of(&sum, loop->counter), .counters = EMPTY_RANGE};
    bool same_lanes =
        loop->start == digits->loop->start && loop->step == digits->loop->step && !loop->start->varies_in;
    if (!same_lanes || factor_of(&sum, loop->counter) != digits->stride) return false;

    Offsets offsets = {0};
    add_digit(digits, &offsets, (int64_t)sum.constant - digits->first.constant, (Range){1, 1});
    EACH_TERM (term, &sum)
        if (term->value != loop->counter && !is_shared_with(term, &digits->first))
            add_digit(digits, &offsets, term->factor, checked_range(ranges, term->value, access, loop));
    EACH_TERM (term, &digits->first)
        if (!term->value->varies_in && !is_shared_with(term, &sum))
            add_digit(digits, &offsets, -(int64_t)term->factor, ranges->of[term->value->id]);
    digits->counters = range_hull(digits->counters, range_at(ranges, loop->counter, access->block));
    digits->small_low = MIN(digits->small_low, offsets.low);
    digits->small_high = MAX(digits->small_high, offsets.high);
    digits->large_reach = MAX(digits->large_reach, offsets.reach);
    return true;
}

static bool counter_is_determined(const Digits *digits) {
    double small = digits->small_high - digits->small_low;
    double below_large = (double)llabs(digits->stride) * (range_size(digits->counters) - 1) + small;
    bool cannot_wrap = below_large + 2 * digits->large_reach <= UINT32_MAX;
    return cannot_wrap && small < (double)step_size(digits) &&
           (!digits->large_unit || below_large < (double)digits->large_unit);
}

static bool all_follow_counter(const Ranges *ranges, const bool *spread, const Slot *array) {
    Digits digits = {0};
    bool used_outside = false;
    EACH_VALUE (each, ranges->graph) {
        const Value *access = *each;
        if (access->slot != array || !ranges->reachable[access->block->id]) continue;
        const Loop *loop = spread_loop_of(spread, access->block);
        used_outside |= !loop;
        if (loop && !add_access(ranges, &digits, access, operand(access, 0), loop)) return false;
    }
    // Outside the spread loops all lanes make the same stores, which is harmless if nothing reads them.
    if (used_outside) return !digits.loop && !array->read;
    return !digits.loop || counter_is_determined(&digits);
}

bool meet_in_one_lane(const Ranges *ranges, const bool *spread, const Value *a, const Value *b) {
    Digits digits = {0};
    return add_access(ranges, &digits, a, operand(a, 0), spread_loop_of(spread, a->block)) &&
           add_access(ranges, &digits, b, operand(b, 0), spread_loop_of(spread, b->block)) &&
           counter_is_determined(&digits);
}

// A lane steps past the limit by up to one round of all lanes.
static bool counter_cannot_wrap(const Ranges *ranges, const Loop *loop) {
    Range all = range_of_type(loop->counter->type);
    Range ends = range_hull(ranges->of[loop->start->id], ranges->of[loop->limit->id]);
    int64_t round = loop->step * MAX_LANES;
    if (round < INT32_MIN || round > INT32_MAX) return false;
    return round > 0 ? ends.high <= all.high - round : ends.low >= all.low - round;
}

// Outside the spread loops every lane does the same, each to its own copy of the scratch objects.
static bool suits_lanes(const bool *spread, const Value *value, LaneAids allowed, LaneAids *used) {
    const Loop *loop = spread_loop_of(spread, value->block);
    const Region *owner = value->op == OP_STORE ? value->slot->owner : NULL;
    if (value->op == OP_NEW && is_kept_once(value->region)) return allowed.waits && (used->waits = true);
    if (owner && owner->kind == REGION_FRESH && !is_kept_once(owner))
        return !loop || (owner->allocation && spread_loop_of(spread, owner->allocation->block) == loop);
    if (value->op == OP_ACCUMULATE || (value->op == OP_NEW && value->region->is_kept)) return loop;
    return value->op != OP_RANDOM && value->op != OP_INVOKE && value->op != OP_LAST_OUTPUT;
}

bool lanes_are_independent(const Ranges *ranges, const bool *spread, LaneAids allowed, LaneAids *used) {
    *used = NO_AIDS;
    bool any = false;
    EACH (loop, ranges->graph->loops) {
        if (!spread[(*loop)->id]) continue;
        if (!counter_cannot_wrap(ranges, *loop)) return false;
        any = true;
    }
    const Slot *checked = NULL;
    EACH_VALUE (each, ranges->graph) {
        const Value *value = *each;
        if (!any || !suits_lanes(spread, value, allowed, used)) return false;
        if (value->op != OP_STORE || value->slot == checked || !lanes_share(value->slot)) continue;
        checked = value->slot;
        if (!all_follow_counter(ranges, spread, checked) &&
            lanes_may_collide(ranges, spread, checked, allowed, used))
            return false;
    }
    return any;
}

// The array that an entry of a table's elements is in, or NULL.
static const Value *row_of_entry(const Value *entry) {
    const Value *start = entry->op == OP_ADD ? operand(entry, 0) : entry;
    return start->op == OP_LOAD && start->slot->kind == SLOT_STARTS ? operand(start, 0) : NULL;
}

// Going by rows works even if they differ in length. What no round writes may be read by all.
static bool rounds_keep_apart(const Ranges *ranges, const Loop *loop, const Slot *slot, Range written,
                              bool by_rows) {
    Digits digits = {0};
    EACH_VALUE (each, ranges->graph) {
        const Value *access = *each;
        if (access->slot != slot || !ranges->reachable[access->block->id]) continue;
        const Value *entry = operand(access, 0), *index = by_rows ? row_of_entry(entry) : entry;
        if (range_is_empty(range_meet(written, range_at(ranges, entry, access->block)))) continue;
        if (!index || !loop_contains(loop, access->block) ||
            !add_access(ranges, &digits, access, index, loop))
            return false;
    }
    return !digits.loop || counter_is_determined(&digits);
}

static Range written_entries(const Ranges *ranges, const Slot *slot) {
    Range written = EMPTY_RANGE;
    EACH_VALUE (value, ranges->graph)
        if ((*value)->op == OP_STORE && (*value)->slot == slot)
            written = range_hull(written, range_at(ranges, operand(*value, 0), (*value)->block));
    return written;
}

// Objects that a round makes are its own, and so are those of the recursive methods that it calls.
static bool outlasts_round(const Region *owner, const Loop *loop) {
    if (owner->kind != REGION_FRESH) return true;
    const Block *made = owner->allocation ? owner->allocation->block : NULL;
    return made && made->function == loop->header->function && !loop_contains(loop, made);
}

const Value *find_store_between_rounds(Arena *arena, const Ranges *ranges, const Loop *loop) {
    LIST(const Slot *) checked = {0};
    EACH_VALUE (each, ranges->graph) {
        const Value *store = *each;
        const Block *block = store->block;
        if (store->op != OP_STORE || !ranges->reachable[block->id] ||
            !outlasts_round(store->slot->owner, loop) ||
            !(block->function->is_recursive || loop_contains(loop, block)))
            continue;
        bool is_checked = false;
        EACH (slot, checked) is_checked |= *slot == store->slot;
        if (is_checked) continue;
        PUSH(arena, checked, store->slot);
        Range written = written_entries(ranges, store->slot);
        if (!rounds_keep_apart(ranges, loop, store->slot, written, false) &&
            !rounds_keep_apart(ranges, loop, store->slot, written, true))
            return store;
    }
    return NULL;
}
