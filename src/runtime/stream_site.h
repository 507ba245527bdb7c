// What is known about one stream site: its programs, and how fast the JVM and the device run them.
#pragma once

#include "runtime/exits.h"
#include "runtime/kernel.h"
#include "runtime/site.h"

// The program for one arrangement of the lambda's objects and classes.
typedef struct Variant {
    Program *program;
    struct Variant *_Atomic next;
    struct Variant *next_retired;
    atomic_bool superseded; // a class that it waited for may be ready by now
    atomic_bool has_raced;  // in the last call that listed its tables
    atomic_bool lanes_have_collided;
    atomic_bool unbuildable, cannot_reside;
    Kernel *_Atomic kernel;
    _Atomic double kernel_nanos_per_cycle; // 0 until measured
    double roster_nanos; // of its rosters in its last chain. For the thread that has the chain

    // Under the site's mutex:
    bool is_being_prepared;
    double jvm_nanos_when_compiled;
    Extent *extents;        // by region id: its tables, in the last call that listed them
    Listed *listed;         // by slot id, likewise
    float *growth;          // by exit: see find_room
    double census_nanos;    // what listing them took
    double harvest_share;   // of the room for outputs and kept objects that the last call used
    double finish_nanos;    // the terminal's, on the JVM, for each element; negative until measured
    int launches;           // that its last call needed
    ElementSet usual_exits; // of the last call, if that was over `usual_range`
    Range usual_range;
    int predictions; // calls since they were last seen to exit
    Error setback;   // why its last attempt on the device came to nothing
    int calls_to_sit_out, setbacks;
    int calls_unsplit; // since a share of one has exited
    const Kernel *unfit_to_reside;
} Variant;

typedef struct {
    Site site;
    Variant *_Atomic variants;  // the newest first; only the background thread changes the list
    Variant *retired;           // from that list, but perhaps still in use
    atomic_int open_calls;      // rises only under the site's mutex
    _Atomic int64_t last_chain; // that went on after one of its calls
    int variant_count, class_retries;
    JvmSpeed speed;              // for a cycle of the estimated work
    double cycles_per_element;   // in the last call that was assessed; 0 before the first
    bool is_hopeless;            // the last call that was assessed belonged on the JVM by a wide margin
    bool is_being_compiled;      // for a call that no variant fits
    bool chain_pays;             // the last chain through it did
    bool chain_lacked_kernel;    // the last one, for one of its calls
    atomic_bool wants_residency; // so it is worth preparing even if a call by itself does not pay
    atomic_bool leaves_keys;     // to the JVM: see plan_has_keys
    bool was_watched;            // in a chain
    int fruitless_chains, calls_without_chain;
    int wasted_chains; // in a row, that promised to pay and ended soon after moving their arrays
    struct {
        double judged_at;  // the JVM's time when it was last sent to be judged
        Variant *awaiting; // classes, when it was
        int watched_calls;
        bool pays; // a call by itself
    } survey;
    atomic_int class_count; // rises as they are filled in, since a sweep may already see the site
    JavaObject *classes;    // weak references to those of its pipeline that could be unloaded
} StreamSite;

// The JVM's expected time. Needs the site's mutex.
static inline double stream_site_jvm_nanos(const StreamSite *site, double elements) {
    return site->speed.nanos_per_unit * MAX(site->cycles_per_element, 1) * elements;
}
