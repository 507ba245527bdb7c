// Everything about one call that can be known before it runs.
#pragma once

#include "runtime/layout.h"
#include "runtime/stream_site.h"

typedef struct {
    Arena arena;
    Variant *variant; // NULL if none fits the call's objects
    Binding binding;

    // Unless its program was refused:
    Ranges ranges;
    const Value *race;
    const bool *spread;
    const Kernel *kernel; // NULL unless the variant has one that fits
    Work work;
    int lanes;
    double kernel_cycles;
    Layout layout;
    ArrayTransfer *transfers; // room for each array
} Assessment;

// False if memory runs out. Release it in either case.
bool assess(Assessment *assessment, StreamSite *site, const Plan *plan, Range elements);
void assessment_release(Assessment *assessment);

// Needs the site's mutex, and a program that was not refused.
Verdict assessment_judge(const Assessment *assessment, StreamSite *site, Estimate *estimate);
