// Looks ahead from the end of a stream call, by interpreting its callers' bytecode on the real heap without
// changing it. If the thread is sure to reach another parallel stream without touching some arrays,
// synchronising or throwing, no correct program can tell that those arrays are stale until then.
// One thread uses this at a time.
#pragma once

#include "compiler/world.h"

// What the code must not do.
typedef struct {
    bool (*forbids_elements)(JavaObject array, bool writes);
    bool (*forbids_writing)(const JavaField *field);
} Guard;

// `result` is what the stream's terminal operation is about to return to the JDK. After a success, what is
// known of the frames is kept for the next call, which must be that stream's.
bool foresee_next_stream(JavaObject result, Guard guard);
// Lets go of the frames' objects.
void foresight_forget(void);
