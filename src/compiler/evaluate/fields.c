// Reads and writes slots, and the fields of objects and classes.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

Value *read_input(Evaluator *evaluator, Slot *slot) {
    Graph *graph = evaluator->graph;
    Value input = {.op = OP_INPUT, .type = computing_type(slot->type), .slot = slot, .targets = slot->found};
    if (slot->type != TYPE_REFERENCE) return value_floating(graph, input);
    Region *region = slot->found.regions.count ? slot->found.regions.at[0] : NULL;
    return region && region->is_pool ? value_floating(graph, input) : value_reference(graph, region);
}

Value *read_literal(Evaluator *evaluator, JavaObject literal) {
    if (!evaluator->block) return NULL;
    return read_input(evaluator, shape_slot(evaluator->shape, (Slot){SLOT_LITERAL, .literal = literal,
                                                                     .type = TYPE_REFERENCE}));
}

static KnownField *known_field(const Value *row, const Slot *slot) {
    if (row->op == OP_NEW)
        EACH (known, row->known)
            if (known->slot == slot) return known;
    return NULL;
}

Value *load_slot(Evaluator *evaluator, Slot *slot, Value *index) {
    if (!evaluator->block) return NULL;
    const KnownField *known = known_field(index, slot);
    if (known && known->value && common_dominator(evaluator->block, known->block) == known->block)
        return known->value;
    slot->last_load = evaluator->evaluation;
    return build(
        evaluator,
        (Value){.op = OP_LOAD, .type = computing_type(slot->type), .slot = slot, .targets = slot->targets},
        index, NULL);
}

void store_slot(Evaluator *evaluator, Slot *slot, Value *index, Value *value, bool is_final) {
    // Memory drops the high bits by itself, but a fresh object may never get there.
    if (slot->type == TYPE_BOOLEAN || slot->owner->kind == REGION_FRESH)
        value = build_narrowing(evaluator, value, slot->type);
    if (!evaluator->block) return;
    if (targets_widen(evaluator->shape->arena, &slot->targets, value->targets))
        evaluator->guessed_wrong |= slot->last_load == evaluator->evaluation;
    build(evaluator, (Value){.op = OP_STORE, .slot = slot, .targets = value->targets}, index, value);
    KnownField *known = known_field(index, slot);
    if (known)
        known->value = NULL;
    else if (is_final && index->op == OP_NEW)
        PUSH(evaluator->graph->arena, index->known, (KnownField){slot, value, evaluator->block});
}

// Random keeps its seed in an atomic.
static ReasonKind reason_for_volatile(const Evaluator *evaluator, const JavaField *field) {
    if (strncmp(field->owner->name, "java.util.concurrent.atomic.", 28) != 0) return REASON_VOLATILE;
    const Frame *caller = evaluator->frame ? evaluator->frame->caller : NULL;
    return caller && strcmp(caller->inlining->method->owner->name, "java.util.Random") == 0
               ? REASON_SHARED_RANDOM
               : REASON_SHARED_ATOMIC;
}

// Set once, to what every thread would work out alike.
static bool is_lazy_constant(const JavaField *field) {
    return strcmp(field->owner->name, "java.lang.Class") == 0 && strcmp(field->name, "enumConstants") == 0;
}

// NULL if the path ends here.
static Slot *field_slot(Evaluator *evaluator, Region *owner, JavaField *field) {
    Linker *linker = evaluator->linker;
    Slot *slot = NULL;
    bool is_volatile = field->access & ACCESS_VOLATILE && !is_lazy_constant(field);
    if (owner && !linker->is_subtype(linker, owner->type, field->owner)) {
        build_exit(evaluator, REASON_BAD_CAST, field->owner->name);
    } else if (is_volatile && !(owner && owner->kind == REGION_FRESH)) {
        ReasonKind kind = reason_for_volatile(evaluator, field);
        build_exit(evaluator, kind, kind == REASON_VOLATILE ? field->name : "atomic");
    } else if (owner && strcmp(field->owner->name, "java.lang.ref.Reference") == 0) {
        build_exit(evaluator, REASON_OUTSIDE, field->owner->name);
    } else {
        if (is_volatile) owner->is_synchronised = true;
        slot = shape_slot(evaluator->shape, (Slot){SLOT_FIELD, owner, field, .type = field->type});
        if (!slot) build_exit(evaluator, REASON_NOT_READY, field->owner->name);
    }
    return slot;
}

typedef struct {
    JavaField *field;
    Value *stored; // NULL for a read
} FieldAccess;

// No element changes an input. It may only store the constant that is there already, like a flag.
static void write_input(Evaluator *evaluator, Slot *slot, Value *value) {
    bool can_compare = value->op == OP_CONSTANT && value->type != TYPE_FLOAT && value->type != TYPE_DOUBLE;
    Value *is_same = can_compare ? build_op(evaluator, OP_EQ, TYPE_INT, read_input(evaluator, slot), value)
                                 : build_int(evaluator, 0);
    build_check(evaluator, is_same, REASON_FIELD_WRITE, slot->field->name);
}

static Value *access_field(Evaluator *evaluator, Region *owner, Value *holder, void *context) {
    const FieldAccess *access = context;
    Slot *slot = field_slot(evaluator, owner, access->field);
    if (!slot) return NULL;
    if (!access->stored)
        return slot_is_input(slot) ? read_input(evaluator, slot)
                                   : load_slot(evaluator, slot, build_row(evaluator, holder));
    if (slot_is_input(slot))
        write_input(evaluator, slot, access->stored);
    else
        store_slot(evaluator, slot, build_row(evaluator, holder), access->stored,
                   access->field->access & ACCESS_FINAL);
    return NULL;
}

static Value *access_any_field(Evaluator *evaluator, Value *holder, FieldAccess access) {
    if (!evaluator->block) return NULL;
    // A string's cached hash is only an optimisation, and a race.
    if (access.stored && strcmp(access.field->owner->name, "java.lang.String") == 0 &&
        strncmp(access.field->name, "hash", 4) == 0)
        return NULL;
    return holder ? for_each_target(evaluator, holder, access_field, &access)
                  : access_field(evaluator, NULL, NULL, &access);
}

Value *read_field(Evaluator *evaluator, Value *holder, JavaField *field) {
    Value constant = {.op = OP_CONSTANT, .type = computing_type(field->type)};
    bool is_constant =
        field->access & ACCESS_STATIC && field->access & ACCESS_FINAL && field->type != TYPE_REFERENCE;
    if (is_constant && evaluator->shape->world->read_primitive(NULL, field, &constant.bits))
        return value_floating(evaluator->graph, constant);
    return access_any_field(evaluator, holder, (FieldAccess){field, NULL});
}

void write_field(Evaluator *evaluator, Value *holder, JavaField *field, Value *value) {
    access_any_field(evaluator, holder, (FieldAccess){field, value});
}

Value *read_named_field(Evaluator *evaluator, Value *holder, const char *name, JavaType type) {
    if (!evaluator->block) return NULL;
    if (!holder->targets.regions.count) return build_exit(evaluator, REASON_NULL_POINTER, NULL);
    JavaClass *owner = region_of(holder)->type;
    JavaField *field = evaluator->linker->find_field(evaluator->linker, owner, name);
    if (!field || field->type != type || field->access & ACCESS_STATIC)
        return build_exit(evaluator, REASON_OUTSIDE, owner->name);
    return read_field(evaluator, holder, field);
}

Value *read_named_static(Evaluator *evaluator, const char *owner_descriptor, const char *name) {
    Linker *linker = evaluator->linker;
    JavaClass *owner = linker->find_class(linker, NULL, owner_descriptor);
    if (!owner || !linker->is_initialised(linker, owner))
        return build_exit(evaluator, REASON_NOT_READY, owner ? owner->name : name);
    JavaField *field = linker->find_field(linker, owner, name);
    if (!field || !(field->access & ACCESS_STATIC)) return build_exit(evaluator, REASON_OUTSIDE, owner->name);
    return read_field(evaluator, NULL, field);
}
