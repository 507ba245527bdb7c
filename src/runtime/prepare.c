#include "runtime/prepare.h"

#include "runtime/assessment.h"
#include "runtime/background.h"
#include "runtime/engine.h"

#include <stdlib.h>

typedef struct {
    Job job;
    StreamSite *site;
    Plan plan;
    Range elements;
} Preparation;

static void add_variant(StreamSite *site, const Plan *plan) {
    Variant *variant = calloc(1, sizeof *variant);
    if (!variant) return;
    variant->redefinition_count = engine.host->redefinition_count();
    variant->program = compile(engine.host->world, plan);
    if (!variant->program) {
        free(variant);
        return;
    }
    os_lock(&site->site.mutex);
    variant->jvm_nanos_when_compiled = site->site.jvm_nanos;
    variant->next = site->variants;
    site->variants = variant;
    site->variant_count++;
    os_unlock(&site->site.mutex);
}

static bool would_gain(StreamSite *site, const Assessment *assessment) {
    const Program *program = assessment->variant->program;
    Estimate estimate;
    Verdict verdict = VERDICT_TOO_LARGE;
    os_lock(&site->site.mutex);
    if (program->refused) {
        site_explain_refusal(&site->site, &program->refusal);
    } else if (!assessment->race && !assessment->variant->unbuildable) {
        verdict = assessment_judge(assessment, site, &estimate);
        if (verdict != VERDICT_PAYS) site_explain_verdict(&site->site, verdict, &estimate);
    }
    os_unlock(&site->site.mutex);
    return verdict == VERDICT_PAYS || verdict == VERDICT_PAYS_ONCE_PREPARED;
}

static void build(StreamSite *site, const Assessment *assessment) {
    Variant *variant = assessment->variant;
    Error error;
    // A failure to reserve shows itself again, with its reason, in the call that needs the memory.
    if (!engine.options.force && engine_claim(true)) {
        workspace_reserve(assessment->layout.size, &(Workspace){0}, &error);
        engine_release();
    }
    if (assessment->kernel || background_is_stopping()) return;
    Kernel *kernel =
        kernel_build(variant->program, &assessment->ranges, assessment->spread, variant->kernel, &error);
    os_lock(&site->site.mutex);
    if (kernel) {
        variant->kernel = kernel;
    } else {
        variant->unbuildable = true;
        variant->setback = error;
        site_explain_failure(&site->site, &error);
    }
    os_unlock(&site->site.mutex);
}

// Returns whether there may be another step to take.
static bool take_step(const Preparation *preparation) {
    StreamSite *site = preparation->site;
    Assessment assessment;
    bool more = assess(&assessment, site, &preparation->plan, preparation->elements);
    if (more && !assessment.variant) {
        add_variant(site, &preparation->plan);
    } else if (more && would_gain(site, &assessment)) {
        // The real device may change the verdict.
        more = engine_state() == ENGINE_UNSTARTED;
        if (more)
            more = background_start_device();
        else if (engine_state() == ENGINE_READY)
            build(site, &assessment);
    } else {
        more = false;
    }
    assessment_release(&assessment);
    return more;
}

static void run_all_steps(Job *job) {
    enum {
        STEPS = 3
    };
    Preparation *preparation = (Preparation *)job;
    Site *site = &preparation->site->site;
    for (int step = 0; step < STEPS && take_step(preparation); step++) continue;
    engine.host->world->release(preparation->plan.action);
    free(preparation);
    os_lock(&site->mutex);
    site->preparing = false;
    site_close_if_off(site);
    os_unlock(&site->mutex);
}

void prepare_soon(StreamSite *site, const Plan *plan, Range elements) {
    if (site->site.preparing) return;
    Preparation *preparation = malloc(sizeof *preparation);
    if (!preparation) return;
    *preparation = (Preparation){{.run = run_all_steps}, site, *plan, elements};
    preparation->plan.action = engine.host->world->retain(plan->action);
    site->site.preparing = preparation->plan.action && background_post(&preparation->job);
    if (site->site.preparing) return;
    engine.host->world->release(preparation->plan.action);
    free(preparation);
}

static void run_one_step(Job *job) {
    take_step((Preparation *)job);
}

bool prepare_now(StreamSite *site, const Plan *plan, Range elements) {
    return background_run(&(Preparation){{.run = run_one_step}, site, *plan, elements}.job);
}
