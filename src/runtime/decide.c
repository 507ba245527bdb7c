#include "runtime/decide.h"

#include "runtime/background.h"
#include "runtime/chain.h"
#include "runtime/engine.h"
#include "runtime/prepare.h"
#include "runtime/residents.h"
#include "runtime/tunables.h"
#include "runtime/watch.h"

#include <math.h>

// Compile, start the device, build, and once more for objects that changed meanwhile.
enum {
    MAX_FORCED_STEPS = 5
};

bool retry_for_classes(StreamSite *site, Variant *variant) {
    if (variant->superseded) return true;
    if (site->class_retries == MAX_CLASS_RETRIES) return false;
    site->class_retries++;
    variant->superseded = true;
    return true;
}

bool retry_without_keys(StreamSite *site, Variant *variant) {
    if (variant->program->has_keys) site->leaves_keys = variant->superseded = true;
    return variant->program->has_keys;
}

// Whether the call is worth a closer look.
static bool is_candidate(StreamSite *site, double elements, Choice *otherwise) {
    *otherwise = CHOICE_JVM;
    if (site_close_if_off(&site->site) || watch_holds_back(&site->site)) return false;
    if (engine.options.force || (site->speed.samples && chain_needs_every_site())) return true;
    if (!site->speed.samples) {
        SITE_EXPLAIN(&site->site, "runs on the JVM, to measure it");
        *otherwise = CHOICE_JVM_FOR_NOW;
        return false;
    }
    double expected = stream_site_jvm_nanos(site, elements);
    if (expected < SMALL_CALL_NANOS)
        site_explain_small_call(&site->site);
    else if (!site->variants && site->site.jvm_nanos + expected < HOT_SITE_NANOS)
        site_explain_cold(&site->site);
    else
        return true;
    return false;
}

static Choice choose_for_refused(StreamSite *site, Variant *variant, double elements) {
    site_explain_refusal(&site->site, &variant->program->refusal);
    if (!program_awaits_classes(variant->program)) return CHOICE_JVM;
    if (engine.options.force)
        return elements > 1 && retry_for_classes(site, variant) ? CHOICE_JVM_FIRST : CHOICE_JVM;
    // A static initialiser may take long, so the retries come ever more seldom.
    if (site->site.jvm_nanos > 2 * variant->jvm_nanos_when_compiled) retry_for_classes(site, variant);
    return CHOICE_JVM_FOR_NOW;
}

// `unprepared` says that the background thread could change the choice.
static Choice choose(Decision *decision, StreamSite *site, Portion rest, bool *unprepared) {
    double elements = range_size(rest.elements);
    const Assessment *assessment = &decision->assessment;
    Variant *variant = assessment->variant;
    if (!variant && site->variant_count >= MAX_VARIANTS) {
        SITE_EXPLAIN(&site->site,
                     "stays on the JVM: the classes of its objects keep changing; give each its own lambda");
        return CHOICE_JVM;
    }
    if (!variant) {
        if (!engine.options.force) SITE_EXPLAIN(&site->site, "runs on the JVM while it is being compiled");
        site->wants_residency |= chain_needs_every_site();
        *unprepared = true;
        return CHOICE_JVM_FOR_NOW;
    }
    bool is_refused_for_good = variant->program->refused && (!program_awaits_classes(variant->program) ||
                                                             site->class_retries == MAX_CLASS_RETRIES);
    if ((is_refused_for_good || assessment->is_blocked) && retry_without_keys(site, variant)) {
        *unprepared = true;
        return CHOICE_JVM_FOR_NOW;
    }
    decision->is_hopeless = variant->program->refused && !program_awaits_classes(variant->program);
    if (variant->program->refused) return choose_for_refused(site, variant, elements);
    if (assessment->is_blocked) {
        site_explain_refusal(&site->site, &assessment->obstacle);
        return CHOICE_JVM;
    }
    if (variant->unbuildable || variant->calls_to_sit_out) {
        site_explain_failure(&site->site, &variant->setback);
        return CHOICE_JVM;
    }
    bool never_ran = site->site.jvm_nanos == 0 && !variant->kernel;
    if (never_ran && elements > 1 && program_awaits_classes(variant->program) &&
        retry_for_classes(site, variant)) {
        if (!site->site.decision)
            SITE_EXPLAIN(&site->site, "runs its first element on the JVM, to initialise its classes");
        return CHOICE_JVM_FIRST;
    }

    // The classes that the first elements had not reached are usually ready after a whole call.
    if (!variant->kernel && !site->class_retries && site->site.calls > 1 &&
        program_awaits_classes(variant->program) && !engine.options.force &&
        retry_for_classes(site, variant)) {
        *unprepared = true;
        return CHOICE_JVM_FOR_NOW;
    }

    Verdict verdict = assessment_judge(assessment, site, &decision->estimate);
    decision->resides =
        rest.may_reside && !decision->is_stale && chain_wants_device(site, assessment, &decision->estimate);
    site->wants_residency |= decision->resides || (chain_needs_every_site() && variant->program->can_reside);
    if (decision->resides) verdict = VERDICT_PAYS;
    if (!assessment->kernel && chain_needs_every_site() && variant->program->can_reside)
        verdict = VERDICT_PAYS;
    if (verdict == VERDICT_PAYS && !assessment->kernel) verdict = VERDICT_PAYS_ONCE_PREPARED;
    if (verdict == VERDICT_PAYS) return CHOICE_DEVICE;
    decision->is_hopeless = policy_device_nanos(&decision->estimate) > decision->estimate.jvm;
    *unprepared = verdict == VERDICT_PAYS_ONCE_PREPARED;
    // Without stages all the work is in the function that stays.
    if (!*unprepared && variant->program->whole && !rest.plan->has_stages)
        site_explain_refusal(&site->site, &variant->program->whole->refusal);
    else if (!*unprepared || !engine.options.force)
        site_explain_verdict(&site->site, verdict, &decision->estimate);
    // Warm-up only ever makes the JVM look slower.
    return *unprepared || (!site->speed.trusted && !decision->is_hopeless) ? CHOICE_JVM_FOR_NOW : CHOICE_JVM;
}

// Returns whether the background thread could change the choice.
static bool assess_and_choose(Decision *decision, StreamSite *site, Portion rest, Depth depth) {
    bool unprepared = false;
    assessment_release(&decision->assessment);
    decision->choice = CHOICE_JVM;
    if (!assess(&decision->assessment, site, rest, depth)) return false;
    decision->is_stale = chain_hides_inputs(&decision->assessment);
    os_lock(&site->site.mutex);
    decision->choice = choose(decision, site, rest, &unprepared);
    os_unlock(&site->site.mutex);
    return unprepared;
}

static void decide_by_force(Decision *decision, StreamSite *site, Portion rest) {
    for (int step = 0; assess_and_choose(decision, site, rest, ASSESS_THOROUGHLY); step++) {
        assessment_release(&decision->assessment);
        decision->assessment.variant = NULL;
        decision->choice = CHOICE_JVM;
        if (step == MAX_FORCED_STEPS || !prepare_now(site, rest) || engine_state() == ENGINE_OFF) return;
    }
}

static void decide_at_once(Decision *decision, StreamSite *site, Portion rest, Range whole, Depth depth) {
    if (!assess_and_choose(decision, site, rest, depth)) return;
    os_lock(&site->site.mutex);
    prepare_soon(site, decision->assessment.variant, rest, whole, depth);
    if (site->site.jvm_nanos >= WARM_NANOS &&
        stream_site_jvm_nanos(site, MIN(range_size(rest.elements), (double)rest.most)) >= HURRY_NANOS)
        background_hurry();
    os_unlock(&site->site.mutex);
}

void decide(Decision *decision, StreamSite *site, Portion rest, Range whole) {
    *decision = (Decision){0};
    os_lock(&site->site.mutex);
    double elements = MIN(range_size(rest.elements), (double)rest.most);
    bool candidate = is_candidate(site, elements, &decision->choice);
    double expected = site->speed.samples ? stream_site_jvm_nanos(site, range_size(whole)) : HUGE_VAL;
    decision->is_short = expected < SHORT_CALL_NANOS && rest.plan->terminal != TERMINAL_FIND;
    decision->is_hopeless = !candidate && expected < SMALL_CALL_NANOS;
    os_unlock(&site->site.mutex);
    if (!candidate) return;
    if (!engine.options.force) {
        decide_at_once(decision, site, rest, whole, ASSESS_QUICKLY);
        return;
    }
    decide_by_force(decision, site, rest);
    os_lock(&site->site.mutex);
    site_close_if_off(&site->site);
    os_unlock(&site->site.mutex);
}

static bool confirm_residence(Decision *decision, StreamSite *site, Portion rest) {
    Assessment *assessment = &decision->assessment;
    Variant *variant = assessment->variant;
    if (!chain_take()) return false;
    bool is_whole = assessment->binding.values.elements.high == rest.elements.high;
    bool fits = is_whole && !variant->program->has_tables;
    if (!fits) {
        assessment_release(assessment);
        fits = assess(assessment, site, rest, ASSESS_RESIDENT) && assessment->variant == variant &&
               assessment->kernel && !assessment->is_blocked;
    }
    if (fits && residents_admit(assessment)) return true;
    os_lock(&site->site.mutex);
    // The whole tables may need another kernel than the parts that were listed before.
    bool needs_kernel =
        assessment->variant == variant && !assessment->kernel && variant->unfit_to_reside != variant->kernel;
    variant->unfit_to_reside = variant->kernel;
    variant->cannot_reside |= !needs_kernel;
    os_unlock(&site->site.mutex);
    return false;
}

bool confirm(Decision *decision, StreamSite *site, Portion rest, Range whole) {
    if (decision->resides) return confirm_residence(decision, site, rest);
    if (decision->is_stale) return false;
    rest.may_reside = false;
    if (decision->assessment.variant->program->has_tables && !decision->assessment.census.shape)
        decide_at_once(decision, site, rest, whole, ASSESS_THOROUGHLY);
    return true;
}
