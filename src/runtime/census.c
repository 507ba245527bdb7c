#include "runtime/census.h"

#include "runtime/engine.h"
#include "runtime/parts.h"
#include "runtime/tunables.h"

// If one region of a class is written or compared, its objects must be in no other.
static void set_domain(Census *census, const Region *region) {
    Table *table = &census->tables[region->id];
    bool has_table = false, has_exclusive = false;
    int first = 0;
    EACH (each, census->shape->regions) {
        const Region *other = *each;
        if (other->type != region->type || other->kind == REGION_FRESH) continue;
        has_table |= other->kind == REGION_TABLE;
        has_exclusive |= region_is_exclusive(other);
        if (!first) first = other->id;
    }
    table->is_exact = region->is_pool || (has_table && has_exclusive);
    table->domain = (uint16_t)(table->is_exact ? first : region->id);
}

static const int32_t *ids_of(Arena *arena, Targets targets) {
    int32_t *ids = NEW_ARRAY(arena, int32_t, targets.regions.count + 1);
    for (int index = 0; index < targets.regions.count; index++) ids[index] = targets.regions.at[index]->id;
    return ids;
}

static bool follow_object(Census *census, JavaObject object, const Slot *slot, const int32_t *targets,
                          int64_t *reference) {
    Column column = {.kind = COLUMN_LOOSE, .region = loose_region(census->shape)};
    return engine.host->tables->hold(census->objects, column.region, object) &&
           census_follow(census, (ArrayPart){census->objects, TYPE_REFERENCE, 0, 1, &column}, slot, targets,
                         reference);
}

static bool add_single(Census *census, const Region *region, JavaObject object) {
    Table *table = &census->tables[region->id];
    if (table->is_exact)
        return follow_object(census, object, region->origin, (int32_t[]){region->id, 0}, &(int64_t){0});
    table->count = 1;
    if (region_is_array(region))
        buffer_append(&table->lengths, &(int32_t){engine.host->world->length(object)}, sizeof(int32_t));
    return !table->lengths.failed && engine.host->tables->hold(census->objects, region->id, object);
}

static bool open_tables(Census *census, Arena *arena, Binding *binding) {
    const Tables *tables = engine.host->tables;
    const HeapShape *shape = census->shape;
    census->objects =
        loose_region(shape) <= REGION_MASK ? tables->open(loose_region(shape) + 1, census->views) : NULL;
    if (!census->objects) return false;
    EACH (each, shape->regions) {
        const Region *region = *each;
        if (region_is_scratch(region)) continue;
        set_domain(census, region);
        if (!tables->declare(census->objects, region->id, region->type)) return false;
        if (binding->objects[region->id] && !add_single(census, region, binding->objects[region->id]))
            return false;
    }
    EACH (each, shape->slots) {
        const Slot *slot = *each;
        if (binding->pooled[slot->id] &&
            !follow_object(census, binding->pooled[slot->id], slot, ids_of(arena, slot->found),
                           &binding->values.field_bits[slot->id]))
            return false;
    }
    return true;
}

// Lays the arrays that have come since the last time end to end.
static bool add_starts(Table *table, Extent *extent) {
    if (!table->starts.size) buffer_append(&table->starts, &(int32_t){0}, sizeof(int32_t));
    int32_t first = (int32_t)(table->starts.size / sizeof(int32_t)) - 1;
    if (!buffer_extend(&table->starts, (size_t)(table->count - first) * sizeof(int32_t))) return false;
    if (first == table->count) return true;
    const int32_t *lengths = (const int32_t *)table->lengths.data;
    int32_t *starts = (int32_t *)table->starts.data;
    int64_t end = starts[first];
    Range seen = first ? extent->lengths : EMPTY_RANGE;
    for (int32_t row = first; row < table->count; row++) {
        starts[row + 1] = (int32_t)(end += lengths[row]);
        seen = range_hull(seen, (Range){lengths[row], lengths[row]});
    }
    extent->lengths = seen;
    extent->entries = (int32_t)end;
    return end <= INT32_MAX;
}

ArrayPart census_part(const Census *census, const Slot *slot, Column *column) {
    *column = (Column){.kind = slot->field ? COLUMN_FIELD : COLUMN_ROWS,
                       .region = slot->owner->id,
                       .offset = slot->field ? slot->field->offset : 0};
    if (census->tables) {
        const Buffer *starts = &census->tables[slot->owner->id].starts;
        column->starts = (const int32_t *)starts->data;
        column->rows = (int32_t)(starts->size / sizeof(int32_t)) - 1;
    }
    return (ArrayPart){.array = census->objects, .type = slot->type, .column = column};
}

ArrayPart census_column(const Census *census, const Slot *slot, Column *column) {
    const Table *table = &census->tables[slot->owner->id];
    *column = (Column){.kind = COLUMN_BYTES,
                       .bytes = slot->kind == SLOT_STARTS ? table->starts.data : table->lengths.data};
    if (slot->type == TYPE_REFERENCE) {
        column->bytes = census->references[slot->id].data;
        column->offset = census->followed[slot->id].low;
    }
    return (ArrayPart){.type = slot->type, .column = column};
}

// Follows the entries that have come since the last time.
static bool follow_slot(Census *census, const Slot *slot, const int32_t *targets, Range wanted,
                        bool *progressed) {
    Buffer *references = &census->references[slot->id];
    Column column;
    ArrayPart part = census_part(census, slot, &column);
    if (range_is_empty(wanted)) return true;
    wanted.low -= wanted.low % MARKS_PER_WORD;
    part.first = (size_t)wanted.low + references->size / sizeof(int64_t);
    part.count = (size_t)wanted.high + 1 - part.first;
    if (!part.count) return true;
    *progressed = true;
    census->followed[slot->id] = wanted;
    int64_t *room =
        range_size(wanted) <= MAX_REFERENCES ? buffer_extend(references, part.count * sizeof *room) : NULL;
    return room && census_follow(census, part, slot, targets, room);
}

static bool take_round(Census *census, CallValues *values, const Footprint *footprints,
                       const int32_t **targets, bool *progressed) {
    EACH (each, census->shape->regions) {
        const Region *region = *each;
        Extent *extent = &values->extents[region->id];
        if (region->kind == REGION_FRESH) continue;
        extent->objects = census->tables[region->id].count;
        if (region_is_array(region) && !add_starts(&census->tables[region->id], extent)) return false;
        EACH (slot, region->slots) {
            if (!targets[(*slot)->id]) continue;
            Range wanted = {0, (int64_t)column_size(values, *slot) - 1};
            if (footprints) wanted = range_meet(wanted, footprints[(*slot)->id].read);
            if (!follow_slot(census, *slot, targets[(*slot)->id], wanted, progressed)) return false;
        }
    }
    return true;
}

static Listed describe_column(const Census *census, const CallValues *values, const Slot *slot) {
    if (slot->kind == SLOT_STARTS) {
        Range lengths = values->extents[slot->owner->id].lengths;
        return (Listed){EMPTY_RANGE, range_is_point(lengths) ? lengths.low : 0};
    }
    const int64_t *references = (const int64_t *)census->references[slot->id].data;
    int64_t count = (int64_t)(census->references[slot->id].size / sizeof *references), strays = 0;
    if (!count) return (Listed){EMPTY_RANGE, 0};
    int32_t low = INT32_MAX, high = -1;
    for (int64_t index = 0; index < count; index++) {
        low = MIN(low, (int32_t)references[index]);
        high = MAX(high, (int32_t)references[index]);
        strays |= (references[index] - (index << 32)) ^ references[0];
    }
    return (Listed){{low, high}, strays || !low ? 0 : references[0] - (census->followed[slot->id].low << 32)};
}

static bool is_followed(const Slot *slot, const Footprint *footprints) {
    return slot->type == TYPE_REFERENCE && !slot_is_input(slot) && slot->owner->kind != REGION_FRESH &&
           (footprints ? slot->read : slot->last_load);
}

bool census_could_explore(const Program *program) {
    EACH (slot, program->shape.slots)
        if (is_followed(*slot, NULL) && (program->refused || !(*slot)->read)) return !program->is_unguarded;
    return false;
}

bool census_take(Census *census, Arena *arena, Binding *binding, const Footprint *footprints) {
    const HeapShape *shape = binding->shape;
    *census = (Census){.shape = shape,
                       .tables = NEW_ARRAY(arena, Table, loose_region(shape) + 1),
                       .views = NEW_ARRAY(arena, TableView, loose_region(shape) + 1),
                       .references = NEW_ARRAY(arena, Buffer, shape->slots.count),
                       .followed = NEW_ARRAY(arena, Range, shape->slots.count)};
    const int32_t **targets = NEW_ARRAY(arena, const int32_t *, shape->slots.count);
    EACH (slot, shape->slots) {
        census->followed[(*slot)->id] = EMPTY_RANGE;
        if (is_followed(*slot, footprints)) targets[(*slot)->id] = ids_of(arena, (*slot)->found);
    }
    EACH (region, shape->regions)
        if ((*region)->kind == REGION_TABLE) binding->values.extents[(*region)->id] = (Extent){0};
    bool progressed = true, is_sound = open_tables(census, arena, binding);
    for (int round = 0; is_sound && progressed; round++) {
        progressed = false;
        is_sound = round < MAX_CENSUS_ROUNDS &&
                   take_round(census, &binding->values, footprints, targets, &progressed);
    }
    identities_free(&census->identities);
    EACH (slot, shape->slots)
        binding->values.listed[(*slot)->id] =
            is_sound ? describe_column(census, &binding->values, *slot) : (Listed){EMPTY_RANGE, 0};
    return is_sound;
}

void census_release(Census *census) {
    if (!census->shape) return;
    engine.host->world->release(census->objects);
    engine.host->world->release(census->lesson.sample);
    identities_free(&census->identities);
    EACH (region, census->shape->regions) {
        buffer_free(&census->tables[(*region)->id].starts);
        buffer_free(&census->tables[(*region)->id].lengths);
    }
    EACH (slot, census->shape->slots) buffer_free(&census->references[(*slot)->id]);
    *census = (Census){0};
}
