#include "runtime/assessment.h"

#include "runtime/engine.h"
#include "runtime/tunables.h"

static Variant *find_variant(Assessment *assessment, StreamSite *site, const Plan *plan, Range elements) {
    for (Variant *variant = site->variants; variant; variant = variant->next) {
        if (variant->superseded || variant->redefinition_count != engine.host->redefinition_count()) continue;
        if (binding_make(&assessment->binding, &assessment->arena, variant->program, plan, elements))
            return variant;
        binding_release(&assessment->binding);
    }
    return NULL;
}

static void analyse(Assessment *assessment) {
    Arena *arena = &assessment->arena;
    const Program *program = assessment->variant->program;
    const CallValues *values = &assessment->binding.values;
    const Ranges *ranges = &assessment->ranges;
    assessment->ranges = find_ranges(arena, &program->graph, program->facts, values);
    assessment->race = find_race(ranges, values);

    const Kernel *kernel = assessment->variant->kernel;
    assessment->kernel = kernel && kernel_fits(kernel, ranges) ? kernel : NULL;
    assessment->spread = assessment->kernel ? kernel->spread : choose_spread_loops(arena, ranges);
    assessment->work = estimate_work(ranges, assessment->spread);
    double elements = range_size(values->elements);
    assessment->lanes =
        lanes_are_independent(ranges, assessment->spread) ? policy_lanes(assessment->work, elements) : 1;
    assessment->kernel_cycles = policy_kernel_cycles(assessment->work, elements, assessment->lanes);

    assessment->layout =
        layout_make(arena, &assessment->binding, find_footprints(arena, &program->shape, ranges, values));
    assessment->transfers = NEW_ARRAY(arena, ArrayTransfer, assessment->layout.array_count);
}

bool assess(Assessment *assessment, StreamSite *site, const Plan *plan, Range elements) {
    jmp_buf on_exhausted;
    *assessment = (Assessment){.arena.on_exhausted = &on_exhausted};
    if (setjmp(on_exhausted)) return false;
    assessment->variant = find_variant(assessment, site, plan, elements);
    if (assessment->variant && !assessment->variant->program->refused) analyse(assessment);
    assessment->arena.on_exhausted = NULL;
    return true;
}

void assessment_release(Assessment *assessment) {
    binding_release(&assessment->binding);
    arena_free(&assessment->arena);
}

Verdict assessment_judge(const Assessment *assessment, StreamSite *site, Estimate *estimate) {
    const Variant *variant = assessment->variant;
    double elements = range_size(assessment->binding.values.elements);
    double cycles = assessment->work.serial + assessment->work.spread,
           busy_cores = MIN(elements, engine.cores);
    // Until now the unit of the JVM's speed was a whole element.
    if (site->cycles_per_element == 0) site->speed.nanos_per_unit /= cycles;
    site->cycles_per_element = cycles;

    double jvm = stream_site_jvm_nanos(site, elements);
    if (!site->speed.trusted && !assessment->work.is_guess)
        jvm = MIN(jvm, CYCLE_NANOS * cycles * elements / busy_cores);
    double nanos_per_cycle = variant->kernel_nanos_per_cycle;
    if (nanos_per_cycle == 0)
        nanos_per_cycle = DEVICE_THREAD_SLOWDOWN * jvm * busy_cores / (cycles * elements);
    int launches = MAX(variant->launches, 1);
    *estimate = (Estimate){.jvm = jvm,
                           .kernel = launches * nanos_per_cycle * assessment->kernel_cycles,
                           .bytes = (size_t)launches * assessment->layout.bytes,
                           .arrays = launches * assessment->layout.array_count,
                           .memory = assessment->layout.size};
    return policy_judge(estimate, &site->speed);
}
