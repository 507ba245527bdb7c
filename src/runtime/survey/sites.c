// A survey's verdicts on parallel streams and sorts. They come from the compiler, the cost model and the look
// ahead that a run with a device uses.
#include "runtime/background.h"
#include "runtime/chain.h"
#include "runtime/decide.h"
#include "runtime/engine.h"
#include "runtime/prepare.h"
#include "runtime/survey/findings.h"
#include "runtime/survey/survey.h"
#include "runtime/tunables.h"

#include <stdlib.h>

// A site is judged once it has taken this long, and again whenever its time has grown by the factor.
static const double JUDGED_SITE_NANOS = 1e6;
static const double REJUDGING_FACTOR = 3;

enum {
    MAX_WATCHED_CALLS = 512
};

typedef struct {
    Job job;
    StreamSite *site;
    Plan plan; // of soft references, as in a preparation
    Portion portion;
} Judging;

bool assess_compiled(Assessment *assessment, StreamSite *site, Portion portion) {
    if (!assess(assessment, site, portion, ASSESS_THOROUGHLY)) return false;
    if (!assessment->variant && site->variant_count < MAX_VARIANTS) {
        assessment_release(assessment);
        prepare_variant(site, portion);
        if (!assess(assessment, site, portion, ASSESS_THOROUGHLY)) return false;
    }
    if (assessment->census.shape && !assessment->is_blocked) {
        assessment_release(assessment);
        if (!assess(assessment, site, portion, ASSESS_QUICKLY)) return false;
    }
    return assessment->variant;
}

static void explain_verdict(Site *site, Verdict verdict, const Estimate *estimate) {
    site->decision = NULL;
    if (!verdict_would_pay(verdict))
        site_explain_verdict(site, verdict, estimate);
    else
        site_explain(site, site, "would move (expected: JVM %.0f us, device %.0f us)", estimate->jvm / 1e3,
                     policy_device_nanos(estimate) / 1e3);
}

// Needs the site's mutex.
static void give_verdict(StreamSite *site, const Assessment *assessment) {
    const Program *program = assessment->variant->program;
    site->survey.pays = false;
    if (program_awaits_classes(program)) site->survey.awaiting = assessment->variant;
    if (program->refused || assessment->is_blocked) {
        site_explain_refusal(&site->site, program->refused ? &program->refusal : &assessment->obstacle);
        return;
    }
    Estimate estimate;
    Verdict verdict = assessment_judge(assessment, site, &estimate);
    site->survey.pays = verdict_would_pay(verdict);
    explain_verdict(&site->site, verdict, &estimate);
    if (estimate.jvm < SMALL_CALL_NANOS) site_explain_small_call(&site->site);
}

static void judge(Job *job) {
    Judging *judging = (Judging *)job;
    StreamSite *site = judging->site;
    const World *world = engine.host->world;
    Plan plan = judging->plan;
    Assessment assessment = {0};
    judging->portion.plan = &plan;
    bool is_assessed =
        plan_convert(&plan, world->referent) && assess_compiled(&assessment, site, judging->portion);
    os_lock(&site->site.mutex);
    if (is_assessed) give_verdict(site, &assessment);
    site->site.jobs = 0;
    os_unlock(&site->site.mutex);
    assessment_release(&assessment);
    plan_release(&plan, world);
    plan_release(&judging->plan, world);
    free(judging);
}

// Needs the site's mutex.
static void judge_soon(StreamSite *site, Portion whole) {
    const World *world = engine.host->world;
    Judging *judging = malloc(sizeof *judging);
    if (!judging) return;
    if (site->survey.awaiting) retry_for_classes(site, site->survey.awaiting);
    site->survey.awaiting = NULL;
    site->survey.judged_at = site->site.jvm_nanos;
    *judging = (Judging){{.run = judge}, site, *whole.plan, whole};
    site->site.jobs = plan_convert(&judging->plan, world->retain_softly) && background_post(&judging->job);
    if (site->site.jobs) return;
    plan_release(&judging->plan, world);
    free(judging);
}

void survey_timed_call(StreamSite *site, Portion whole) {
    os_lock(&site->site.mutex);
    bool is_due = site->site.jvm_nanos >= MAX(JUDGED_SITE_NANOS, REJUDGING_FACTOR * site->survey.judged_at) ||
                  (site->survey.judged_at == 0 && chain_needs_every_site());
    if (is_due && !site->site.jobs) judge_soon(site, whole);
    os_unlock(&site->site.mutex);
}

bool survey_watch_call(StreamSite *site, Portion whole) {
    os_lock(&site->site.mutex);
    bool is_open = site->variants && !site->chain_pays && site->survey.watched_calls < MAX_WATCHED_CALLS;
    site->survey.watched_calls += is_open;
    os_unlock(&site->site.mutex);

    Assessment assessment = {0};
    Estimate estimate = {0};
    if ((is_open || chain_needs_every_site()) && assess(&assessment, site, whole, ASSESS_QUICKLY) &&
        assessment.variant && !assessment.variant->program->refused && !assessment.is_blocked) {
        os_lock(&site->site.mutex);
        assessment_judge(&assessment, site, &estimate);
        os_unlock(&site->site.mutex);
    }
    bool looks_ahead = whole.may_reside && chain_note(site, &assessment, &estimate, false);
    assessment_release(&assessment);
    if (!looks_ahead) chain_end();
    return looks_ahead;
}

void survey_sort_call(Site *site, Verdict verdict, const Estimate *estimate, double nanos, bool is_typical) {
    if (verdict_would_pay(verdict)) site->movable_nanos += nanos;
    if (is_typical) explain_verdict(site, verdict, estimate);
}

// Calls that are small, or declined, or still running at exit are not timed, but samples see them.
static double untimed_nanos(const Site *site) {
    if (!site->gate.unseen_calls && site->jvm_nanos > 0) return 0;
    double nanos = sampled_stream_nanos(&site->place);
    for (const Site *other = site_list(); other; other = other->next) {
        if (other->kind != site->kind || !is_same_place(&other->place, &site->place)) continue;
        bool has_better_claim = other->gate.unseen_calls > site->gate.unseen_calls;
        nanos -= has_better_claim ? nanos : other->jvm_nanos;
    }
    return MAX(nanos, 0);
}

static void settle_stream(StreamSite *stream, double nanos) {
    Site *site = &stream->site;
    bool is_judged = site->reason.text[0], pays = stream->survey.pays && nanos >= HOT_SITE_NANOS;
    if (stream->chain_pays)
        SITE_EXPLAIN(site, "would move with the loop around it, whose arrays would stay on the device");
    else if (!is_judged && site->jvm_nanos == 0)
        SITE_EXPLAIN(site, "has no verdict: no call of it came to an end");
    else if (!is_judged || (stream->survey.pays && !pays))
        site_explain_cold(site);
    if (stream->chain_pays || pays) site->movable_nanos = nanos;
}

void add_site_findings(Arena *arena, Findings *findings) {
    for (Site *site = site_list(); site; site = site->next) {
        Finding finding = {.kind = site->kind};
        os_lock(&site->mutex);
        finding.nanos = site->jvm_nanos;
        if (strcmp(site->kind, "stream") == 0) {
            finding.nanos += untimed_nanos(site);
            settle_stream((StreamSite *)site, finding.nanos);
        } else if (site->movable_nanos > 0 && site->jvm_nanos < HOT_SITE_NANOS) {
            site->movable_nanos = 0;
            site_explain_cold(site);
        }
        finding.place = site->place;
        finding.movable_nanos = site->movable_nanos;
        finding.verdict = site->reason;
        os_unlock(&site->mutex);
        PUSH(arena, *findings, finding);
    }
}
