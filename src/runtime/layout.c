#include "runtime/layout.h"

#include "compiler/prelude/launch_layout.h"
#include "runtime/parts.h"
#include "runtime/policy.h"

enum {
    MAX_LAUNCH_THREADS = 1 << 30,
    WAVES = 4, // of resident threads in a launch, if each thread needs memory
    LIGHT_CYCLES = 100,
    SCRATCH_SHARE = 16,      // of the device's memory
    DELTA_ENTRIES = 1 << 14, // in all stripes of a small column
    MAX_STRIPES = 256
};

// Starting at a whole word of marks also keeps a warp's loads aligned.
static ArrayPart part_within(ArrayPart whole, Range indexes) {
    if (range_is_empty(indexes)) return whole;
    whole.first = (size_t)indexes.low / MARKS_PER_WORD * MARKS_PER_WORD;
    whole.count = (size_t)indexes.high + 1 - whole.first;
    return whole;
}

static ArrayPart heap_part(const LayoutNeeds *needs, const Slot *slot, Column *column) {
    if (slot->kind == SLOT_MEMORY) {
        *column = (Column){.kind = COLUMN_MEMORY,
                           .offset = needs->binding->values.field_bits[slot->memory.address->id]};
        return (ArrayPart){.type = slot->type, .column = column};
    }
    if (slot->owner->kind == REGION_SINGLE && slot->type != TYPE_REFERENCE)
        return (ArrayPart){.array = needs->binding->objects[slot->owner->id], .type = slot->type};
    return census_part(needs->census, slot, column);
}

static ArrayPart source_part(const LayoutNeeds *needs, const Slot *slot, Column *column, Range *wanted) {
    const Census *census = needs->census;
    if (!census->shape || !census_has_column(slot)) return heap_part(needs, slot, column);
    if (slot->type == TYPE_REFERENCE) *wanted = range_meet(*wanted, census->links[slot->id].followed);
    return census_column(census, slot, column);
}

static void place_live(Layout *layout, const LayoutNeeds *needs, const Slot *slot) {
    ColumnPlace *place = &layout->columns[slot->id];
    Footprint footprint = needs->footprints[slot->id];
    // After a failed commit the JVM would not write the same values again, so the old ones are needed.
    if (needs->program->draws_random && slot->type != TYPE_REFERENCE)
        footprint.read = range_hull(footprint.read, footprint.written);
    ArrayPart source = source_part(needs, slot, &place->source, &footprint.read);
    ArrayPart held = part_within(source, range_hull(footprint.read, footprint.written));
    place->read = part_within(source, footprint.read);
    place->written = part_within(heap_part(needs, slot, &place->destination), footprint.written);
    if (place->is_computed) return;
    place->first_held = held.first;
    place->data = workspace_place(&layout->size.device, part_bytes(held));
    place->marks = workspace_place(&layout->mark_count, place->written.count);
    if (place->written.count) place->original = workspace_place(&layout->size.host, part_bytes(place->read));
    layout->bytes += part_bytes(place->read) + part_bytes(place->written);
    layout->copied_count++;
}

static size_t column_bytes(const LayoutNeeds *needs, const Slot *slot) {
    return (size_t)column_size(&needs->binding->values, slot) * type_size(slot->type);
}

static size_t most_threads(const LayoutNeeds *needs) {
    const DeviceInfo *device = policy_device();
    double threads = MIN(range_size(needs->binding->values.elements) * needs->lanes, MAX_LAUNCH_THREADS);
    if (needs->scratch_bytes || terminal_folds(needs->program->terminal))
        threads = MIN(threads, (double)WAVES * device->processors * device->threads_per_processor);
    // Merging more totals would take longer than it gains.
    if (terminal_folds(needs->program->terminal) && needs->cycles < LIGHT_CYCLES)
        threads = MIN(threads, (double)device->processors * device->threads_per_processor / 2);
    if (needs->scratch_bytes)
        threads = MIN(threads, (double)MIN(policy_room().device / SCRATCH_SHARE, (size_t)4 << 30) /
                                   (double)needs->scratch_bytes);
    return ((size_t)MAX(threads, needs->lanes) + JW_WARP - 1) / JW_WARP * JW_WARP;
}

static void place_outputs(Layout *layout, const LayoutNeeds *needs) {
    Terminal terminal = needs->program->terminal;
    if (terminal == TERMINAL_EACH) return;
    size_t count = terminal_folds(terminal) ? 0 : (size_t)range_size(needs->binding->values.elements);
    size_t bytes = count * type_size(needs->program->output);
    layout->outputs =
        workspace_place(&layout->size.device, count ? bytes : layout->threads * sizeof(struct jw_total));
    if (terminal != TERMINAL_COLLECT) return;
    layout->compacted = workspace_place(&layout->size.device, bytes);
    layout->output_marks = workspace_place(&layout->mark_count, count);
    layout->harvest_bytes += bytes;
}

static void place_zeroed(Layout *layout, const LayoutNeeds *needs) {
    const HeapShape *shape = needs->binding->shape;
    size_t *size = &layout->size.device,
           groups = layout->mark_count / MARKS_PER_WORD / JW_WORDS_PER_GROUP + 1;
    layout->kept = workspace_place(size, (size_t)loose_region(shape) * sizeof(uint64_t));
    layout->groups = workspace_place(size, groups * sizeof(unsigned));
    layout->large_groups = workspace_place(size, (groups / JW_WORDS_PER_GROUP + 1) * sizeof(unsigned));
    layout->stripes = MAX_STRIPES;
    EACH (slot, shape->slots)
        while ((*slot)->kind == SLOT_DELTAS && layout->stripes > 1 &&
               layout->stripes * (size_t)column_size(&needs->binding->values, *slot) > DELTA_ENTRIES)
            layout->stripes /= 2;
    EACH (slot, shape->slots) {
        if ((*slot)->kind != SLOT_DELTAS || !(*slot)->written) continue;
        layout->columns[(*slot)->id].data =
            workspace_place(size, layout->stripes * column_bytes(needs, *slot));
        layout->bytes += layout->stripes * column_bytes(needs, *slot);
    }
    layout->marks = workspace_place(size, layout->mark_count);
    layout->exit_log = workspace_place(size, sizeof(struct jw_exit_log));
}

static void find_computed(Layout *layout, const LayoutNeeds *needs) {
    EACH (slot, needs->program->shape.slots) layout->columns[(*slot)->id].is_computed = !(*slot)->written;
    EACH_VALUE (value, &needs->program->graph)
        if (is_really_loaded(needs->tuning, *value)) layout->columns[(*value)->slot->id].is_computed = false;
}

Layout layout_make(Arena *arena, const LayoutNeeds *needs) {
    const HeapShape *shape = needs->binding->shape;
    Layout layout = {.columns = NEW_ARRAY(arena, ColumnPlace, shape->slots.count),
                     .threads = most_threads(needs),
                     .has_scratch = needs->scratch_bytes};
    if (needs->tuning) find_computed(&layout, needs);
    EACH (each, shape->slots) {
        const Slot *slot = *each;
        if (!slot_is_column(slot) || slot->kind == SLOT_DELTAS || slot->owner->local.objects) continue;
        size_t bytes = column_bytes(needs, slot);
        if (slot->owner->kind != REGION_FRESH && needs->is_resident) continue;
        if (slot->owner->kind != REGION_FRESH)
            place_live(&layout, needs, slot);
        else
            layout.columns[slot->id].data =
                workspace_place(&layout.size.device, bytes * (slot->owner->is_kept ? 1 : layout.threads));
        layout.harvest_bytes += slot->owner->is_kept ? bytes : 0;
    }
    EACH (region, shape->regions)
        layout.harvest_objects +=
            (*region)->is_kept ? (size_t)needs->binding->values.extents[(*region)->id].objects : 0;
    place_outputs(&layout, needs);
    place_zeroed(&layout, needs);
    layout.rounds = workspace_place(&layout.size.device, needs->round_bytes);
    layout.given = workspace_place(&layout.size.device, JW_MAX_EXITS * sizeof(struct jw_given));
    layout.mark_words = workspace_place(&layout.size.device, layout.mark_count / 8);
    layout.host_exit_log = workspace_place(&layout.size.host, sizeof(struct jw_exit_log));
    layout.host_given = workspace_place(&layout.size.host, JW_MAX_EXITS * sizeof(struct jw_given));
    layout.host_mark_words = workspace_place(&layout.size.host, layout.mark_count / 8);
    layout.host_kept = workspace_place(&layout.size.host, (size_t)loose_region(shape) * sizeof(uint64_t));
    layout.host_total = workspace_place(&layout.size.host, sizeof(struct jw_total));
    return layout;
}
