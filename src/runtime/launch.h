// One attempt to run a call on the device: copy in, run, and commit if no element exits.
#pragma once

#include "compiler/prelude/launch_layout.h"
#include "runtime/assessment.h"

typedef struct {
    const int64_t *skipped; // elements that the JVM has run, in ascending order
    size_t skipped_count;
    double expected_nanos; // of the kernel; 0 if unknown
    double allowed_nanos;  // it is given up once it looks like taking longer
    bool stop_at_exit;     // an exit may be an exception, which makes the remaining elements needless
} LaunchOrder;

typedef enum {
    LAUNCH_COMMITTED,
    LAUNCH_EXITED, // the heap is as before, here and below
    LAUNCH_TOO_SLOW,
    LAUNCH_FAILED
} LaunchStatus;

typedef struct {
    LaunchStatus status;
    Traffic traffic;
    double kernel_nanos; // for all elements, even if it ran only some
    // Some elements may be missing if the count is above JW_MAX_EXITS. Valid until the device is released.
    const struct jw_exit_log *exits;
    Error error;
} LaunchResult;

// Needs the device claimed, and an assessment with a kernel.
void launch(const Assessment *assessment, const LaunchOrder *order, LaunchResult *result);
