#include "runtime/stream.h"

#include "runtime/decide.h"
#include "runtime/engine.h"
#include "runtime/exits.h"
#include "runtime/launch.h"
#include "runtime/tunables.h"

#include <stdlib.h>

enum {
    LONGEST_SIT_OUT = 10,  // as a power of two, in calls
    CLASS_PROBES = 8,      // exiting elements that the JVM runs when too many wait for a class
    USUAL_EXIT_DIVISOR = 4 // with this part of its elements on the JVM, a call gains little
};

struct StreamCall {
    StreamSite *site;
    Plan plan;
    Range whole, remaining;
    ElementSet skipped; // the remaining elements that the JVM has run

    Turn turn;
    bool is_last_turn, takes_from_front, is_timed, was_measured, may_become_ready;
    Range *ranges;
    size_t range_count;
    int64_t turn_start, nanos_counted;

    int launches;
    bool gave_back; // the JVM is running elements that exited, so an exception is theirs
    Variant *set_back;
};

StreamSite *stream_site_new(void) {
    return site_new(sizeof(StreamSite), "stream");
}

static void count_call(Site *site) {
    if (!site->calls++) engine.host->find_caller(&site->place);
}

void stream_decline(StreamSite *site, const char *why) {
    os_lock(&site->site.mutex);
    count_call(&site->site);
    if (!site_close_if_off(&site->site)) site_explain(&site->site, why, "stays on the JVM: %s", why);
    site->site.gate.smallest = INT64_MAX;
    os_unlock(&site->site.mutex);
}

StreamCall *stream_begin(StreamSite *site, Plan plan, Range elements) {
    StreamCall *call = engine_is_own_thread() || !plan.action ? NULL : calloc(1, sizeof *call);
    Range *ranges = call ? malloc(sizeof *ranges) : NULL;
    if (!ranges) {
        engine.host->world->release(plan.action);
        free(call);
        return NULL;
    }
    *call =
        (StreamCall){.site = site, .plan = plan, .whole = elements, .remaining = elements, .ranges = ranges};
    os_lock(&site->site.mutex);
    count_call(&site->site);
    os_unlock(&site->site.mutex);
    return call;
}

static void measure_jvm(StreamCall *call, int64_t done) {
    StreamSite *site = call->site;
    int64_t nanos = os_nanos() - call->turn_start;
    os_lock(&site->site.mutex);
    site->site.jvm_nanos += (double)(nanos - call->nanos_counted);
    call->nanos_counted = nanos;
    if (call->is_timed && done > 0 && !engine.options.force && engine_state() != ENGINE_OFF) {
        policy_record(&site->speed, (double)done * MAX(site->cycles_per_element, 1), (double)nanos,
                      call->was_measured);
        call->was_measured = true;
        site->site.gate.smallest = (int64_t)MIN(UNSEEN_CALL_NANOS / stream_site_jvm_nanos(site, 1), 1e18);
    }
    os_unlock(&site->site.mutex);
}

static Turn start_turn(StreamCall *call, Turn turn) {
    call->turn = turn;
    call->turn_start = os_nanos();
    call->nanos_counted = 0;
    return turn;
}

// Everything that has not run yet.
static Turn give_rest(StreamCall *call, bool interruptible) {
    interruptible &= !call->skipped.count;
    call->range_count = element_set_gaps(&call->skipped, call->remaining, call->ranges);
    call->is_timed = !call->skipped.count;
    call->takes_from_front = interruptible;
    call->is_last_turn = !interruptible;
    if (interruptible) return start_turn(call, TURN_INTERRUPTIBLE);
    return start_turn(call,
                      call->is_timed && call->remaining.low == call->whole.low ? TURN_WHOLE : TURN_RANGES);
}

static Turn give_first(StreamCall *call) {
    if (call->skipped.count) return give_rest(call, false);
    call->ranges[0] = (Range){call->remaining.low, call->remaining.low};
    call->range_count = 1;
    call->is_timed = false;
    call->takes_from_front = true;
    return start_turn(call, TURN_RANGES);
}

static void note_setback(StreamCall *call, Variant *variant, const Error *why) {
    variant->setback = *why;
    site_explain_failure(&call->site->site, why);
    call->set_back = variant;
}

// The JVM runs the elements that exited first, so that an exception ends the call at once. If there is
// none, the device then runs the others again, from the heap as it is by then. Needs the site's mutex.
static Turn give_exits(StreamCall *call, Variant *variant, const struct jw_exit_log *log) {
    const Reason *reason = exits_main_reason(variant->program, log);
    bool for_classes = reason->kind == REASON_NOT_READY && retry_for_classes(call->site, variant);
    double left = range_size(call->remaining) - (double)call->skipped.count;
    double tolerated = MIN(engine.options.force ? left : left / USUAL_EXIT_DIVISOR,
                           JW_MAX_EXITS - (double)call->skipped.count);
    call->gave_back = true;
    ElementSet exited = {0};
    bool listed = element_set_of_exits(&exited, log);
    if (for_classes) exited.count = MIN(exited.count, MIN(CLASS_PROBES, (size_t)MAX(left / 2, 1)));
    bool few = (for_classes || log->count <= JW_MAX_EXITS) && (double)exited.count <= tolerated &&
               (double)exited.count < left;

    Range *ranges = listed && few && call->launches < MAX_EXIT_ROUNDS
                        ? realloc(call->ranges, (call->skipped.count + exited.count + 1) * sizeof(Range))
                        : NULL;
    if (ranges) call->ranges = ranges;
    bool goes_on = ranges && element_set_add(&call->skipped, &exited);
    for (call->range_count = 0; goes_on && call->range_count < exited.count; call->range_count++)
        ranges[call->range_count] = (Range){exited.at[call->range_count], exited.at[call->range_count]};
    free(exited.at);

    Error why;
    reason_describe(reason, &why);
    if (!goes_on) {
        note_setback(call, variant, &why);
        return give_rest(call, false);
    }
    site_explain(&call->site->site, reason, "gives some elements to the JVM: %s", why.text);
    call->is_timed = call->takes_from_front = false;
    return start_turn(call, TURN_RANGES);
}

// Needs the site's mutex.
static Turn conclude_launch(StreamCall *call, const Decision *decision, const LaunchResult *result) {
    StreamSite *site = call->site;
    Variant *variant = decision->assessment.variant;
    if (result->status == LAUNCH_EXITED) return give_exits(call, variant, result->exits);
    if (result->status == LAUNCH_FAILED) {
        note_setback(call, variant, &result->error);
        return give_rest(call, false);
    }
    variant->kernel_nanos_per_cycle = result->kernel_nanos / decision->assessment.kernel_cycles;
    if (result->status == LAUNCH_TOO_SLOW) {
        site_explain_verdict(&site->site, VERDICT_KERNEL_COSTS_MORE, &(Estimate){0});
        return give_rest(call, false);
    }
    variant->launches = call->launches;
    variant->setbacks = 0;
    site->site.offloaded++;
    site->speed.unchecked_calls++;
    if (!call->skipped.count) site_explain_verdict(&site->site, VERDICT_PAYS, &decision->estimate);
    return call->turn = TURN_NONE;
}

static Turn use_device(StreamCall *call, const Decision *decision) {
    Site *site = &call->site->site;
    bool force = engine.options.force;
    if (!engine_claim(force)) return give_rest(call, !force);
    LaunchOrder order = {call->skipped.at, call->skipped.count, decision->estimate.kernel,
                         force ? __builtin_inf() : decision->estimate.jvm, call->launches++ == 0};
    LaunchResult result;
    int64_t start = os_nanos();
    launch(&decision->assessment, &order, &result);
    os_lock(&site->mutex);
    site_record_device_run(site, result.traffic, os_nanos() - start);
    Turn turn = conclude_launch(call, decision, &result);
    os_unlock(&site->mutex);
    engine_release();
    return turn;
}

static Turn take_turn(StreamCall *call) {
    Decision decision;
    decide(&decision, call->site, &call->plan, call->whole, call->remaining);
    call->may_become_ready = decision.choice == CHOICE_JVM_FOR_NOW || !call->site->variants;
    Variant *variant = decision.assessment.variant;
    Turn turn;
    if (decision.choice == CHOICE_DEVICE) {
        turn = use_device(call, &decision);
    } else if (decision.choice == CHOICE_JVM_FIRST) {
        turn = give_first(call);
    } else {
        turn = give_rest(call, decision.choice == CHOICE_JVM_FOR_NOW);
        os_lock(&call->site->site.mutex);
        if (variant && variant->calls_to_sit_out) variant->calls_to_sit_out--;
        os_unlock(&call->site->site.mutex);
    }
    assessment_release(&decision.assessment);
    return turn;
}

static bool would_choose_device(StreamCall *call, Range elements) {
    Decision decision;
    decide(&decision, call->site, &call->plan, call->whole, elements);
    assessment_release(&decision.assessment);
    return decision.choice == CHOICE_DEVICE;
}

// The JVM's last turn ended without an exception.
static void finish_on_jvm(StreamCall *call) {
    call->turn = TURN_NONE;
    if (engine.options.force) return;
    // With this call's time known, the next one may be prepared for.
    if (call->may_become_ready) would_choose_device(call, call->whole);
    if (!call->set_back) return;
    os_lock(&call->site->site.mutex);
    call->set_back->setbacks = MIN(call->set_back->setbacks + 2, LONGEST_SIT_OUT);
    call->set_back->calls_to_sit_out = 1 << call->set_back->setbacks;
    os_unlock(&call->site->site.mutex);
}

Turn stream_next(StreamCall *call, int64_t done) {
    if (call->turn == TURN_NONE) return take_turn(call);
    measure_jvm(call, done);
    call->gave_back = false;
    if (call->is_last_turn || (call->takes_from_front && done > call->remaining.high - call->remaining.low)) {
        finish_on_jvm(call);
        return TURN_NONE;
    }
    if (call->takes_from_front) call->remaining.low += done;
    return take_turn(call);
}

const Range *stream_ranges(const StreamCall *call, size_t *count) {
    *count = call->range_count;
    return call->ranges;
}

bool stream_should_stop(StreamCall *call, int64_t done) {
    measure_jvm(call, done);
    Range remaining = call->remaining;
    if (done > remaining.high - remaining.low) return false;
    remaining.low += done;
    return would_choose_device(call, remaining) && engine_is_free();
}

void stream_end(StreamCall *call) {
    if (call->gave_back) {
        os_lock(&call->site->site.mutex);
        call->site->site.faulted++;
        os_unlock(&call->site->site.mutex);
    }
    engine.host->world->release(call->plan.action);
    free(call->skipped.at);
    free(call->ranges);
    free(call);
}
