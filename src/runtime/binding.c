#include "runtime/binding.h"

// Takes over the reference.
static bool bind_object(Binding *binding, Targets targets, JavaObject object) {
    if (!object) return targets.nullable;
    const World *world = binding->shape->world;
    const Region *region = targets.regions.count ? targets.regions.at[0] : NULL;
    if (region && !binding->objects[region->id]) {
        binding->objects[region->id] = object;
        return world->has_class(object, region->type);
    }
    bool same = region && world->is_same(object, binding->objects[region->id]);
    world->release(object);
    return same;
}

static bool bind_slot(Binding *binding, const Slot *slot, int64_t *bits) {
    const World *world = binding->shape->world;
    JavaObject holder = slot->owner ? binding->objects[slot->owner->id] : NULL, value;
    if (!slot->field) return true;
    if (slot->type != TYPE_REFERENCE) return !slot->read || world->read_primitive(holder, slot->field, bits);
    return world->read_reference(holder, slot->field, &value) && bind_object(binding, slot->targets, value);
}

// Two names for an array that is only read do no harm: it is merely copied twice.
static bool needs_own_object(const Region *region) {
    return region->compared || (region->elements && region->elements->written);
}

static bool has_own_object(const Binding *binding, const Region *region) {
    EACH (other, binding->shape->regions)
        if (*other != region && (*other)->type == region->type &&
            binding->shape->world->is_same(binding->objects[region->id], binding->objects[(*other)->id]))
            return false;
    return true;
}

bool binding_make(Binding *binding, Arena *arena, const Program *program, const Plan *plan, Range elements) {
    const HeapShape *shape = &program->shape;
    int64_t *field_bits = NEW_ARRAY(arena, int64_t, shape->slots.count);
    int32_t *lengths = NEW_ARRAY(arena, int32_t, shape->regions.count + 1);
    *binding = (Binding){
        shape, NEW_ARRAY(arena, JavaObject, shape->regions.count + 1), {elements, field_bits, lengths}};
    // A program that ran out of memory has no dependable picture; it stands for every call.
    if (program->refused && !program->refusal.position) return true;

    Targets root = {.regions = {shape->regions.at, 1}};
    if (!bind_object(binding, root, shape->world->retain(plan->action))) return false;
    EACH (slot, shape->slots)
        if (!bind_slot(binding, *slot, &field_bits[(*slot)->id])) return false;
    EACH (region, shape->regions) {
        if (needs_own_object(*region) && !has_own_object(binding, *region)) return false;
        if ((*region)->type->element != TYPE_VOID)
            lengths[(*region)->id] = shape->world->length(binding->objects[(*region)->id]);
    }
    return true;
}

void binding_release(Binding *binding) {
    if (binding->objects)
        EACH (region, binding->shape->regions)
            binding->shape->world->release(binding->objects[(*region)->id]);
    binding->objects = NULL;
}
