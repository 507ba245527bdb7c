#include "runtime/assessment.h"

#include "runtime/engine.h"
#include "runtime/grid.h"
#include "runtime/listing.h"
#include "runtime/tunables.h"

#include <string.h>

void assessment_block(Assessment *assessment, Reason obstacle) {
    if (!assessment->is_blocked) assessment->obstacle = obstacle;
    assessment->is_blocked = true;
}

void assessment_find_ranges(Assessment *assessment) {
    const Program *program = assessment->variant->program;
    assessment->ranges =
        find_ranges(&assessment->arena, &program->graph, program->facts, &assessment->binding.values);
}

// Before compute capability 7.0 a warp's threads cannot wait for each other once they have parted.
static LaneAids possible_aids(const Variant *variant) {
    int architecture = policy_device()->architecture;
    return (LaneAids){.waits = !architecture || architecture >= 70, .guards = !variant->lanes_have_collided};
}

// A kernel uses its aids in every call that has several lanes.
static int choose_lanes(Assessment *assessment) {
    const Kernel *kernel = assessment->kernel;
    LaneAids possible = possible_aids(assessment->variant), needed;
    bool are_independent = lanes_are_independent(&assessment->ranges, assessment->spread,
                                                 kernel ? kernel->tuning.aids : possible, &needed);
    LaneAids aids = assessment->aids = kernel ? kernel->tuning.aids : needed;
    if (!are_independent || aids.guards > possible.guards) return 1;
    int lanes = policy_lanes(assessment->work, range_size(assessment->binding.values.elements));
    return !aids.waits ? lanes : lanes >= JW_WARP / 2 ? JW_WARP : 1;
}

static Room analyse_slab(Assessment *assessment, const float *growth) {
    Arena *arena = &assessment->arena;
    const Program *program = assessment->variant->program;
    const Ranges *ranges = &assessment->ranges;
    assessment_find_ranges(assessment);
    Room room = find_room(&program->shape, ranges, growth);

    const Kernel *kernel = assessment->variant->kernel;
    assessment->kernel = kernel = kernel && kernel_fits(kernel, ranges, &assessment->lanes) ? kernel : NULL;
    bool has_lanes = program->terminal == TERMINAL_EACH || program->terminal == TERMINAL_COLLECT;
    assessment->spread = kernel      ? kernel->tuning.spread
                         : has_lanes ? choose_spread_loops(arena, ranges, possible_aids(assessment->variant))
                                     : NEW_ARRAY(arena, bool, program->graph.loops.count);
    assessment->work = estimate_work(ranges, assessment->spread);
    double elements = range_size(assessment->binding.values.elements);
    if (!kernel) assessment->lanes = lanes_for_one_round(ranges, assessment->spread);
    assessment->aids = NO_AIDS;
    if (!assessment->lanes) assessment->lanes = choose_lanes(assessment);
    // Aids cost a kernel its haste and bundles.
    if (!kernel && assessment->lanes == 1 && (assessment->aids.waits || assessment->aids.guards)) {
        assessment->spread = NEW_ARRAY(arena, bool, program->graph.loops.count);
        assessment->aids = NO_AIDS;
        assessment->work = estimate_work(ranges, assessment->spread);
    }
    assessment->warp_width =
        assessment->lanes > 1 ? JW_WARP : grid_warp_width(assessment->work, elements, room.scratch_bytes);
    if (kernel && kernel->tuning.has_own_scratch && !grid_is_thin(assessment->warp_width))
        assessment->kernel = NULL;

    assessment->footprints = find_footprints(arena, &program->shape, ranges);
    LayoutNeeds needs = {program,
                         &assessment->binding,
                         &assessment->census,
                         assessment->footprints,
                         room.scratch_bytes,
                         assessment->kernel ? &kernel->tuning : NULL,
                         assessment->kernel ? (size_t)round_tables_bytes(ranges, &kernel->tuning.tables) : 0,
                         assessment->lanes,
                         assessment->work.serial,
                         false};
    assessment->layout = layout_make(arena, &needs);
    needs.is_resident = true;
    if (program->can_reside) assessment->resident_layout = layout_make(arena, &needs);
    assessment->may_exit = may_exit(ranges) || (assessment->aids.guards && assessment->lanes > 1);
    assessment->kernel_cycles = policy_kernel_cycles(assessment->work, elements, assessment->lanes,
                                                     (double)assessment->layout.threads);
    return room;
}

// The JVM's own streams need no heap for values that are only passed on, so a slab must not take much.
static bool needs_smaller_slab(const Assessment *assessment, Room room) {
    const Layout *layout = &assessment->layout;
    const Program *program = assessment->variant->program;
    if (range_size(assessment->binding.values.elements) <= SMALLEST_SLAB && !program->has_many_outputs &&
        policy_has_room(layout->size))
        return false;
    size_t on_heap = layout->harvest_bytes + OBJECT_OVERHEAD * layout->harvest_objects;
    return (program->keeps_objects && room.failed_exit) || !policy_has_room(layout->size) ||
           (on_heap > UNCHECKED_HEAP_BYTES &&
            on_heap > MIN(engine.host->tables->heap_room() / 4, (size_t)4 << 30));
}

// Remembered tables may have grown since, and would seem to have fewer places than writers. So a race in one
// counts only if the last listing showed it.
static void check_races(Assessment *assessment, bool is_listed) {
    const Value *race = find_race(&assessment->ranges);
    if (is_listed) assessment->variant->has_raced = race;
    if (race && (is_listed || race->slot->owner->kind != REGION_TABLE || assessment->variant->has_raced))
        assessment_block(assessment, (Reason){.kind = REASON_RACE, .position = race->position});
}

static void analyse(Assessment *assessment, StreamSite *site, bool is_resident) {
    const Variant *variant = assessment->variant;
    const Program *program = variant->program;
    CallValues *values = &assessment->binding.values;
    float *growth = NEW_ARRAY(&assessment->arena, float, program->graph.exits.count + 1);
    bool is_listed = assessment->census.shape || is_resident;
    os_lock(&site->site.mutex);
    memcpy(growth, variant->growth, (size_t)(program->graph.exits.count + 1) * sizeof *growth);
    if (!is_listed)
        memcpy(values->listed, variant->listed, (size_t)program->shape.slots.count * sizeof(Listed));
    EACH (region, program->shape.regions)
        if ((*region)->kind == REGION_TABLE && !is_listed)
            values->extents[(*region)->id] = variant->extents[(*region)->id];
    os_unlock(&site->site.mutex);

    Room room = analyse_slab(assessment, growth);
    while (values->elements.high > values->elements.low && !is_resident &&
           needs_smaller_slab(assessment, room)) {
        values->elements.high = values->elements.low + (values->elements.high - values->elements.low) / 2;
        room = analyse_slab(assessment, growth);
    }
    check_races(assessment, is_listed);
    if (room.failed_exit) assessment_block(assessment, program->graph.exits.at[room.failed_exit - 1]);
    assessment->transfers = NEW_ARRAY(&assessment->arena, ArrayTransfer, program->shape.slots.count + 1);
}

static bool fits(Assessment *assessment, StreamSite *site, Portion portion, Variant *variant, Depth depth) {
    const Program *program = variant->program;
    Binding *binding = &assessment->binding;
    binding_release(binding);
    census_release(&assessment->census);
    assessment->is_blocked = false;
    assessment->variant = variant;
    if (variant->superseded || !binding_make(binding, &assessment->arena, program, portion.plan))
        return false;
    if (depth == ASSESS_EXPLORING ||
        (program->refused && depth == ASSESS_THOROUGHLY && census_could_explore(program)))
        return census_take(&assessment->census, &assessment->arena, binding, NULL) ||
               !assessment->census.lesson.sample;
    if (program->refused) return true;

    Range *slab = &binding->values.elements;
    bool is_slabbed =
        program->keeps_objects || program->terminal == TERMINAL_COLLECT || program->terminal == TERMINAL_FIND;
    int64_t most = is_slabbed ? MIN(portion.most, LARGEST_SLAB) : portion.most;
    *slab = portion.elements;
    if (slab->high - slab->low >= most) slab->high = slab->low + most - 1;
    if (binding->bad_memory)
        assessment_block(assessment, (Reason){.kind = REASON_RAW_MEMORY, .subject = binding->bad_memory});
    if (depth == ASSESS_THOROUGHLY && program->has_tables && !assessment->is_blocked &&
        !list_objects(assessment, site))
        return false;
    if (depth == ASSESS_RESIDENT && program->has_tables && !list_residents(assessment, site)) return false;
    if (!assessment->is_blocked) analyse(assessment, site, depth == ASSESS_RESIDENT);
    return true;
}

static bool assess_among(Assessment *assessment, StreamSite *site, Portion portion, Variant *first,
                         Depth depth) {
    jmp_buf on_exhausted;
    *assessment = (Assessment){0};
    if (setjmp(on_exhausted)) {
        // A variant would vouch for the parts that are missing.
        assessment->variant = NULL;
        return false;
    }
    assessment->arena.on_exhausted = &on_exhausted;
    Variant *volatile variant = first;
    while (variant && !fits(assessment, site, portion, variant, depth)) variant = variant->next;
    assessment->variant = variant;
    assessment->arena.on_exhausted = NULL;
    return true;
}

bool assess(Assessment *assessment, StreamSite *site, Portion portion, Depth depth) {
    return assess_among(assessment, site, portion, site->variants, depth);
}

Lesson assess_for_lesson(StreamSite *site, Portion portion, Variant *variant, Depth depth) {
    Assessment trial;
    assess_among(&trial, site, portion, variant, depth);
    Lesson lesson = trial.census.lesson;
    trial.census.lesson.sample = NULL;
    assessment_release(&trial);
    return lesson;
}

KernelWish assessment_wish(const Assessment *assessment) {
    return (KernelWish){&assessment->ranges,
                        assessment->spread,
                        assessment->aids,
                        assessment->work,
                        assessment->layout.has_scratch && grid_is_thin(assessment->warp_width),
                        grid_few_blocks(range_size(assessment->binding.values.elements) * assessment->lanes,
                                        assessment->warp_width)};
}

void assessment_release(Assessment *assessment) {
    census_release(&assessment->census);
    binding_release(&assessment->binding);
    arena_free(&assessment->arena);
}

// What the host does for a call on the device, besides copying. The JVM's time includes the terminal's, so
// until that has been measured it is taken to be all that the stages do not explain.
static double host_nanos(const Assessment *assessment, double elements, double jvm, double modelled) {
    const Variant *variant = assessment->variant;
    double created = variant->harvest_share * (double)assessment->layout.harvest_objects;
    double nanos =
        (assessment->census.shape ? 0 : variant->census_nanos) + created * FRESH_OBJECT_NANOS / engine.cores;
    if (variant->program->terminal != TERMINAL_COLLECT) return nanos;
    if (variant->finish_nanos >= 0) return nanos + variant->finish_nanos * elements;
    return nanos + (assessment->work.is_guess ? 0 : MAX(jvm - MODEL_SLACK * modelled, 0));
}

// A launch cannot be stopped, and lasts as long as one thread, which may do little but wait for its scratch
// memory. Only a launch can tell, so one is risked once the JVM has taken far longer than that could lose.
static double feared_nanos(const Assessment *assessment, const StreamSite *site, double jvm) {
    double elements = range_size(assessment->binding.values.elements);
    double element_nanos = jvm * MIN(elements, engine.cores) / elements;
    double all =
        MAX(assessment->work.serial + assessment->work.spread, element_nanos / (MODEL_SLACK * CYCLE_NANOS));
    double plain = estimate_plain_cycles(&assessment->ranges) / all;
    double nanos = WAITING_THREAD_SLOWDOWN * (1 - plain) * element_nanos / assessment->lanes *
                   (assessment->warp_width + JW_WARP / 4.0) / (JW_WARP + JW_WARP / 4.0);
    return policy_risks_trial(site->site.jvm_nanos, nanos - jvm) ? 0 : nanos;
}

Verdict assessment_judge(const Assessment *assessment, StreamSite *site, Estimate *estimate) {
    const Variant *variant = assessment->variant;
    const Layout *layout = &assessment->layout;
    double elements = range_size(assessment->binding.values.elements);
    double cycles = assessment->work.serial + assessment->work.spread,
           busy_cores = MIN(elements, engine.cores);
    // Until now the unit of the JVM's speed was a whole element.
    if (site->cycles_per_element == 0) site->speed.nanos_per_unit /= cycles;
    site->cycles_per_element = cycles;

    double jvm = stream_site_jvm_nanos(site, elements),
           modelled = CYCLE_NANOS * cycles * elements / busy_cores;
    if (!site->speed.trusted && !assessment->work.is_guess) jvm = MIN(jvm, modelled);
    double nanos_per_cycle = variant->kernel_nanos_per_cycle;
    if (nanos_per_cycle == 0)
        nanos_per_cycle = DEVICE_THREAD_SLOWDOWN * jvm * busy_cores / (cycles * elements);
    double kernel = nanos_per_cycle * assessment->kernel_cycles;
    if (variant->kernel_nanos_per_cycle == 0 && assessment->work.is_guess && layout->has_scratch)
        kernel = MAX(kernel, feared_nanos(assessment, site, jvm));
    int launches = MAX(variant->launches, 1);
    *estimate = (Estimate){.jvm = jvm,
                           .sure_jvm = MAX(jvm - WAKING_NANOS, MIN(jvm, modelled)),
                           .kernel = launches * kernel,
                           .host = host_nanos(assessment, elements, jvm, modelled),
                           .bytes = (size_t)launches * layout->bytes +
                                    (size_t)(variant->harvest_share * (double)layout->harvest_bytes),
                           .arrays = launches * layout->copied_count,
                           .memory = layout->size};
    return policy_judge(estimate, &site->speed);
}
