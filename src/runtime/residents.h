// The arrays that a chain of calls uses, and their copies on the device. An array of arrays counts level by
// level: all rows of one level are one resident. Only the thread that has the chain uses these.
#pragma once

#include "runtime/assessment.h"

// Notes a call's arrays, on the host only. False if there are too many.
bool residents_note(const Assessment *assessment);
// What it takes to move all of them there, and the written ones back.
size_t residents_round_trip_bytes(void);
double residents_listing_nanos(void);
bool residents_are_on_device(void);
// Whether the heap's copy is stale, or a write to it would make the device's so.
bool residents_guard(JavaObject array, bool writes);
// Whether a write to it, in any object, might.
bool residents_guard_field(const JavaField *field);

// Fills in the binding's tables from a census that lasts as long as the chain. False if rows are shared.
bool residents_list(const Variant *variant, Binding *binding);

// These two need the device claimed.
// Copies up what is not there yet, and points the assessment's layout at it.
bool residents_place(Assessment *assessment, Traffic *traffic, Error *error);
// Writes the changed entries to the heap. If that fails, the heap is as it was.
bool residents_flush(Traffic *traffic, Error *error);

// Forgets all, changes too.
void residents_drop(void);
