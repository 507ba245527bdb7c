// Draws the picture from samples of the live objects. What they miss is found when a call is bound to it.
#include "compiler/region.h"

#include <string.h>

enum {
    SAMPLES_PER_REGION = 12,
    SAMPLES_PER_ARRAY = 24,
    MAX_NESTED_REGIONS = 6 // of one class, before it is taken for a linked structure
};

void shape_learn(HeapShape *shape, LessonKind kind, uint64_t subject) {
    bool learned = lessons_add(shape->lessons, shape->world, (Lesson){kind, subject, NULL});
    longjmp(*shape->arena->on_exhausted, learned ? COMPILATION_LEARNED : ARENA_EXHAUSTED);
}

static Region *add_region(HeapShape *shape, Region contents) {
    Region *region = arena_copy(shape->arena, &contents, sizeof contents);
    region->id = shape->regions.count + 1;
    PUSH(shape->arena, shape->regions, region);
    return region;
}

Region *shape_fresh_region(HeapShape *shape, JavaClass *type) {
    return add_region(shape, (Region){.kind = REGION_FRESH, .type = type, .name = "fresh"});
}

// A region for each link of a list or tree would never end. Of the classes in a cycle the user's is pooled,
// since the JDK's also hold unrelated things.
static void watch_nesting(HeapShape *shape, Region *region) {
    bool below_users_cycle = false;
    if (region_is_array(region) || strncmp(region->type->name, "java.util.stream.", 17) == 0) return;
    for (const Slot *way = region->origin; way && way->owner; way = way->owner->origin) {
        const Region *above = way->owner;
        region->is_nested |= above->type == region->type;
        below_users_cycle |= above->is_nested && above->type->is_users;
    }
    int nested = 0;
    EACH (other, shape->regions) nested += (*other)->is_nested && (*other)->type == region->type;
    if (nested > MAX_NESTED_REGIONS && (region->type->is_users || !below_users_cycle))
        shape_learn(shape, LESSON_POOL, subject_named(0, region->type->name));
}

static Region *known_region(const HeapShape *shape, const Slot *slot, const JavaClass *type,
                            JavaObject object) {
    EACH (each, shape->regions) {
        Region *region = *each;
        if (region->type != type || region->kind == REGION_FRESH) continue;
        if (region->is_pool) return region;
        if (slot_is_input(slot)
                ? region->kind == REGION_SINGLE && shape->world->is_same(region->samples.at[0], object)
                : targets_have(slot->found, region))
            return region;
    }
    return NULL;
}

static Region *region_for(HeapShape *shape, Slot *slot, JavaClass *type) {
    uint64_t class_name = subject_named(0, type->name);
    const char *name = slot->field ? slot->field->name : slot->owner ? slot->owner->name : "constant";
    if (lessons_have(shape->lessons, LESSON_POOL, class_name))
        return add_region(
            shape,
            (Region){.kind = REGION_TABLE, .type = type, .name = name, .path = class_name, .is_pool = true});
    return add_region(shape, (Region){.kind = slot_is_input(slot) ? REGION_SINGLE : REGION_TABLE,
                                      .type = type,
                                      .name = name,
                                      .path = subject_named(slot->path, type->name),
                                      .origin = slot});
}

// Takes over the reference.
static void note_referent(HeapShape *shape, Slot *slot, JavaObject object) {
    if (!object) {
        slot->found.nullable = true;
        return;
    }
    JavaClass *type = shape->linker->class_of(shape->linker, object);
    Region *known = known_region(shape, slot, type, object);
    Region *region = known ? known : region_for(shape, slot, type);
    if (region->samples.count < (region->kind == REGION_SINGLE ? 1 : SAMPLES_PER_REGION))
        PUSH(shape->arena, region->samples, object);
    else
        shape->world->release(object);
    targets_widen(shape->arena, &slot->found, targets_of(shape->arena, region));
    if (!known) watch_nesting(shape, region);
}

// Half from the start, where a list's backing array is full, and half from all over.
static void sample_elements(HeapShape *shape, Slot *slot, JavaObject array) {
    int64_t length = shape->world->length(array), half = SAMPLES_PER_ARRAY / 2;
    for (int64_t index = 0; index < length; index += index < half ? 1 : length / half + 1)
        note_referent(shape, slot, shape->world->read_element(array, (int32_t)index));
}

static bool sample_field(HeapShape *shape, Slot *slot, JavaObject holder) {
    JavaObject value;
    if (!shape->world->read_reference(holder, slot->field, &value)) return false;
    note_referent(shape, slot, value);
    return true;
}

static bool sample_column(HeapShape *shape, Slot *slot) {
    slot->found.nullable = true;
    for (int index = 0, count = slot->owner->samples.count; index < count; index++) {
        if (!slot->field)
            sample_elements(shape, slot, slot->owner->samples.at[index]);
        else if (!sample_field(shape, slot, slot->owner->samples.at[index]))
            return false;
    }
    EACH (lesson, *shape->lessons)
        if (lesson->kind == LESSON_SAMPLE && lesson->subject == slot->path)
            note_referent(shape, slot, shape->world->retain(lesson->sample));
    return true;
}

static bool sample_referents(HeapShape *shape, Slot *slot) {
    if (!slot_is_input(slot)) return sample_column(shape, slot);
    if (slot->field) return sample_field(shape, slot, slot->owner ? slot->owner->samples.at[0] : NULL);
    JavaObject root = slot->ordinal ? shape->plan->function : shape->plan->head;
    note_referent(shape, slot, shape->world->retain(slot->kind == SLOT_ROOT ? root : slot->literal));
    return true;
}

static bool is_same_slot(const Slot *a, const Slot *b) {
    return a->kind == b->kind && a->owner == b->owner && a->field == b->field && a->ordinal == b->ordinal &&
           a->literal == b->literal;
}

Slot *shape_slot(HeapShape *shape, Slot wanted) {
    Region *owner = wanted.owner;
    if (owner) {
        EACH (known, owner->slots)
            if (is_same_slot(*known, &wanted)) return *known;
    } else {
        EACH (known, shape->slots)
            if (is_same_slot(*known, &wanted)) return *known;
    }
    Slot *slot = arena_copy(shape->arena, &wanted, sizeof wanted);
    slot->path = owner ? owner->path : (uint64_t)slot->ordinal;
    if (slot->field)
        slot->path = subject_named(subject_named(slot->path, slot->field->owner->name), slot->field->name);
    if (slot->field && !slot_is_input(slot) && !shape->linker->locate(shape->linker, slot->field))
        return NULL;
    if (slot->type == TYPE_REFERENCE && !sample_referents(shape, slot)) return NULL;
    slot->targets = slot->found;
    slot->id = shape->slots.count;
    PUSH(shape->arena, shape->slots, slot);
    if (owner) PUSH(shape->arena, owner->slots, slot);
    return slot;
}

Slot *region_slot(const Region *region, SlotKind kind) {
    EACH (slot, region->slots)
        if ((*slot)->kind == kind) return *slot;
    return NULL;
}

bool region_has_columns(const Region *region) {
    EACH (slot, region->slots)
        if (slot_is_column(*slot)) return true;
    return false;
}

void shape_release_samples(HeapShape *shape) {
    EACH (region, shape->regions) {
        EACH (sample, (*region)->samples) shape->world->release(*sample);
        (*region)->samples.count = 0;
    }
}
