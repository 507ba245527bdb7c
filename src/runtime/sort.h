// Moves Arrays.sort and Arrays.parallelSort to the device.
#pragma once

#include "runtime/site.h"

typedef struct SortSite SortSite;

// The stub knows these numbers.
typedef enum {
    SORT_DONE,
    SORT_ON_JVM,
    SORT_ON_JVM_TIMED // and then call sort_measured
} SortOutcome;

SortSite *sort_site_new(JavaType type);
SortOutcome sort_offer(SortSite *site, JavaObject array, size_t first, size_t count, bool parallel);
void sort_measured(SortSite *site, size_t count, bool parallel, int64_t nanos);
