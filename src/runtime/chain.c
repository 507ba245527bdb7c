#include "runtime/chain.h"

#include "runtime/background.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/foresight/foresight.h"
#include "runtime/profiler.h"
#include "runtime/replay.h"
#include "runtime/residents.h"
#include "runtime/rosters.h"
#include "runtime/scope.h"
#include "runtime/tunables.h"
#include "runtime/watch.h"

#include <math.h>

enum {
    MAX_SITES = 32,
    LONGEST_PAUSE = 12, // as a power of two, in calls
    FRUITLESS_CALLS = 32,
    ROUNDS_TO_ASK = 3,
    MAX_REPLAY = 8192,
    CALL_BYTES = 1024, // of a pipeline's objects, which a replay would need
    MAX_LOGGED_BYTES = 64 << 20,
    LOG_ADVANTAGE = 8 // to log a byte costs as much as to bring back this many
};

static atomic_bool is_taken;
static _Atomic int64_t serial = 1; // of the running chain, or else of the next
static _Thread_local bool is_mine, is_between_calls;

static struct {
    StreamSite *sites[MAX_SITES], *last_site;
    int site_count, calls, promising_calls;
    double saving; // that residency has made, or would have
    double credit; // the part of it since a site was last found unready
    double made;   // the part of it that is real
    bool is_promising, has_resided, watches_heap, is_in_gap;
    bool lacks_kernel;
    bool waits; // for its kernels, and so is cut short
    int64_t checkpoint;
    double allocated, heap_room; // bytes
    double room_at_gap;          // the heap's, at the last one
} chain;

static double round_trip_nanos(void) {
    return residents_round_trip_nanos() + 4 * CALL_NANOS;
}

static double gain_of(const Estimate *estimate) {
    return MIN(estimate->sure_jvm, policy_device_nanos(estimate)) - estimate->kernel - RESIDENT_CALL_NANOS;
}

static bool can_reside(const Assessment *assessment) {
    const Variant *variant = assessment->variant;
    return !variant->program->refused && variant->program->can_reside && !variant->cannot_reside &&
           !variant->unbuildable && !assessment->is_blocked;
}

bool chain_needs_every_site(void) {
    return is_mine && chain.is_promising;
}

bool chain_wants_device(StreamSite *site, const Assessment *assessment, const Estimate *estimate) {
    if (!can_reside(assessment)) return false;
    // A small gain may be gone once the JIT compiler has done its work, so the JVM is timed again.
    if (!is_mine && site->speed.unchecked_calls &&
        estimate->sure_jvm < GAIN_NEEDED_WHEN_COLD * (estimate->kernel + RESIDENT_CALL_NANOS))
        site->chain_pays = false;
    // The arrays would come straight back for a step whose kernel is still being built.
    if (!is_mine)
        return site->chain_pays && !is_taken && !(site->chain_lacked_kernel && background_is_busy());
    if (engine.options.force) return true;
    if (residents_are_on_device()) return estimate->kernel < estimate->jvm + round_trip_nanos();
    return chain.credit >= CHAIN_CREDIT * round_trip_nanos() || (site->chain_pays && chain.calls <= 1);
}

bool chain_hides_inputs(const Assessment *assessment) {
    return is_mine && assessment->variant && !assessment->variant->program->refused &&
           residents_hide_inputs(&assessment->binding);
}

bool chain_take(void) {
    if (is_mine || atomic_exchange(&is_taken, true)) return is_mine;
    chain = (__typeof__(chain)){.checkpoint = os_nanos()};
    return is_mine = true;
}

bool chain_is_running(int64_t number) {
    return number == serial;
}

bool chain_could_pay(const Estimate *estimate) {
    return gain_of(estimate) >= estimate->kernel / 4 + RESIDENT_CALL_NANOS;
}

static bool is_worth_starting(StreamSite *site, const Estimate *estimate) {
    if (engine.options.force) return true;
    if (!chain_could_pay(estimate)) return false;
    os_lock(&site->site.mutex);
    // A first look does not wait for the background thread, so that all of a loop's kernels are built at
    // once.
    bool waits = site->was_watched && background_is_busy(), pauses = site->calls_without_chain > 0;
    site->calls_without_chain -= pauses && !waits;
    site->was_watched = true;
    os_unlock(&site->site.mutex);
    return !waits && !pauses;
}

static void add_site(StreamSite *site) {
    for (int index = 0; index < chain.site_count; index++)
        if (chain.sites[index] == site) return;
    if (chain.site_count < MAX_SITES) chain.sites[chain.site_count++] = site;
}

bool chain_note(StreamSite *site, const Assessment *assessment, const Estimate *estimate, bool resides) {
    is_between_calls = false;
    bool is_known = assessment->variant;
    if (is_known && !can_reside(assessment)) return false;
    if (!is_mine && !(is_known && (resides || is_worth_starting(site, estimate)) && chain_take()))
        return false;
    if (is_known && !residents_note(assessment)) return false;
    double gain = is_known ? gain_of(estimate) : 0, cost = round_trip_nanos();
    add_site(site);
    chain.calls++;
    chain.saving += gain;
    chain.credit += gain;
    chain.made += resides ? gain : 0;
    chain.has_resided |= resides;
    chain.lacks_kernel |= !assessment->kernel;
    chain.is_promising |= resides || (chain.calls > 1 && chain.saving > cost);
    if (chain.is_promising && !assessment->kernel && engine_state() == ENGINE_READY)
        chain.credit = MIN(chain.credit, cost);
    chain.promising_calls += chain.is_promising;
    // A survey has seen enough once the chain would go to the device.
    if (engine.options.survey && chain.calls > FRUITLESS_CALLS / 4 && chain.credit >= CHAIN_CREDIT * cost)
        return false;
    if (engine.options.force || chain.calls < FRUITLESS_CALLS) return true;
    // Watching a loop slows it down, so that stops once each site has had time to ask for its kernel.
    chain.waits = chain.promising_calls > ROUNDS_TO_ASK * chain.site_count && background_is_busy() &&
                  !residents_are_on_device();
    return chain.saving > 0 && !chain.waits;
}

// The JVM's streams must not find this thread's chain while it replays them.
static bool replay(void) {
    bool can_replay =
        !replay_has_gaps() || ((!chain.is_in_gap || rosters_are_current()) && residents_log_loose(false));
    is_mine = false;
    bool replayed = can_replay && replay_run();
    is_mine = true;
    replay_forget();
    residents_drop();
    return replayed;
}

bool chain_recover(void) {
    replay_end(NULL);
    return !is_mine || replay();
}

static bool flush(bool only_loose) {
    if (!replay_length()) return true;
    Site *site = &chain.last_site->site;
    Error error = {"the device failed"};
    int64_t start = os_nanos();
    double waited = 0;
    profiler_enter(site, "copy back");
    Trip trip;
    bool claimed =
             watch_begin_trip(&trip, (Claim){fleet_first(), round_trip_nanos() / 2, .jvm_nanos = HUGE_VAL}),
         flushed = claimed && residents_flush(only_loose, &trip.traffic, &waited, &error);
    // What was queued before a failure must not run into the next call.
    if (claimed && !flushed) workspace_drain(trip.gpu, &(Error){0});
    profiler_leave();
    double nanos = os_lap(&start);
    trip.outcome = flushed ? TRIP_KEPT : TRIP_FAILED;
    trip.phases = (Phases){.kernel = waited, .commit = nanos - waited};
    trip.only_copies_back = true;
    if (claimed) watch_end_trip(&trip, site);
    os_lock(&site->mutex);
    site_record_flush(site, trip.traffic, nanos, waited);
    if (!flushed) site_explain_failure(site, &error);
    os_unlock(&site->mutex);
    if (flushed && only_loose) return true;
    chain.checkpoint = start;
    if (flushed) replay_forget();
    return flushed || replay();
}

bool chain_bring_home(void) {
    return !is_mine || !residents_are_on_device() || chain_end();
}

// Until its tables are listed, a chain cannot see that the host touches their objects, so it may promise much
// and break at once. The loop is then left alone for long enough that the next such attempt hardly shows.
static int pause_after_waste(int wasted_chains, double cost) {
    double gain = MAX(chain.saving / MAX(chain.calls, 1), RESIDENT_CALL_NANOS);
    return (int)MIN(WASTE_PAUSE * (1 << wasted_chains) * cost / gain, INT32_MAX);
}

// Later chains through these sites start on the device if this one paid, and are put off if it did not.
static void record_history(void) {
    double cost = round_trip_nanos();
    bool would_pay = chain.calls > 1 && chain.saving >= CHAIN_PAYS * cost && !engine.options.force;
    bool was_wasted = would_pay && chain.has_resided && chain.made < cost;
    if (chain.waits && !would_pay) return;
    for (int index = 0; index < chain.site_count; index++) {
        StreamSite *site = chain.sites[index];
        os_lock(&site->site.mutex);
        if (chain.made >= cost) site->wasted_chains = 0;
        if (was_wasted) site->wasted_chains = MIN(site->wasted_chains + 1, LONGEST_PAUSE);
        bool paid = would_pay && !(was_wasted && site->wasted_chains >= 2);
        // The last steps of a loop may be too few to pay, and still say little about its next run.
        site->fruitless_chains = paid ? 0 : MIN(site->fruitless_chains + 1, LONGEST_PAUSE);
        site->chain_lacked_kernel = chain.lacks_kernel;
        site->chain_pays = paid || (site->chain_pays && site->fruitless_chains < 2 && !was_wasted);
        site->calls_without_chain = site->fruitless_chains < 2 ? 0 : 1 << site->fruitless_chains;
        if (was_wasted && !paid) site->calls_without_chain = pause_after_waste(site->wasted_chains, cost);
        os_unlock(&site->site.mutex);
    }
}

bool chain_end(void) {
    if (!is_mine) return true;
    is_between_calls = false;
    record_history();
    bool is_whole = flush(false);
    residents_drop();
    foresight_forget();
    if (chain.watches_heap) engine.host->stack->watch_heap(false);
    is_mine = false;
    serial++;
    is_taken = false;
    return is_whole;
}

// A checkpoint bounds what a failure could make the JVM do again.
static bool needs_checkpoint(void) {
    return replay_length() >= MAX_REPLAY ||
           (double)(os_nanos() - chain.checkpoint) > MAX(CHECKPOINT_NANOS, 50 * round_trip_nanos());
}

// A chain keeps objects alive that the program has dropped, so it must end well before the heap could fill.
static bool has_room_for(double bytes) {
    chain.allocated += bytes;
    if (chain.allocated <= UNCHECKED_HEAP_BYTES) return true;
    if (chain.heap_room == 0) chain.heap_room = (double)engine.host->tables->heap_room();
    return chain.allocated <= chain.heap_room / 4;
}

bool chain_make_room(double bytes) {
    return !is_mine || has_room_for(bytes) || chain_end();
}

// Leaves the heap up to date but for the named arrays. The program may then change the loose ones, so a
// replay needs them as they were, unless a checkpoint is cheaper.
static bool open_gap(const Looseness *loose) {
    bool logs = loose->placed_bytes * LOG_ADVANTAGE <= loose->named_dirty_bytes && replay_length() &&
                replay_contents_bytes() + loose->placed_bytes <= MAX_LOGGED_BYTES &&
                residents_log_loose(true);
    if ((!logs || loose->placed_bytes) && !flush(logs)) return false;
    residents_evict_loose();
    replay_note_gap();
    foresight_forget();
    double cost = loose->has_loose ? loose->nanos + CALL_NANOS : 0;
    chain.saving -= cost;
    chain.credit -= cost;
    chain.made -= chain.has_resided ? cost : 0;
    return chain.is_in_gap = true;
}

// What a gap allocates cannot be foreseen, so it is counted afterwards.
static double heap_growth_since_gap(void) {
    double before = chain.room_at_gap;
    chain.room_at_gap = (double)engine.host->tables->heap_room();
    return MAX(before - chain.room_at_gap, 0);
}

static ChainOutcome look_ahead(JavaObject result) {
    Looseness loose = scope_is_open() ? residents_looseness() : (Looseness){0};
    bool is_sure = (!loose.has_named || loose.has_loose) && foresee_next_stream(result, residents_guard);
    if (!is_sure && !loose.has_named) return CHAIN_ENDED;
    if (!has_room_for((is_sure ? foreseen_bytes() : heap_growth_since_gap()) + CALL_BYTES))
        return CHAIN_ENDED;
    if ((needs_checkpoint() && !flush(false)) || (!is_sure && !open_gap(&loose))) return CHAIN_BROKEN;
    if (!replay_length() || chain.watches_heap || !is_sure) return CHAIN_GOES_ON;
    chain.watches_heap = engine.host->stack->watch_heap(true);
    return chain.watches_heap ? CHAIN_GOES_ON : CHAIN_ENDED;
}

ChainOutcome chain_settle(StreamSite *site, JavaObject call, JavaObject result, bool looks_ahead) {
    if (!is_mine) return CHAIN_ENDED;
    chain.last_site = site;
    replay_end(call);
    ChainOutcome outcome =
        looks_ahead && engine.host->stack->may_look_ahead() ? look_ahead(result) : CHAIN_ENDED;
    is_between_calls = outcome == CHAIN_GOES_ON;
    if (is_between_calls) atomic_store_explicit(&site->last_chain, serial, memory_order_release);
    return is_between_calls || chain_end() ? outcome : CHAIN_BROKEN;
}

bool chain_resume(void) {
    if (!is_mine || !chain.is_in_gap) return true;
    if (!rosters_are_current()) return chain_end();
    chain.is_in_gap = false;
    return true;
}

void chain_interrupt(void) {
    if (is_between_calls) chain_end();
}
