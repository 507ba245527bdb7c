// Everything about one call that can be known before it runs.
#pragma once

#include "runtime/layout.h"
#include "runtime/stream_site.h"

// The elements to be assessed. The device takes a slab of them, from the first on.
typedef struct {
    const Plan *plan;
    Range elements;
    int64_t most;    // in the slab
    bool may_reside; // they are a whole call, and no code of the program runs at its end
} Portion;

typedef struct {
    Arena arena;
    Variant *variant; // NULL if none fits the call's objects
    Binding binding;  // its elements are the slab's
    Census census;    // all zeroes if the tables' sizes are those of an earlier call
    double census_nanos;

    // Unless its program was refused:
    bool is_blocked;
    Reason obstacle; // in this call
    Ranges ranges;
    const Footprint *footprints;
    const bool *spread;
    const Kernel *kernel; // NULL unless the variant has one that fits
    Work work;
    int lanes;
    LaneAids aids;
    unsigned warp_width;
    double kernel_cycles;
    bool may_exit;
    Layout layout, resident_layout;
    ArrayTransfer *transfers; // room for each slot, and one more
} Assessment;

typedef enum {
    ASSESS_QUICKLY,    // takes the tables to be like the last call's
    ASSESS_THOROUGHLY, // lists their objects, as a launch needs
    ASSESS_RESIDENT,   // lists them once for the whole chain
    ASSESS_EXPLORING   // only looks for objects that do not fit
} Depth;

// False if memory runs out. Release it in either case.
bool assess(Assessment *assessment, StreamSite *site, Portion portion, Depth depth);
// What a new variant would have to know to fit the call. It has no sample if there is nothing.
Lesson assess_for_lesson(StreamSite *site, Portion portion, Variant *variant, Depth depth);
KernelWish assessment_wish(const Assessment *assessment);
void assessment_release(Assessment *assessment);
// Keeps the first obstacle.
void assessment_block(Assessment *assessment, Reason obstacle);
void assessment_find_ranges(Assessment *assessment);

// Needs the site's mutex, and a program that was not refused.
Verdict assessment_judge(const Assessment *assessment, StreamSite *site, Estimate *estimate);
