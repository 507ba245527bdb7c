// Carries out one transfer: copies up, steps and copies down, all at once.
#pragma once

#include "runtime/transfer.h"

typedef struct {
    Steps steps; // without `run` they are done from the start
    bool goes_up, goes_down;
    int most_threads;
} ConveyorOrder;

// Nothing is under way on the device when this returns. The error is left alone if it is a step that has
// failed to start.
bool conveyor_run(Link *link, const ConveyorOrder *order, StepsRun *run, Traffic *moved, Error *error);
