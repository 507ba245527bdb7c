#include "runtime/background.h"
#include "runtime/engine.h"
#include "runtime/stream_call.h"
#include "runtime/survey/survey.h"
#include "runtime/sweep.h"
#include "runtime/tunables.h"
#include "runtime/watch.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SAMPLING = 128,
    COLD_FINISH = 8, // times as long as later ones may a terminal take while it is interpreted
    LONGEST_INTERLEAVED = 1 << 16,
    LONGEST_SIT_OUT = 10 // as a power of two, in calls
};

StreamSite *stream_site_new(JavaObject classes) {
    int32_t count = engine.host->world->length(classes);
    StreamSite *site = site_new(sizeof *site + (size_t)count * sizeof(JavaObject), "stream");
    if (!site) return NULL;
    site->classes = (JavaObject *)(site + 1);
    for (int32_t index = 0; index < count; index++) {
        JavaObject type = engine.host->world->read_element(classes, index);
        site->classes[site->class_count] = type ? engine.host->tables->weaken(type) : NULL;
        if (site->classes[site->class_count]) site->class_count++;
    }
    sweep_note_new_site();
    return site;
}

static void count_call(Site *site) {
    if (!site->calls++) engine.host->find_caller(&site->place);
}

void stream_decline(StreamSite *site, const char *why) {
    if (engine_is_own_thread()) return;
    os_lock(&site->site.mutex);
    count_call(&site->site);
    if (!site_close_if_off(&site->site)) site_explain(&site->site, why, "stays on the JVM: %s", why);
    site->site.gate.smallest = INT64_MAX;
    os_unlock(&site->site.mutex);
}

StreamCall *stream_begin(StreamSite *site, Plan plan, Range elements) {
    if (engine_is_own_thread()) return NULL;
    StreamCall *call = plan_convert(&plan, engine.host->world->retain) ? calloc(1, sizeof *call) : NULL;
    Range *ranges = call ? malloc(FRONTS * sizeof *ranges) : NULL;
    if (!ranges) {
        plan_release(&plan, engine.host->world);
        free(call);
        return NULL;
    }
    *call =
        (StreamCall){.site = site, .plan = plan, .whole = elements, .remaining = elements, .ranges = ranges};
    call->start = os_nanos();
    for (int front = 0; front < FRONTS; front++) call->later[front] = EMPTY_RANGE;
    os_lock(&site->site.mutex);
    count_call(&site->site);
    site->open_calls++;
    call->is_cold = site->site.jvm_nanos < HOT_SITE_NANOS && !engine.options.force;
    os_unlock(&site->site.mutex);
    return call;
}

// Calls like one that has clearly belonged on the JVM pass unseen too, for a while. So do most of those that
// make a site hot, which are taken to last as long as this one.
static void set_gate(const StreamCall *call, double nanos) {
    Gate *gate = &call->site->site.gate;
    double smallest = UNSEEN_CALL_NANOS / stream_site_jvm_nanos(call->site, 1);
    double spell = call->is_hopeless ? UNSEEN_SPELL_NANOS : call->is_cold ? HOT_SITE_NANOS / 4 : 0;
    // A report ranks sites by their time, and beside a long call a look costs little.
    bool is_reported = call->site->site.history && call->is_hopeless && nanos >= REPORTED_CALL_NANOS;
    bool passes = call->turn == TURN_WHOLE && nanos < spell && !is_reported;
    int64_t period = LONGEST_SAMPLING;
    while (passes && (double)period * nanos > spell) period /= 2;
    if (passes && !call->is_hopeless) call->site->site.jvm_nanos += (double)(period - 1) * nanos;
    gate->smallest =
        (int64_t)MIN(passes ? MAX(smallest, 1.25 * range_size(call->whole) + 1) : smallest, 1e18);
    gate->sampling_mask = period - 1;
}

static void measure_jvm(StreamCall *call, int64_t done) {
    StreamSite *site = call->site;
    int64_t nanos = os_nanos() - call->turn_start;
    os_lock(&site->site.mutex);
    bool finishes = call->turn == TURN_OUTPUTS || call->turn == TURN_TOTAL;
    history_add(site->site.history, finishes ? ACTIVITY_FINISH : ACTIVITY_JVM, call->turn_start + nanos,
                (double)(nanos - call->nanos_counted), 0);
    if (finishes)
        call->variant->finish_nanos =
            (double)nanos / range_size(call->ranges[0]) / (call->variant->finish_nanos < 0 ? COLD_FINISH : 1);
    else
        site->site.jvm_nanos += (double)(nanos - call->nanos_counted);
    call->nanos_counted = nanos;
    if (call->is_timed && done > 0 && !engine.options.force && engine_state() != ENGINE_OFF) {
        call->turn_cycles = MAX(call->turn_cycles, site->cycles_per_element);
        policy_record(&site->speed, (double)done * MAX(call->turn_cycles, 1), (double)nanos,
                      call->was_measured);
        call->was_measured = true;
        set_gate(call, (double)nanos);
    }
    os_unlock(&site->site.mutex);
}

Turn start_turn(StreamCall *call, Turn turn) {
    call->turn = turn;
    call->turn_start = os_nanos();
    call->nanos_counted = 0;
    call->turn_cycles = 0;
    return turn;
}

// The JVM's own way keeps a single element on the calling thread, and does not say where a search ended.
Turn give_rest(StreamCall *call, bool interruptible) {
    interruptible &= !call->given.count && !range_is_point(call->remaining);
    bool is_whole = !interruptible && !call->given.count && call->remaining.low == call->whole.low &&
                    call->remaining.high == call->whole.high;
    call->range_count = element_set_gaps(&call->given, call->remaining, call->ranges);
    call->is_timed = !call->given.count && !(is_whole && call->plan.terminal == TERMINAL_FIND);
    call->takes_from_front = interruptible;
    call->is_last_turn = !interruptible;
    return start_turn(call, interruptible ? TURN_INTERRUPTIBLE : is_whole ? TURN_WHOLE : TURN_RANGES);
}

// The JIT compiler leaves out the paths that it has not seen taken, and starts again when it meets one. The
// first elements are often unlike the others, so it is shown several places at once. Each leaves the device a
// separate launch.
static Turn give_rest_on_fronts(StreamCall *call) {
    Range rest = call->remaining;
    int64_t share = (rest.high - rest.low + 1) / FRONTS;
    Turn turn = give_rest(call, true);
    if (turn != TURN_INTERRUPTIBLE || !share) return turn;
    for (int front = 0; front < FRONTS; front++)
        call->ranges[front] = (Range){rest.low + front * share, rest.low + (front * share + share - 1)};
    call->ranges[FRONTS - 1].high = rest.high;
    call->range_count = FRONTS;
    return turn;
}

static Turn give_first(StreamCall *call, int64_t count) {
    if (call->given.count) return give_rest(call, false);
    call->ranges[0] = (Range){call->remaining.low, call->remaining.low + count - 1};
    call->range_count = 1;
    call->is_timed = false;
    call->takes_from_front = true;
    return start_turn(call, TURN_RANGES);
}

// With the option interleave the JVM takes this many elements at each end, and the device two slabs between.
static int64_t interleaved_share(const StreamCall *call) {
    return engine.options.interleave ? (int64_t)MIN(range_size(call->whole) / 4, LONGEST_INTERLEAVED) : 0;
}

// The second slab comes as what a later front has left would.
static Turn start_interleaved(StreamCall *call, int64_t share) {
    call->later[0] = (Range){call->whole.low + 2 * share, call->whole.high};
    call->remaining.high = call->later[0].low - 1;
    return give_first(call, share);
}

// A search looks a few times as far ahead as it has come.
static Portion portion_of(const StreamCall *call, Range elements) {
    double searched = (double)(elements.low - call->whole.low);
    int64_t most = call->plan.terminal == TERMINAL_FIND
                       ? (int64_t)MIN(FIRST_SEARCHED_SLAB + 4 * searched, LARGEST_SLAB)
                       : INT64_MAX;
    int64_t share = interleaved_share(call), left = elements.high - elements.low + 1;
    if (share) most = MIN(most, call->was_offloaded ? MAX(left - share, 1) : MIN(share, left));
    bool runs_users_code = call->plan.terminal == TERMINAL_REDUCE && !call->plan.commutes;
    return (Portion){&call->plan, elements, call->slab_limit ? call->slab_limit : most,
                     call->turn == TURN_NONE && !call->is_noted && !runs_users_code && call->plan.may_chain &&
                         watch_allows_offload()};
}

static void note_obstacle(StreamCall *call, const Assessment *assessment) {
    Variant *variant = call->variant;
    os_lock(&call->site->site.mutex);
    if (variant->calls_to_sit_out) {
        variant->calls_to_sit_out--;
    } else if (assessment->is_blocked &&
               (call->growths || assessment->obstacle.kind == REASON_MANY_OBJECTS)) {
        // Finding that out took time, and a later call may need less.
        site_describe(&call->site->site, &assessment->obstacle, &variant->setback);
        for (int exit = 0; exit <= variant->program->graph.exits.count; exit++) variant->growth[exit] = 1;
        call->is_set_back = true;
    }
    os_unlock(&call->site->site.mutex);
}

static Turn use_jvm(StreamCall *call, const Decision *decision) {
    if (decision->choice == CHOICE_JVM_FIRST) return give_first(call, 1);
    if (call->variant) note_obstacle(call, &decision->assessment);
    bool interruptible = decision->choice == CHOICE_JVM_FOR_NOW && !decision->is_short;
    return interruptible && call->is_cold && call->turn == TURN_NONE ? give_rest_on_fronts(call)
                                                                     : give_rest(call, interruptible);
}

// Returns whether the heap is up to date, if it needs to be.
static bool note_in_chain(StreamCall *call, const Decision *decision, Portion rest) {
    bool resides = decision->resides && decision->choice == CHOICE_DEVICE;
    if (!resides && !chain_bring_home()) return false;
    if (!call->is_noted)
        call->looks_ahead =
            rest.may_reside && chain_note(call->site, &decision->assessment, &decision->estimate, resides);
    call->is_noted = true;
    // The call may need the memory of arrays that only the chain still holds.
    return resides || call->looks_ahead || chain_end();
}

// TURN_NONE if it should be tried again.
static Turn try_turn(StreamCall *call) {
    Decision decision;
    Portion rest = portion_of(call, call->remaining);
    bool is_first = call->turn == TURN_NONE && !call->is_noted;
    decide(&decision, call->site, rest, call->whole);
    call->variant = decision.assessment.variant;
    Turn turn = note_in_chain(call, &decision, rest) ? TURN_NONE : start_turn(call, TURN_BROKEN);
    if (turn == TURN_NONE && decision.choice == CHOICE_DEVICE && is_first && !decision.resides)
        turn = give_usual_exits(call);
    if (turn == TURN_NONE && decision.choice == CHOICE_DEVICE && split_slab(call, &decision, rest)) {
        turn = deliver_share(call);
    } else if (turn == TURN_NONE &&
               (decision.choice != CHOICE_DEVICE || confirm(&decision, call->site, rest, call->whole))) {
        call->may_become_ready = decision.choice == CHOICE_JVM_FOR_NOW || !call->site->variants;
        call->variant = decision.assessment.variant;
        call->is_hopeless =
            decision.is_hopeless || (decision.choice == CHOICE_JVM_FOR_NOW && background_is_busy());
        turn = decision.choice == CHOICE_DEVICE ? use_device(call, &decision) : use_jvm(call, &decision);
    }
    assessment_release(&decision.assessment);
    return turn;
}

// Many searches are over sooner than a launch, so each starts on the JVM.
static Turn start_search(StreamCall *call) {
    os_lock(&call->site->site.mutex);
    bool is_hopeless = call->site->is_hopeless || site_close_if_off(&call->site->site);
    if (!call->site->site.decision) site_explain_small_call(&call->site->site);
    call->site->is_hopeless &= call->site->site.calls % LONGEST_SAMPLING != 0;
    os_unlock(&call->site->site.mutex);
    return give_rest(call, !is_hopeless);
}

// A search is taken to have gone through all elements, so its time for each is too low, if anything.
static Turn start_surveyed(StreamCall *call) {
    call->looks_ahead = survey_watch_call(call->site, portion_of(call, call->whole));
    os_lock(&call->site->site.mutex);
    call->is_hopeless = call->site->survey.judged_at > 0 &&
                        stream_site_jvm_nanos(call->site, range_size(call->whole)) < SMALL_CALL_NANOS;
    os_unlock(&call->site->site.mutex);
    call->is_cold = false;
    Turn turn = give_rest(call, false);
    call->is_timed = true;
    return turn;
}

// Also if it would have to wait its turn.
static bool would_choose_device(StreamCall *call, Range elements) {
    Decision decision;
    decide(&decision, call->site, portion_of(call, elements), call->whole);
    assessment_release(&decision.assessment);
    os_lock(&call->site->site.mutex);
    call->site->is_hopeless = decision.is_hopeless;
    os_unlock(&call->site->site.mutex);
    return decision.choice == CHOICE_DEVICE &&
           claims_wait_nanos() <= MAX(decision.estimate.jvm - policy_device_nanos(&decision.estimate), 0);
}

// The last turn ended without an exception.
static void finish(StreamCall *call) {
    if (engine.options.survey) survey_timed_call(call->site, portion_of(call, call->whole));
    if (engine.options.force || engine.options.survey) return;
    if (call->plan.terminal == TERMINAL_FIND) {
        bool was_quick = (double)(os_nanos() - call->start) < QUICK_SEARCH_NANOS;
        call->site->site.gate.smallest = was_quick ? INT64_MAX - 1 : 0;
        call->site->site.gate.sampling_mask = LONGEST_SAMPLING - 1;
        call->may_become_ready = false;
    }
    // With this call's time known, the next one may be prepared for.
    if (call->may_become_ready) would_choose_device(call, call->whole);
    if (!call->is_set_back) return;
    os_lock(&call->site->site.mutex);
    call->variant->setbacks = MIN(call->variant->setbacks + 2, LONGEST_SIT_OUT);
    call->variant->calls_to_sit_out = 1 << call->variant->setbacks;
    os_unlock(&call->site->site.mutex);
}

static void end_turn(StreamCall *call, int64_t done) {
    measure_jvm(call, done);
    call->gave_back = false;
    engine.host->world->release(call->outputs);
    call->outputs = NULL;
}

static bool take_later(StreamCall *call) {
    for (Range *next = call->later; next < call->later + FRONTS; next++) {
        if (range_is_empty(*next)) continue;
        call->remaining = *next;
        *next = EMPTY_RANGE;
        return true;
    }
    return false;
}

// Moves `remaining` past the last turn's elements. Returns whether there are any more.
static bool advance(StreamCall *call, int64_t done) {
    if (call->turn == TURN_INTERRUPTIBLE && call->range_count > 1) {
        memcpy(call->later, call->ranges, call->range_count * sizeof(Range));
    } else if (!call->is_last_turn) {
        if (!call->takes_from_front) return true;
        if (done <= call->remaining.high - call->remaining.low) {
            call->remaining.low += done;
            return true;
        }
    }
    if (!split_advance(&call->split, &call->remaining) && !take_later(call)) return false;
    call->given.count = 0;
    call->is_last_turn = false;
    return true;
}

Turn stream_next(StreamCall *call, int64_t done) {
    if (call->turn != TURN_NONE) {
        end_turn(call, done);
        bool stays_on_jvm = call->turn == TURN_RANGES && call->is_last_turn;
        if (!advance(call, done)) return call->turn = TURN_NONE;
        if (deliver_share(call) != TURN_NONE) return call->turn;
        if (stays_on_jvm) return give_rest(call, false);
    }
    if (call->turn == TURN_NONE && !chain_resume()) return start_turn(call, TURN_BROKEN);
    if (engine.options.survey) return start_surveyed(call);
    int64_t share = interleaved_share(call);
    bool searches = call->plan.terminal == TERMINAL_FIND && !engine.options.force;
    if (call->turn == TURN_NONE && (share || searches))
        return !chain_end() ? start_turn(call, TURN_BROKEN)
               : share      ? start_interleaved(call, share)
                            : start_search(call);
    if (share && call->was_offloaded && range_size(call->remaining) <= (double)share)
        return give_rest(call, false);
    Turn turn;
    while ((turn = try_turn(call)) == TURN_NONE) continue;
    return turn;
}

Range *stream_ranges(StreamCall *call, size_t *count) {
    *count = call->range_count;
    return call->ranges;
}

bool stream_should_stop(StreamCall *call, int64_t done) {
    measure_jvm(call, done);
    Range remaining = call->remaining;
    if (done > remaining.high - remaining.low) return false;
    remaining.low += done;
    os_lock(&call->site->site.mutex);
    bool is_nearly_done = stream_site_jvm_nanos(call->site, range_size(remaining)) < SMALL_CALL_NANOS;
    os_unlock(&call->site->site.mutex);
    return !is_nearly_done && would_choose_device(call, remaining);
}

bool stream_give(StreamCall *call, int64_t element, int64_t word, JavaObject objects) {
    *element_set_find(&call->given, element) = (struct jw_given){element, true, word};
    if (!objects) return true;
    engine.host->world->release(call->given_objects);
    call->given_objects = engine.host->world->retain(objects);
    return call->given_objects;
}

JavaObject stream_outputs(const StreamCall *call) {
    return call->outputs;
}

ChainOutcome stream_end(StreamCall *call, int64_t done, JavaObject stub, JavaObject result) {
    if (done >= 0 && call->turn != TURN_NONE) end_turn(call, done);
    if (done >= 0) finish(call);
    os_lock(&call->site->site.mutex);
    call->site->site.faulted += call->gave_back && !call->was_offloaded;
    os_unlock(&call->site->site.mutex);
    split_release(&call->split);
    ChainOutcome outcome = chain_settle(call->site, stub, result, call->looks_ahead && done >= 0);
    call->site->open_calls--;
    plan_release(&call->plan, engine.host->world);
    engine.host->world->release(call->given_objects);
    engine.host->world->release(call->outputs);
    free(call->given.at);
    free(call->ranges);
    free(call);
    return outcome;
}
