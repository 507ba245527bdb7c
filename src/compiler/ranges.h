// Interval analysis of a graph, with one call's real values for its inputs. It says which checks cannot
// fail and which parts of each array the call can touch. Only those parts exist on the device, so a range
// must never be too narrow.
#pragma once

#include "compiler/ir.h"

// Both ends included; empty if low > high.
typedef struct {
    int64_t low, high;
} Range;

#define EMPTY_RANGE ((Range){INT64_MAX, INT64_MIN})

// How much of a region there is: on the heap, or for fresh objects, room for one thread or for all.
typedef struct {
    int32_t objects, entries; // the rows of its columns, and of the pooled ones
    Range lengths;            // of a table's arrays
} Extent;

// What the host has seen in a column that it makes itself.
typedef struct {
    Range regions; // the ids that references lead to, with 0 for null; empty if unknown
    // Not 0 if the entries can be computed. References that lead to one row after another have the one that
    // entry 0 would be; the starts of arrays that are all as long have that length.
    int64_t pattern;
} Listed;

typedef struct {
    Range elements;
    int64_t *field_bits; // by slot id
    Extent *extents;     // by region id
    Listed *listed;      // by slot id
} CallValues;

static inline int32_t column_size(const CallValues *call, const Slot *slot) {
    const Extent *extent = &call->extents[slot->owner->id];
    return slot_is_pooled(slot) ? extent->entries : extent->objects;
}

// What the branches say about each value, by value id. The same for all calls.
typedef struct BranchFact **BranchFacts;

typedef struct {
    const Graph *graph;
    BranchFacts facts;
    const CallValues *call;
    Range *of;       // by value id: an integer, or the region ids of a reference
    bool *reachable; // by block id
    bool *unsafe; // by value id: a check that may fail, arithmetic that may wrap around, or a load that must
                  // be made
} Ranges;

// ranges.c
BranchFacts find_branch_facts(const Graph *graph);
Ranges find_ranges(Arena *arena, const Graph *graph, BranchFacts facts, const CallValues *call);
// The value's range, narrowed by the branches that lead to the block.
Range range_at(const Ranges *ranges, const Value *value, const Block *block);
// Of the column that a load reads, or 0.
int64_t pattern_of(const Ranges *ranges, const Value *value);

// range_arithmetic.c
Range range_of_type(JavaType type);
// The results of `op` on operands of `type`, as a value of type `result`.
Range range_apply(Op op, JavaType type, JavaType result, Range a, Range b, bool *may_wrap);

static inline bool range_is_empty(Range range) {
    return range.low > range.high;
}

static inline bool range_is_point(Range range) {
    return range.low == range.high;
}

// A double, because a range of longs may hold 2^64 values.
static inline double range_size(Range range) {
    return range_is_empty(range) ? 0 : (double)((uint64_t)range.high - (uint64_t)range.low) + 1;
}

static inline Range range_meet(Range a, Range b) {
    Range both = {MAX(a.low, b.low), MIN(a.high, b.high)};
    return range_is_empty(both) ? EMPTY_RANGE : both;
}

static inline Range range_hull(Range a, Range b) {
    return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
}
