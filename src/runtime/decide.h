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
    Assessment assessment; // release it
    Estimate estimate;     // for CHOICE_DEVICE
} Decision;

// Under `force` this waits for the compiler and the device. Otherwise it sets them going, for a call of
// `whole`, and does not wait.
void decide(Decision *decision, StreamSite *site, const Plan *plan, Range whole, Range remaining);

// Lets the site be compiled again, unless it has been too often. Needs the site's mutex.
bool retry_for_classes(StreamSite *site, Variant *variant);
