// How a call's elements are cut into steps and launches.
#pragma once

#include <stdbool.h>

typedef struct {
    double wave; // the elements that the device runs at once
    // For one element. The first is 0 if it is unknown; the second comes from the kernel's cycles alone.
    double expected_nanos, modelled_nanos;
    double timed_nanos;    // likewise, in this call's launches so far; 0 before the first
    bool was_measured;     // in an earlier call
    bool has_unknown_work; // it depends on the data, so one element says little about the next
} LaunchFacts;

// A launch cannot be stopped, and a display's watchdog ends a long one. It is at least a wave: a smaller one
// would not end much sooner, and would leave the device idle.
double launch_size(LaunchFacts facts);

typedef struct {
    double elements, waves, bytes;
    double copy_nanos, kernel_nanos; // the second is 0 if it is unknown
    int values;                      // in the graph
    bool go_abreast;
} StepFacts;

// Steps let copies and kernels overlap.
int launch_steps(StepFacts facts);
