// The cost model: whether a call is quicker on the device, copies included. Times are in nanoseconds.
#pragma once

#include "compiler/analysis.h"
#include "runtime/workspace.h"

// The JVM's measured time for a unit of a site's work.
typedef struct {
    double nanos_per_unit;
    int samples;
    bool trusted;        // not much of it is warm-up
    int unchecked_calls; // that went to the device since
} JvmSpeed;

// `revises` says that this is a longer look at the same call as the last time.
void policy_record(JvmSpeed *speed, double units, double nanos, bool revises);

typedef struct {
    double jvm, kernel;
    double sure_jvm; // the part of the first that cannot be noise
    double host;     // to list objects, create new ones and finish the terminal
    size_t bytes;    // up and down
    int arrays;
    WorkspaceSize memory;
} Estimate;

typedef enum {
    VERDICT_PAYS,
    VERDICT_PAYS_ONCE_PREPARED, // the device has not started, or memory has to be pinned first
    VERDICT_MEASURE_AGAIN,      // too close to decide on what is known of the JVM
    VERDICT_COPIES_COST_MORE,
    VERDICT_KERNEL_COSTS_MORE,
    VERDICT_TOO_LARGE
} Verdict;

Verdict policy_judge(const Estimate *estimate, const JvmSpeed *speed);
double policy_device_nanos(const Estimate *estimate);
// Whether to launch a kernel that has not been timed, at a site that has taken so long on the JVM.
bool policy_risks_trial(double jvm_so_far, double feared_loss);

// A time in which the program leaves cores to spare.
typedef struct {
    int64_t last_crowded;
    int64_t sampled, processor_nanos; // the last sample's time, and what the process had used by then
} Lull;

// Takes a sample. Returns whether the lull has lasted long enough to start the device in.
bool policy_sample_lull(Lull *lull, int64_t now, int64_t processor_nanos, int cores);

// The number of threads for each element.
int policy_lanes(Work work, double elements);
// A kernel's time, in cycles of one of its threads, if a launch may have `most_threads`.
double policy_kernel_cycles(Work work, double elements, int lanes, double most_threads);
// The memory that a call may take, whichever GPU it gets.
WorkspaceSize policy_room(void);
bool policy_has_room(WorkspaceSize size);
// The device's properties, or those of a typical GPU if it has not started.
const DeviceInfo *policy_device(void);
