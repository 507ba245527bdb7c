// Decides where the remaining elements of a stream call run, and says why.
#pragma once

#include "runtime/assessment.h"

typedef enum {
    CHOICE_JVM,
    CHOICE_JVM_FOR_NOW, // ask again as it goes on
    CHOICE_JVM_FIRST,   // for one element, to initialise its classes
    CHOICE_DEVICE
} Choice;

typedef struct {
    Choice choice;
    bool resides;
    bool is_stale;         // it has read fields before the chain brought them back
    bool is_short;         // for the JVM, so it is not worth interrupting
    bool is_hopeless;      // a call like it would go to the JVM by a wide margin
    Assessment assessment; // release it
    Estimate estimate;     // for CHOICE_DEVICE
} Decision;

// Under `force` these wait for the compiler and the device. Otherwise they set them going, also for a call of
// `whole`, and do not wait.
void decide(Decision *decision, StreamSite *site, Portion rest, Range whole);
// Lists the objects of a call that would gain if they were like the last one's, and decides again. A launch
// needs this. False if the whole decision must be made anew.
bool confirm(Decision *decision, StreamSite *site, Portion rest, Range whole);

// Lets the site be compiled again, unless it has been too often. Needs the site's mutex.
bool retry_for_classes(StreamSite *site, Variant *variant);
// Lets it be compiled again without a collector's functions, if the variant has those.
bool retry_without_keys(StreamSite *site, Variant *variant);
