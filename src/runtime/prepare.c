#include "runtime/prepare.h"

#include "runtime/background.h"
#include "runtime/claims.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/tunables.h"

#include <stdlib.h>

typedef struct {
    Job job;
    StreamSite *site;
    Plan plan; // of soft references: the call may be long over, and the program may need its memory
    Portion portions[2];
    Depth depth;
    bool *is_under_way; // keeps calls from asking for the same
} Preparation;

typedef enum {
    STEP_NONE,
    STEP_COMPILED,
    STEP_START,
    STEP_BUILD
} NextStep;

static Variant *variant_new(Program *program) {
    size_t regions = (size_t)loose_region(&program->shape), exits = (size_t)program->graph.exits.count + 1;
    size_t slots = (size_t)program->shape.slots.count;
    Variant *variant = calloc(1, sizeof *variant + regions * sizeof(Extent) + slots * sizeof(Listed) +
                                     exits * sizeof(float));
    if (!variant) return NULL;
    variant->program = program;
    variant->extents = (Extent *)(variant + 1);
    variant->listed = (Listed *)(variant->extents + regions);
    variant->growth = (float *)(variant->listed + slots);
    for (size_t slot = 0; slot < slots; slot++) variant->listed[slot].regions = EMPTY_RANGE;
    for (size_t exit = 0; exit < exits; exit++) variant->growth[exit] = 1;
    variant->harvest_share = HARVEST_SHARE;
    variant->finish_nanos = -1;
    return variant;
}

// The compiler sees only samples of the objects. Returns whether all of them taught something new.
static bool learns_from_census(StreamSite *site, Portion portion, Variant *variant, Lessons *lessons) {
    Program *program = variant->program;
    Lesson lesson = {0};
    if (census_could_explore(program)) lesson = assess_for_lesson(site, portion, variant, ASSESS_EXPLORING);
    if (!lesson.sample && !program->refused && program->has_tables)
        lesson = assess_for_lesson(site, portion, variant, ASSESS_THOROUGHLY);
    if (!lesson.sample) return false;
    if (lessons_add(lessons, engine.host->world, lesson) && !background_is_stopping()) return true;
    program->refused = program->is_unguarded = true;
    program->refusal = (Reason){.kind = REASON_MANY_OBJECTS};
    return false;
}

void prepare_variant(StreamSite *site, Portion portion) {
    int64_t start = os_nanos();
    Lessons lessons = {0};
    Variant *variant = NULL;
    Plan plan = *portion.plan;
    if (site->leaves_keys) plan.function = NULL;
    do {
        if (variant) program_free(variant->program);
        free(variant);
        Program *program = compile(engine.host->world, &plan, &lessons);
        variant = program ? variant_new(program) : NULL;
        if (program && !variant) program_free(program);
    } while (variant && learns_from_census(site, portion, variant, &lessons));
    lessons_release(&lessons, engine.host->world);
    if (!variant) return;
    // Calls look ahead as soon as they find the variant.
    static bool stack_is_warm;
    if (!stack_is_warm && variant->program->can_reside && !engine.options.force)
        engine.host->stack->warm_up();
    stack_is_warm |= variant->program->can_reside;
    os_lock(&site->site.mutex);
    history_add_since(site->site.history, ACTIVITY_COMPILE, start);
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
    } else if (assessment->is_blocked) {
        site_explain_refusal(&site->site, &assessment->obstacle);
    } else if (!assessment->variant->unbuildable) {
        verdict = assessment_judge(assessment, site, &estimate);
        if (site->wants_residency && program->can_reside) verdict = VERDICT_PAYS_ONCE_PREPARED;
        if (verdict != VERDICT_PAYS) site_explain_verdict(&site->site, verdict, &estimate);
    }
    os_unlock(&site->site.mutex);
    return verdict == VERDICT_PAYS || verdict == VERDICT_PAYS_ONCE_PREPARED;
}

static void build(StreamSite *site, const Assessment *assessment) {
    Variant *variant = assessment->variant;
    Error error;
    // A failure to reserve shows itself again, with its reason, in the call that needs the memory.
    if (!engine.options.force && claim_wait_for(fleet_first())) {
        bool resides = site->wants_residency && variant->program->can_reside;
        workspace_reserve(fleet_first(), (resides ? assessment->resident_layout : assessment->layout).size,
                          &(Workspace){0}, &error);
        claim_release(fleet_first());
    }
    if (assessment->kernel || background_is_stopping()) return;
    int64_t start = os_nanos();
    Buffer source = {0};
    Kernel *kernel =
        kernel_build(variant->program, assessment_wish(assessment), variant->kernel, &source, &error);
    os_lock(&site->site.mutex);
    history_add_since(site->site.history, ACTIVITY_COMPILE, start);
    if (kernel) history_keep_kernel(site->site.history, variant->program, &source);
    buffer_free(&source);
    if (kernel) {
        variant->kernel = kernel;
    } else {
        variant->unbuildable = true;
        variant->setback = error;
        site_explain_failure(&site->site, &error);
    }
    os_unlock(&site->site.mutex);

    static bool tables_are_warm;
    if (tables_are_warm || !variant->program->has_tables || engine.options.force || background_is_stopping())
        return;
    engine.host->tables->warm_up();
    tables_are_warm = true;
}

// The part of a step that needs the call's objects.
static NextStep begin_step(Assessment *assessment, StreamSite *site, Portion portion, Depth depth) {
    if (background_is_stopping() || !assess(assessment, site, portion, depth)) return STEP_NONE;
    if (!assessment->variant) {
        if (site->variant_count >= MAX_VARIANTS) return STEP_NONE;
        prepare_variant(site, portion);
        return STEP_COMPILED;
    }
    if (!would_gain(site, assessment)) return STEP_NONE;
    EngineState state = engine_state();
    return state == ENGINE_UNSTARTED ? STEP_START : state == ENGINE_READY ? STEP_BUILD : STEP_NONE;
}

static NextStep finish_step(Assessment *assessment, StreamSite *site, NextStep step) {
    census_release(&assessment->census);
    binding_release(&assessment->binding);
    if (step == STEP_BUILD) build(site, assessment);
    assessment_release(assessment);
    return step;
}

static NextStep take_step(const Preparation *preparation, Portion portion) {
    Plan plan = preparation->plan;
    Assessment assessment = {0};
    portion.plan = &plan;
    NextStep step = plan_convert(&plan, engine.host->world->referent)
                        ? begin_step(&assessment, preparation->site, portion, preparation->depth)
                        : STEP_NONE;
    plan_release(&plan, engine.host->world);
    return finish_step(&assessment, preparation->site, step);
}

// Until then, any call that no variant fits may be the one that the job is for.
static void note_compiled(Preparation *preparation) {
    StreamSite *site = preparation->site;
    if (preparation->is_under_way != &site->is_being_compiled) return;
    os_lock(&site->site.mutex);
    site->is_being_compiled = false;
    os_unlock(&site->site.mutex);
    preparation->is_under_way = NULL;
}

static double longest_pause(const Preparation *preparation) {
    StreamSite *site = preparation->site;
    os_lock(&site->site.mutex);
    double nanos = stream_site_jvm_nanos(site, range_size(preparation->portions[0].elements));
    os_unlock(&site->site.mutex);
    return nanos < LOOP_CALL_NANOS ? LOOP_PAUSE_NANOS : START_PAUSE_NANOS;
}

// Returns false if the job has been put off. After the start, the real device may change the verdict.
static bool prepare_portion(Preparation *preparation, Portion portion) {
    enum {
        STEPS = 3
    };
    for (int taken = 0; taken < STEPS; taken++) {
        NextStep step = take_step(preparation, portion);
        note_compiled(preparation);
        if (step == STEP_COMPILED) continue;
        if (step != STEP_START) break;
        if (background_put_off(&preparation->job, longest_pause(preparation))) return false;
        if (!background_start_device()) break;
    }
    return true;
}

static void run_all_steps(Job *job) {
    Preparation *preparation = (Preparation *)job;
    Site *site = &preparation->site->site;
    const Portion *portions = preparation->portions;
    background_let_jvm_warm_up();
    for (int index = portions[0].elements.low == portions[1].elements.low; index < 2; index++)
        if (!prepare_portion(preparation, portions[index])) return;
    plan_release(&preparation->plan, engine.host->world);
    os_lock(&site->mutex);
    if (preparation->is_under_way) *preparation->is_under_way = false;
    site->jobs--;
    site->gate.smallest = 0;
    site_close_if_off(site);
    os_unlock(&site->mutex);
    free(preparation);
}

// A loop may call one site with several arrangements of objects, and needs a kernel for each.
void prepare_soon(StreamSite *site, Variant *variant, Portion rest, Range whole, Depth depth) {
    const World *world = engine.host->world;
    bool *is_under_way = variant ? &variant->is_being_prepared : &site->is_being_compiled;
    Preparation *preparation = *is_under_way ? NULL : malloc(sizeof *preparation);
    if (!preparation) return;
    Plan *plan = &preparation->plan;
    const Plan *original = rest.plan;
    rest.plan = NULL;
    *preparation = (Preparation){{.run = run_all_steps}, site, *original, {rest, rest}, depth, is_under_way};
    preparation->portions[0].elements = whole;
    *is_under_way = plan_convert(plan, world->retain_softly) && background_post(&preparation->job);
    site->site.jobs += *is_under_way;
    if (*is_under_way) return;
    plan_release(plan, world);
    free(preparation);
}

static void run_one_step(Job *job) {
    Preparation *preparation = (Preparation *)job;
    Assessment assessment = {0};
    NextStep step = begin_step(&assessment, preparation->site, preparation->portions[0], ASSESS_THOROUGHLY);
    if (finish_step(&assessment, preparation->site, step) == STEP_START) background_start_device();
}

bool prepare_now(StreamSite *site, Portion portion) {
    return background_run(&(Preparation){.job.run = run_one_step, .site = site, .portions = {portion}}.job);
}
