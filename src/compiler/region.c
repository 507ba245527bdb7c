#include "compiler/region.h"

Region *shape_region_of(HeapShape *shape, JavaObject object, const char *name) {
    EACH (known, shape->regions) {
        if (!shape->world->is_same((*known)->sample, object)) continue;
        shape->world->release(object);
        return *known;
    }
    Region *region = NEW(shape->arena, Region);
    *region = (Region){.id = shape->regions.count + 1, .name = name, .sample = object};
    PUSH(shape->arena, shape->regions, region);
    region->type = shape->linker->class_of(shape->linker, object);
    return region;
}

static Slot *add_slot(HeapShape *shape, Slot contents) {
    Slot *slot = arena_copy(shape->arena, &contents, sizeof contents);
    slot->id = shape->slots.count;
    PUSH(shape->arena, shape->slots, slot);
    return slot;
}

Slot *shape_field(HeapShape *shape, Region *owner, JavaField *field) {
    EACH (known, shape->slots)
        if ((*known)->owner == owner && (*known)->field == field) return *known;
    Slot slot = {.owner = owner, .field = field, .type = field->type};
    if (field->type == TYPE_REFERENCE) {
        JavaObject value;
        if (!shape->world->read_reference(owner ? owner->sample : NULL, field, &value)) return NULL;
        slot.targets = targets_of(shape->arena, value ? shape_region_of(shape, value, field->name) : NULL);
    }
    return add_slot(shape, slot);
}

Slot *shape_elements(HeapShape *shape, Region *array) {
    if (!array->elements)
        array->elements = add_slot(shape, (Slot){.owner = array, .type = array->type->element});
    return array->elements;
}

void shape_release_samples(HeapShape *shape) {
    EACH (region, shape->regions) {
        shape->world->release((*region)->sample);
        (*region)->sample = NULL;
    }
}

Targets targets_of(Arena *arena, Region *region) {
    Targets targets = {.nullable = !region};
    if (region) PUSH(arena, targets.regions, region);
    return targets;
}

static bool has_region(Targets targets, const Region *region) {
    EACH (target, targets.regions)
        if (*target == region) return true;
    return false;
}

Targets targets_union(Arena *arena, Targets a, Targets b) {
    Targets both = {.nullable = a.nullable || b.nullable};
    int in_a = 0, in_b = 0;
    while (in_a < a.regions.count || in_b < b.regions.count) {
        int next_a = in_a < a.regions.count ? a.regions.at[in_a]->id : INT32_MAX;
        int next_b = in_b < b.regions.count ? b.regions.at[in_b]->id : INT32_MAX;
        PUSH(arena, both.regions, next_a <= next_b ? a.regions.at[in_a] : b.regions.at[in_b]);
        in_a += next_a <= next_b;
        in_b += next_b <= next_a;
    }
    return both;
}

bool targets_include(Targets whole, Targets part) {
    EACH (region, part.regions)
        if (!has_region(whole, *region)) return false;
    return whole.nullable || !part.nullable;
}

bool targets_overlap(Targets a, Targets b) {
    EACH (region, a.regions)
        if (has_region(b, *region)) return true;
    return a.nullable && b.nullable;
}
