// The numbers behind the runtime's decisions. Times are in nanoseconds.
#pragma once

// Calls that take the JVM less than this do not cross into native code, except now and then to be timed.
static const double UNSEEN_CALL_NANOS = 20e3;
// For this long, calls like one that has clearly belonged on the JVM do not cross either.
static const double UNSEEN_SPELL_NANOS = 100e6;
// Unless there is a report to write, and they take this long.
static const double REPORTED_CALL_NANOS = 2e6;
// A search that is over within this time is not worth watching.
static const double QUICK_SEARCH_NANOS = 1e6;
// No call that takes the JVM less than this can gain.
static const double SMALL_CALL_NANOS = 100e3;
// A call that takes the JVM less than this is not worth interrupting, and one timing of it says little.
static const double SHORT_CALL_NANOS = 10e6;
static const double SLOWDOWN_BELIEVED = 1.1; // of each such timing
// What the pool's threads may take to wake up, which they seldom need in a tight loop that nothing watches.
static const double WAKING_NANOS = 200e3;
// A site is compiled once the JVM has spent, or is about to spend, this long in it.
static const double HOT_SITE_NANOS = 20e6;
// The first compilation and the device's start take cores from the JVM. They wait this long from the start of
// their job, unless a call has HURRY_NANOS still to run, and its site has run for WARM_NANOS: until then the
// JIT compiler makes any call look long.
static const double COMPILE_PAUSE_NANOS = 130e6, START_PAUSE_NANOS = 250e6;
static const double HURRY_NANOS = 600e6, WARM_NANOS = 120e6;
// Each of a loop's short calls waits for its slowest thread, so the start costs it more than one core. It
// then waits until the program has left cores to spare for START_PAUSE_NANOS, or this long at the most.
static const double LOOP_PAUSE_NANOS = 1e9;
static const double LOOP_CALL_NANOS = 50e6; // as long as such a call may look before the JIT compiler is done
static const double LOAD_SAMPLE_NANOS = 50e6;
// A first measurement includes the JIT compiler's warm-up, which matters little in one this long.
static const double TRUSTED_NANOS = 300e6;
// A kernel that may well be slower is tried once its site has taken this long, if it risks only this share.
static const double TRIAL_NANOS = 1e9, TRIAL_SHARE = 0.04;
// Memory that has been unused for this long is given back.
static const double IDLE_NANOS = 30e9;
// What other processes leave of the memory is asked again after this long.
static const double STOCKTAKING_NANOS = 1e9;
// A further GPU starts once it would have saved this much.
static const double MISSED_GPU_NANOS = 500e6;
// A shorter kernel is not split among GPUs, and each share costs this much besides its copies.
static const double SPLIT_KERNEL_NANOS = 2e6;
static const double SHARE_NANOS = 200e3;
// One launch should stay well under a display driver's watchdog.
static const double LAUNCH_NANOS = 250e6;

// How many times faster the device must promise to be: than a trusted measurement, than one that may include
// warm-up, and to be worth starting.
static const double GAIN_NEEDED = 1.25;
static const double GAIN_NEEDED_WHEN_COLD = 3;
static const double GAIN_NEEDED_TO_START = 2;

// How many round trips of its arrays a chain must have been able to save: to move them to the device, and for
// the next chain to start there.
static const double CHAIN_CREDIT = 3;
static const double CHAIN_PAYS = 1.5;
// In round trips, and doubled for each chain in a row that has made one in vain.
static const double WASTE_PAUSE = 16;
// Resident arrays are brought back at least this often, unless that would take a noticeable part of the time.
static const double CHECKPOINT_NANOS = 1e9;

// What is assumed until it has been measured.
static const double CYCLE_NANOS = 0.4;
static const double MODEL_SLACK = 4; // how much slower than its estimated cycles the JVM may run the stages
static const double DEVICE_THREAD_SLOWDOWN = 12; // one GPU thread against one CPU core
static const double WAITING_THREAD_SLOWDOWN = 400;
static const double THREADS_PER_LANE = 4; // that an arithmetic unit keeps going at full speed
static const double LINK_BYTES_PER_NANO = 30;
static const double COPIER_BYTES_PER_NANO = 5;
static const double PIN_NANOS_PER_BYTE = 0.6;
static const double CALL_NANOS = 50e3;
static const double RESIDENT_CALL_NANOS = 40e3;
static const double LISTED_REFERENCE_NANOS = 100; // to follow one, on one core
static const double MOVED_ROW_NANOS = 30;         // to copy a field or a short array, on one core
static const double ARRAY_NANOS = 15e3;
static const double FRESH_OBJECT_NANOS = 40; // to create one on the heap, on one core
static const double HARVEST_SHARE = 0.5;     // of the room for outputs and kept objects that gets used
static const double SORT_NANOS_PER_BYTE = 0.015;
static const double MERGE_COMPARISONS = 2;   // of a sort that one pass of a merge takes as long as
static const double SORTED_SCAN_NANOS = 0.4; // the JVM's time for a key that is already in order

enum {
    SMALLEST_SORT = 8192,
    SORT_SLACK_BYTES = 16 << 20,
    MAX_VARIANTS = 64,     // programs for one site
    MAX_CLASS_RETRIES = 8, // compilations of a site that waited for the JVM to initialise a class
    MAX_TUNINGS = 4,       // kernels for one program; the last trusts nothing
    MAX_EXIT_ROUNDS = 6,   // launches of one call
    MAX_GROWTHS = 24,      // further launches, each with more room for fresh objects
    MAX_COPIERS = 16,
    MAX_REFERENCES = 1 << 26,    // in one field, or in the arrays of one table
    MAX_CENSUS_ROUNDS = 1 << 16, // each goes one link further into a list or tree

    // Host memory: what the driver and NVRTC take, and what a JVM takes beside its heap at the least.
    FIRST_GPU_HOST_BYTES = 512 << 20,
    FURTHER_GPU_HOST_BYTES = 384 << 20,
    JVM_BYTES = 128 << 20,
    DEVICE_MARGIN_BYTES = 256 << 20, // that are left free

    // A slab is the part of a call that the device does and commits at once.
    LARGEST_SLAB = 1 << 25, // if it has outputs or keeps objects
    FIRST_SEARCHED_SLAB = 1 << 20,
    SMALLEST_SLAB = 1 << 10,
    OBJECT_OVERHEAD = 24, // bytes, with its place in a table
    UNCHECKED_HEAP_BYTES = 1 << 20
};
