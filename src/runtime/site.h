// A site is one shape of pipeline with its lambdas' classes, or one type of sort. It lives until one of
// those classes is unloaded, or with a report until exit.
#pragma once

#include "base/os_thread.h"
#include "runtime/history.h"
#include "runtime/policy.h"
#include "runtime/transfer.h"

// Read and written by the Java stubs too, at the site's own address, so that a small call costs no JNI call.
typedef struct {
    _Atomic int64_t smallest; // a call with fewer elements stays on the JVM
    _Atomic int64_t unseen_calls;
    _Atomic int64_t sampling_mask; // one in so many small calls, plus one, is looked at all the same
} Gate;

// Of one launch, in nanoseconds.
typedef struct {
    double listing, upload, kernel, commit;
} Phases;

typedef struct Site {
    Gate gate;
    const char *kind;
    struct Site *next;

    OsMutex mutex; // for all below, and for the fields of the sort or stream that it is part of
    SourcePlace place;
    int64_t calls, offloaded, faulted, resident;
    Traffic traffic;
    double jvm_nanos, device_nanos; // of the calls that were timed
    double movable_nanos;           // that a survey finds a device would take
    Phases last_launch;
    const void *decision;
    Error reason;
    History *history; // NULL without a report
    int jobs;         // that the background thread has for it
} Site;

// Makes a zeroed struct that starts with a Site.
void *site_new(size_t size, const char *kind);
// The newest first. Sites may be freed under any thread but the background thread, until that has stopped.
Site *site_list(void);
// For the background thread, and a site that has no history.
void site_free(Site *site);

// All of these need the site's mutex.

// Records why calls go where they do, and logs it, unless `decision` is that of the last time.
void site_explain(Site *site, const void *decision, const char *format, ...) PRINTF_LIKE(3);
void site_explain_verdict(Site *site, Verdict verdict, const Estimate *estimate);
void site_explain_small_call(Site *site);
void site_explain_cold(Site *site);
// Words the reason, and lets the report point at its place while the site's reason has that sentence.
void site_describe(Site *site, const Reason *reason, Error *sentence);
void site_explain_refusal(Site *site, const Reason *reason);
void site_explain_failure(Site *site, const Error *error);
// Keeps all later calls in Java, if the engine is off. Returns whether it is.
bool site_close_if_off(Site *site);
void site_record_device_run(Site *site, Traffic traffic, Phases phases);
// `waited` is the part of the time that went to queued kernels.
void site_record_flush(Site *site, Traffic traffic, double nanos, double waited);

// A fixed sentence is its own decision.
#define SITE_EXPLAIN(site, sentence)                    \
    do {                                                \
        static const char decision_[] = sentence;       \
        site_explain(site, decision_, "%s", decision_); \
    } while (0)
