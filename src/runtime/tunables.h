// The numbers behind the runtime's decisions. Times are in nanoseconds.
#pragma once

// Calls that take the JVM less than this do not cross into native code, except now and then to be timed.
static const double UNSEEN_CALL_NANOS = 20e3;
// For this long, calls like one that has clearly belonged on the JVM do not cross either.
static const double UNSEEN_SPELL_NANOS = 100e6;
// No call that takes the JVM less than this can gain.
static const double SMALL_CALL_NANOS = 100e3;
// A site is compiled once the JVM has spent, or is about to spend, this long in it.
static const double HOT_SITE_NANOS = 20e6;
// The device starts after this pause, or at once for a call that has HURRY_NANOS still to run.
static const double START_PAUSE_NANOS = 250e6;
static const double HURRY_NANOS = 600e6;
// A first measurement includes the JIT compiler's warm-up, which matters little in one this long.
static const double TRUSTED_NANOS = 300e6;
// Memory that has been unused for this long is given back.
static const double IDLE_NANOS = 30e9;
// One launch should stay well under a display driver's watchdog.
static const double LAUNCH_NANOS = 250e6;

// How many times faster the device must promise to be: than a trusted measurement, than one that may include
// warm-up, and to be worth starting.
static const double GAIN_NEEDED = 1.25;
static const double GAIN_NEEDED_WHEN_COLD = 3;
static const double GAIN_NEEDED_TO_START = 2;

// What is assumed until it has been measured.
static const double CYCLE_NANOS = 0.4;
static const double MODEL_SLACK = 4; // how much slower than its estimated cycles the JVM may run the stages
static const double DEVICE_THREAD_SLOWDOWN = 12; // one GPU thread against one CPU core
static const double THREADS_PER_LANE = 4;        // that an arithmetic unit keeps going at full speed
static const double LINK_BYTES_PER_NANO = 30;
static const double COPIER_BYTES_PER_NANO = 5;
static const double PIN_NANOS_PER_BYTE = 0.6;
static const double CALL_NANOS = 50e3;
static const double ARRAY_NANOS = 15e3;
static const double FRESH_OBJECT_NANOS = 40; // to create one on the heap, on one core
static const double HARVEST_SHARE = 0.5;     // of the room for outputs and kept objects that gets used
static const double SORT_NANOS_PER_BYTE = 0.015;
static const double SORTED_SCAN_NANOS = 0.4; // the JVM's time for a key that is already in order

enum {
    SMALLEST_SORT = 8192,
    MAX_VARIANTS = 64,     // programs for one site
    MAX_CLASS_RETRIES = 8, // compilations of a site that waited for the JVM to initialise a class
    MAX_TUNINGS = 4,       // kernels for one program; the last trusts nothing
    MAX_EXIT_ROUNDS = 6,   // launches of one call
    MAX_GROWTHS = 24,      // further launches, each with more room for fresh objects
    MAX_COPIERS = 16,
    MAX_REFERENCES = 1 << 26,    // in one field, or in the arrays of one table
    MAX_CENSUS_ROUNDS = 1 << 16, // each goes one link further into a list or tree

    // A slab is the part of a call that the device does and commits at once.
    LARGEST_SLAB = 1 << 25, // if it has outputs or keeps objects
    FIRST_SEARCHED_SLAB = 1 << 20,
    SMALLEST_SLAB = 1 << 10
};
