// Runs one slab of a call on the device, and works out from how that went what comes next.
#include "runtime/chain.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/profiler.h"
#include "runtime/replay.h"
#include "runtime/stream_call.h"
#include "runtime/tunables.h"
#include "runtime/watch.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_PREDICTIONS = 32,  // calls, before it is checked that the same elements still exit
    LONGEST_QUEUE = 256,   // of kernels that have not been waited for
    PROBES = 8,            // exiting elements that the JVM runs when that may spare the others their exit
    USUAL_EXIT_DIVISOR = 4 // with this part of its elements on the JVM, a call gains little
};

static Turn give_up(StreamCall *call, const Error *why) {
    call->variant->setback = *why;
    site_explain_failure(&call->site->site, why);
    call->is_set_back = true;
    return give_rest(call, false);
}

static Turn give_up_for(StreamCall *call, const Reason *reason) {
    if (retry_without_keys(call->site, call->variant)) {
        call->launches = call->growths = 0;
        return TURN_NONE;
    }
    Error why;
    site_describe(&call->site->site, reason, &why);
    return give_up(call, &why);
}

// Returns whether the set's elements are now the JVM's next ranges.
static bool add_given(StreamCall *call, const ElementSet *set) {
    Range *ranges = realloc(call->ranges, (call->given.count + set->count + 1) * sizeof(Range));
    if (ranges) call->ranges = ranges;
    if (!ranges || !element_set_add(&call->given, set)) return false;
    for (call->range_count = 0; call->range_count < set->count; call->range_count++)
        ranges[call->range_count] =
            (Range){set->at[call->range_count].element, set->at[call->range_count].element};
    call->is_timed = call->takes_from_front = false;
    return true;
}

// The elements that exit are often the same in each call, and running them first saves a launch.
static void remember_exits(StreamCall *call) {
    Variant *variant = call->variant;
    if (call->was_offloaded || (call->is_predicted && call->launches == 1)) return;
    variant->usual_exits.count = 0;
    variant->predictions = 0;
    variant->usual_range = call->whole;
    bool is_lasting = !variant->superseded && call->plan.terminal != TERMINAL_FIND &&
                      call->remaining.low == call->whole.low;
    if (is_lasting && call->given.count) element_set_add(&variant->usual_exits, &call->given);
    EACH (given, variant->usual_exits) *given = (struct jw_given){.element = given->element};
}

Turn give_usual_exits(StreamCall *call) {
    Variant *variant = call->variant;
    os_lock(&call->site->site.mutex);
    call->is_predicted = variant->usual_exits.count && variant->usual_range.low == call->whole.low &&
                         variant->usual_range.high == call->whole.high &&
                         variant->predictions++ < MAX_PREDICTIONS && add_given(call, &variant->usual_exits);
    os_unlock(&call->site->site.mutex);
    call->gave_back = call->is_predicted;
    return call->is_predicted ? start_turn(call, TURN_EXITS) : TURN_NONE;
}

// The JVM runs the elements that exited first, so that an exception ends the call at once. If there is
// none, the device then runs the others again, from the heap as it is by then.
static Turn give_exits(StreamCall *call, Range slab, const struct jw_exit_log *log, const Reason *reason) {
    bool probes = (reason->kind == REASON_NOT_READY && retry_for_classes(call->site, call->variant)) ||
                  (reason->kind == REASON_FIELD_WRITE && call->launches == 1);
    double left = range_size(slab) - (double)call->given.count;
    double tolerated = MIN(engine.options.force ? left : left / USUAL_EXIT_DIVISOR,
                           JW_MAX_EXITS - (double)call->given.count);
    ElementSet exited = {0};
    bool listed = element_set_of_exits(&exited, log);
    if (probes) exited.count = MIN(exited.count, MIN(PROBES, (size_t)MAX(left / 2, 1)));
    bool is_search_over = log->status.found || slab.high < call->remaining.high;
    bool few = (probes || log->status.exit_count <= JW_MAX_EXITS) &&
               (((double)exited.count <= tolerated && (double)exited.count < left) ||
                (is_search_over && call->given.count + exited.count <= PROBES));

    // The device takes in one output of an element that the JVM has run.
    bool has_room =
        !call->plan.expands || call->plan.terminal == TERMINAL_EACH || call->plan.terminal == TERMINAL_FIND;
    bool goes_on = listed && few && has_room && call->launches < MAX_EXIT_ROUNDS && add_given(call, &exited);
    free(exited.at);
    if (!goes_on) return give_up_for(call, reason);

    Error why;
    site_describe(&call->site->site, reason, &why);
    site_explain(&call->site->site, reason, "gives some elements to the JVM: %s", why.text);
    return start_turn(call, TURN_EXITS);
}

static Turn handle_exits(StreamCall *call, Range slab, const struct jw_exit_log *log) {
    Variant *variant = call->variant;
    const Reason *reason = exits_main_reason(variant->program, log);
    if (reason->kind == REASON_RACE) {
        variant->lanes_have_collided = true;
        call->launches--;
        return TURN_NONE;
    }
    // What lies beyond the end of a search need not run, so it need not exit either.
    int64_t searched = (int64_t)~log->status.found + 1;
    if (log->status.found && searched <= slab.high - slab.low) {
        call->slab_limit = searched;
        call->launches--;
        return TURN_NONE;
    }
    if (reason->kind == REASON_NO_ROOM && call->growths++ < MAX_GROWTHS) {
        exits_grow(variant->program, log, variant->growth);
        call->launches--;
        return TURN_NONE;
    }
    call->gave_back = true;
    if (reason->by_chance && reason->kind != REASON_NOT_READY) {
        variant->unbuildable = true;
        return give_up_for(call, &(Reason){.kind = REASON_BY_CHANCE, .position = reason->position});
    }
    if (log->status.exit_count && reason->kind != REASON_NO_ROOM) return give_exits(call, slab, log, reason);
    if (reason->kind == REASON_NOT_READY) retry_for_classes(call->site, variant);
    return give_up_for(call, reason);
}

static void explain_success(StreamCall *call, const Estimate *estimate, bool resides) {
    const Program *whole = call->variant->program->whole;
    if (call->given.count) return;
    if (resides) {
        SITE_EXPLAIN(&call->site->site, "runs on the device, and its arrays stay there between calls");
        return;
    }
    if (!whole) {
        site_explain_verdict(&call->site->site, VERDICT_PAYS, estimate);
        return;
    }
    Error why;
    site_describe(&call->site->site, &whole->refusal, &why);
    site_explain(&call->site->site, whole, "runs on the device, but its last step on the JVM: %s", why.text);
}

static Turn deliver(StreamCall *call, const Decision *decision, const LaunchResult *result) {
    const Assessment *assessment = &decision->assessment;
    Variant *variant = call->variant;
    remember_exits(call);
    variant->cannot_reside |= call->given.count && !engine.options.force;
    variant->launches = variant->usual_exits.count ? 1 : call->launches;
    variant->setbacks = 0;
    if (assessment->layout.harvest_bytes)
        variant->harvest_share = (double)result->harvested_bytes / (double)assessment->layout.harvest_bytes;
    call->site->site.offloaded += !call->was_offloaded;
    call->site->speed.unchecked_calls += !call->was_offloaded;
    call->was_offloaded = true;
    call->site->site.gate.smallest = 0;
    call->site->site.resident += decision->resides;
    const JvmSpeed *speed = &call->site->speed;
    history_note_replaced(call->site->site.history, speed->samples ? decision->estimate.jvm : 0,
                          !speed->trusted);
    explain_success(call, &decision->estimate, decision->resides);

    Range slab = assessment->binding.values.elements;
    element_set_drop_up_to(&call->given, slab.high);
    call->launches = call->growths = 0;
    call->slab_limit = 0;
    call->outputs = result->outputs;
    call->ranges[0] = slab;
    call->range_count = 1;
    call->is_timed = call->takes_from_front = false;
    call->is_last_turn = slab.high == call->remaining.high;
    if (!call->is_last_turn) call->remaining.low = slab.high + 1;
    if (result->status == LAUNCH_BROKEN) return start_turn(call, TURN_BROKEN);
    return start_turn(call, terminal_folds(variant->program->terminal) ? TURN_TOTAL : TURN_OUTPUTS);
}

static void note_speed(const Decision *decision, const LaunchResult *result) {
    if (result->exits->status.found || result->kernel_nanos <= 0) return;
    decision->assessment.variant->kernel_nanos_per_cycle =
        engine.options.pretends_gpu ? DEVICE_THREAD_SLOWDOWN * CYCLE_NANOS
                                    : result->kernel_nanos / decision->assessment.kernel_cycles;
}

// Needs the site's mutex.
static Turn conclude(StreamCall *call, const Decision *decision, const LaunchResult *result) {
    if (result->status == LAUNCH_EXITED)
        return handle_exits(call, decision->assessment.binding.values.elements, result->exits);
    // Other processes may have taken memory since the slab was cut.
    if (result->status == LAUNCH_FAILED && !policy_has_room(decision->assessment.layout.size) &&
        call->growths++ < MAX_GROWTHS) {
        call->launches--;
        return TURN_NONE;
    }
    if (result->status == LAUNCH_FAILED) return give_up(call, &result->error);
    note_speed(decision, result);
    if (result->status != LAUNCH_TOO_SLOW) return deliver(call, decision, result);
    site_explain_verdict(&call->site->site, VERDICT_KERNEL_COSTS_MORE, &(Estimate){0});
    return give_rest(call, false);
}

static bool writes_heap(const Program *program) {
    EACH (slot, program->shape.slots)
        if (slot_is_marked(*slot)) return true;
    return false;
}

// From the heap as the JVM's replay leaves it.
static Turn start_again(StreamCall *call) {
    call->launches = 0;
    return chain_recover() ? TURN_NONE : start_turn(call, TURN_BROKEN);
}

// The call is tried again without residency.
static Turn recover(StreamCall *call) {
    call->variant->cannot_reside = true;
    return start_again(call);
}

// Claims a GPU and launches. The trip is left open, since the result's exits lie in that GPU's memory.
static bool set_out(const StreamCall *call, Decision *decision, Gpu *only, Trip *trip, LaunchResult *result) {
    Site *site = &call->site->site;
    const Estimate *estimate = &decision->estimate;
    bool force = engine.options.force, resides = decision->resides;
    double nanos =
        resides ? estimate->kernel + RESIDENT_CALL_NANOS : policy_device_nanos(estimate) - estimate->host;
    double jvm_nanos = force || resides ? HUGE_VAL : estimate->jvm;
    os_lock(&site->mutex);
    bool is_measured = call->variant->kernel_nanos_per_cycle > 0;
    os_unlock(&site->mutex);
    if (!watch_begin_trip(trip, (Claim){only, nanos, .jvm_nanos = jvm_nanos})) return false;
    LaunchOrder order = {.plan = &call->plan,
                         .given = &call->given,
                         .given_objects = call->given_objects,
                         .expected_nanos = estimate->kernel,
                         .allowed_nanos = engine.options.pretends_gpu ? HUGE_VAL : jvm_nanos,
                         .is_measured = force || is_measured,
                         .is_resident = resides,
                         .may_run_on = resides && is_measured && replay_length() % LONGEST_QUEUE != 0,
                         .stop_at_exit = call->launches == 0};
    profiler_enter(site, "stream");
    launch(trip->gpu, &decision->assessment, &order, result);
    profiler_leave();
    bool has_failed = result->status == LAUNCH_FAILED || result->status == LAUNCH_BROKEN;
    TripOutcome otherwise = has_failed ? TRIP_FAILED : TRIP_GIVEN_BACK;
    trip->outcome = result->status == LAUNCH_COMMITTED ? TRIP_KEPT : otherwise;
    trip->traffic = result->traffic;
    trip->phases = result->phases;
    return true;
}

Turn use_device(StreamCall *call, Decision *decision) {
    Site *site = &call->site->site;
    Variant *variant = call->variant;
    bool resides = decision->resides;
    if (resides && writes_heap(variant->program) && !replay_begin(&decision->assessment.binding))
        return recover(call);
    Trip trip;
    LaunchResult result;
    if (!set_out(call, decision, resides ? fleet_first() : NULL, &trip, &result))
        return resides ? recover(call) : give_rest(call, !engine.options.force);
    call->launches++;
    bool is_spoilt = resides && result.status != LAUNCH_COMMITTED;
    os_lock(&site->mutex);
    site_record_device_run(site, result.traffic, result.phases);
    const Reason *exit = is_spoilt && result.status == LAUNCH_EXITED
                             ? exits_main_reason(variant->program, result.exits)
                             : NULL;
    // Its successor may reside after all, and so may this kernel with one lane.
    if (exit && exit->kind == REASON_NOT_READY) retry_for_classes(call->site, variant);
    bool has_collided = exit && exit->kind == REASON_RACE;
    if (has_collided) variant->lanes_have_collided = true;
    Turn turn = is_spoilt ? TURN_NONE : conclude(call, decision, &result);
    os_unlock(&site->mutex);
    watch_end_trip(&trip, site);
    return has_collided ? start_again(call) : is_spoilt ? recover(call) : turn;
}

void run_share(StreamCall *call, Share *share, Gpu *gpu) {
    Site *site = &call->site->site;
    LaunchResult *result = &share->result;
    Trip trip;
    if (!set_out(call, &share->decision, gpu, &trip, result)) return;
    share->is_committed = result->status == LAUNCH_COMMITTED || result->status == LAUNCH_BROKEN;
    os_lock(&site->mutex);
    site_record_device_run(site, result->traffic, result->phases);
    if (share->is_committed || result->status == LAUNCH_TOO_SLOW) note_speed(&share->decision, result);
    os_unlock(&site->mutex);
    watch_end_trip(&trip, site);
}

Turn deliver_share(StreamCall *call) {
    const Share *share = split_take_committed(&call->split);
    if (!share) return TURN_NONE;
    call->variant = share->decision.assessment.variant;
    call->launches = 1;
    os_lock(&call->site->site.mutex);
    Turn turn = deliver(call, &share->decision, &share->result);
    os_unlock(&call->site->site.mutex);
    return turn;
}
