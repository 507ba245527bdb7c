#include "runtime/sort.h"

#include "base/builtins.h"
#include "runtime/background.h"
#include "runtime/device_sort.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/parts.h"
#include "runtime/sortedness.h"
#include "runtime/survey/survey.h"
#include "runtime/tunables.h"
#include "runtime/watch.h"

#include <math.h>
#include <stdlib.h>

struct SortSite {
    Site site;
    JavaType type;
    JvmSpeed speeds[2]; // of sort and of parallelSort
    double kernel_nanos_per_byte;
    size_t largest;
    bool prepared, unable;
};

typedef struct {
    Job job;
    SortSite *site;
    size_t count;
} Preparation;

SortSite *sort_site_new(JavaType type) {
    SortSite *site = site_new(sizeof *site, "sort");
    if (!site) return NULL;
    site->type = type;
    site->kernel_nanos_per_byte = SORT_NANOS_PER_BYTE;
    return site;
}

static bool is_forced(void) {
    return engine.options.force || engine.options.sort == SORT_ALWAYS;
}

static double comparisons(size_t count) {
    return (double)count * (64 - leading_zeroes(count));
}

static void prepare(Job *job) {
    const Preparation *preparation = (Preparation *)job;
    SortSite *site = preparation->site;
    Error error;
    bool tried = background_start_device() && claim_wait_for(fleet_first());
    bool able = tried && device_sort_prepare(fleet_first(), site->type, preparation->count, &error);
    if (tried) claim_release(fleet_first());
    os_lock(&site->site.mutex);
    site->prepared = able;
    site->unable = tried && !able;
    if (site->unable) site_explain_failure(&site->site, &error);
    site_close_if_off(&site->site);
    site->site.jobs = 0;
    os_unlock(&site->site.mutex);
}

static void prepare_and_free(Job *job) {
    if (background_put_off(job, START_PAUSE_NANOS)) return;
    prepare(job);
    free(job);
}

static void post_preparation(SortSite *site, size_t count) {
    if (site->site.jobs) return;
    Preparation *preparation = malloc(sizeof *preparation);
    if (!preparation) return;
    *preparation = (Preparation){{.run = prepare_and_free}, site, count};
    site->site.jobs = background_post(&preparation->job);
    if (!site->site.jobs) free(preparation);
}

// Needs the site's mutex.
static Estimate estimate_sort(const SortSite *site, size_t count, bool parallel, bool looks_sorted) {
    size_t bytes = count * type_size(site->type), pieces = device_sort_piece_count(site->type, count);
    const JvmSpeed *speed = &site->speeds[parallel];
    return (Estimate){.jvm = looks_sorted ? SORTED_SCAN_NANOS * (double)count
                                          : speed->nanos_per_unit * comparisons(count),
                      .kernel = CALL_NANOS + site->kernel_nanos_per_byte * (double)bytes,
                      .host = pieces > 1 ? speed->nanos_per_unit * MERGE_COMPARISONS * comparisons(pieces) *
                                               (double)count / (double)pieces
                                         : 0,
                      .bytes = 2 * bytes,
                      .arrays = 1,
                      .memory = {.device = 2 * bytes / pieces, .host = bytes / pieces}};
}

// Needs the site's mutex.
static bool pays(SortSite *site, size_t count, bool parallel, bool looks_sorted) {
    const JvmSpeed *speed = &site->speeds[parallel];
    Estimate estimate = estimate_sort(site, count, parallel, looks_sorted);
    Verdict verdict = speed->samples || looks_sorted ? policy_judge(&estimate, speed) : VERDICT_MEASURE_AGAIN;
    if (verdict == VERDICT_PAYS && !site->prepared) verdict = VERDICT_PAYS_ONCE_PREPARED;
    if (verdict == VERDICT_PAYS_ONCE_PREPARED && site->site.jvm_nanos + estimate.jvm < HOT_SITE_NANOS) {
        SITE_EXPLAIN(&site->site,
                     "stays on the JVM: it has taken too little time to be worth starting the device");
        return false;
    }
    if (verdict == VERDICT_PAYS_ONCE_PREPARED) post_preparation(site, count);
    site_explain_verdict(&site->site, verdict, &estimate);
    return verdict == VERDICT_PAYS;
}

// Pieces are left to the JDK's sort, which finds the runs and merges them.
static SortOutcome sort_on_device(SortSite *site, ArrayPart keys, bool parallel, Claim claim) {
    DeviceSortResult result = device_sort(&site->site, keys, claim);
    if (!result.has_tried) return SORT_ON_JVM_TIMED;
    os_lock(&site->site.mutex);
    if (result.is_sorted) {
        site->site.offloaded++;
        // The JVM's merge of several pieces is not timed.
        const JvmSpeed *speed = &site->speeds[parallel];
        history_note_replaced(site->site.history,
                              result.pieces == 1 ? speed->nanos_per_unit * comparisons(keys.count) : 0,
                              !speed->trusted);
        site->kernel_nanos_per_byte = MAX(result.kernel_nanos - CALL_NANOS, 0) / (double)part_bytes(keys);
        site->speeds[0].unchecked_calls++;
        site->speeds[1].unchecked_calls++;
        site_explain_verdict(&site->site, VERDICT_PAYS, &(Estimate){0});
    } else {
        site_explain_failure(&site->site, &result.error);
    }
    os_unlock(&site->site.mutex);
    return result.is_sorted && result.pieces == 1 ? SORT_DONE : SORT_ON_JVM;
}

// Counts the call. Needs the site's mutex.
static bool is_candidate(SortSite *site, size_t count) {
    site->site.calls++;
    // One site serves all sorts of a type, so it goes by the place of the largest.
    if (count > 2 * site->largest) {
        site->largest = count;
        engine.host->find_caller(&site->site.place);
    }
    if (engine.options.sort == SORT_NEVER) {
        SITE_EXPLAIN(&site->site, "stays on the JVM: sorting on the device is disabled");
        site->site.gate.smallest = INT64_MAX;
        return false;
    }
    if (site_close_if_off(&site->site) || site->unable) return false;
    if (!is_forced()) site->site.gate.smallest = SMALLEST_SORT;
    if (watch_holds_back(&site->site)) return false;
    if (is_forced()) return true;
    if (site->largest < SMALLEST_SORT)
        SITE_EXPLAIN(&site->site, "stays on the JVM: too few keys to pay for the copies");
    return count >= SMALLEST_SORT;
}

SortOutcome sort_offer(SortSite *site, JavaObject array, size_t first, size_t count, bool parallel) {
    if (engine_is_own_thread()) return SORT_ON_JVM;
    ArrayPart keys = {array, site->type, first, count, NULL};
    os_lock(&site->site.mutex);
    bool candidate = is_candidate(site, count), prepared = site->prepared;
    os_unlock(&site->site.mutex);
    if (!candidate) return SORT_ON_JVM;

    if (is_forced()) {
        if (!prepared) background_run(&(Preparation){{.run = prepare}, site, 1}.job);
        SortOutcome outcome = sort_on_device(site, keys, parallel, (Claim){.jvm_nanos = HUGE_VAL});
        return outcome == SORT_DONE ? SORT_DONE : SORT_ON_JVM;
    }
    bool sorted_already = looks_sorted(keys);
    os_lock(&site->site.mutex);
    bool worthwhile = !engine.options.survey && pays(site, count, parallel, sorted_already);
    if (engine.options.survey && sorted_already && !site->site.decision)
        SITE_EXPLAIN(&site->site, "stays on the JVM: its keys are in order already");
    Estimate estimate = estimate_sort(site, count, parallel, sorted_already);
    os_unlock(&site->site.mutex);
    Claim claim = {NULL, policy_device_nanos(&estimate) - estimate.host, estimate.jvm, !parallel};
    if (worthwhile) return sort_on_device(site, keys, parallel, claim);
    return sorted_already ? SORT_ON_JVM : SORT_ON_JVM_TIMED;
}

void sort_measured(SortSite *site, size_t count, bool parallel, int64_t nanos) {
    os_lock(&site->site.mutex);
    site->site.jvm_nanos += (double)nanos;
    if (site->site.history) history_add(site->site.history, ACTIVITY_JVM, os_nanos(), (double)nanos, 0);
    policy_record(&site->speeds[parallel], comparisons(count), (double)nanos, false);
    if (engine.options.survey) {
        Estimate estimate = estimate_sort(site, count, parallel, false);
        survey_sort_call(&site->site, policy_judge(&estimate, &site->speeds[parallel]), &estimate,
                         (double)nanos, 2 * count >= site->largest);
    } else if (!site->prepared && !site->unable && !site_close_if_off(&site->site)) {
        pays(site, count, parallel, false);
    }
    os_unlock(&site->site.mutex);
}
