// Allocates objects, arrays and the evaluator's own variables. Later passes decide where they lie, if
// anywhere.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

Region *fresh_region(Evaluator *evaluator, JavaClass *type) {
    Inlining *inlining = evaluator->frame ? evaluator->frame->inlining : evaluator->outermost;
    int offset = evaluator->frame ? evaluator->frame->offset : 0;
    Region *region = NULL;
    EACH (site, inlining->allocations)
        if (!region && site->offset == offset && site->region->type == type &&
            site->region->last_evaluation != evaluator->evaluation)
            region = site->region;
    if (!region) {
        region = shape_fresh_region(evaluator->shape, type);
        PUSH(evaluator->shape->arena, inlining->allocations, (struct AllocationSite){offset, region});
    }
    region->last_evaluation = evaluator->evaluation;
    return region;
}

Value *allocate_in(Evaluator *evaluator, Region *region, Value *length) {
    const char *subject = region_is_array(region) ? "its arrays" : region->type->name;
    Value contents = {.op = OP_NEW,
                      .type = TYPE_INT,
                      .region = region,
                      .exit = new_exit(evaluator, REASON_NO_ROOM, subject)};
    Value *row = build(evaluator, contents, length ? length : build_int(evaluator, 0), NULL);
    if (region_is_array(region)) {
        Value *start = build(evaluator, (Value){.op = OP_START, .type = TYPE_INT}, row, NULL);
        store_slot(evaluator, array_slot(evaluator, region, SLOT_STARTS), row, start, true);
        store_slot(evaluator, array_slot(evaluator, region, SLOT_LENGTHS), row, length, true);
    }
    return build_reference(evaluator, region, row);
}

static bool has_finalizer(Linker *linker, JavaClass *type) {
    const JavaMethod *finalize = linker->find_method(linker, type, "finalize", "()V");
    return finalize && finalize->code_size > 1;
}

Value *new_object(Evaluator *evaluator, JavaClass *type, const char *name) {
    Linker *linker = evaluator->linker;
    if (!evaluator->block || exit_if_outside(evaluator, name, NULL)) return NULL;
    if (!type || !linker->is_initialised(linker, type)) return build_exit(evaluator, REASON_NOT_READY, name);
    if (type->access & ACCESS_ABSTRACT) return build_exit(evaluator, REASON_THROW, NULL);
    if (has_finalizer(linker, type)) return build_exit(evaluator, REASON_FINALIZER, name);
    return allocate_in(evaluator, fresh_region(evaluator, type), NULL);
}

Value *new_array(Evaluator *evaluator, JavaClass *type, const char *name, Value *const *lengths, int count) {
    if (!type) return build_exit(evaluator, REASON_NOT_READY, name);
    for (int level = 0; level < count; level++)
        build_order_check(evaluator, build_int(evaluator, 0), lengths[level]);
    if (!evaluator->block) return NULL;
    Value *array = allocate_in(evaluator, fresh_region(evaluator, type), lengths[0]);
    if (count == 1) return array;

    Held held = {array, evaluator->held};
    evaluator->held = &held;
    BuiltLoop loop;
    Value *index = loop_begin_counting(evaluator, &loop, build_int(evaluator, 0), lengths[0]);
    JavaClass *component = evaluator->linker->component_of(evaluator->linker, type);
    store_element(evaluator, array, index, new_array(evaluator, component, name, lengths + 1, count - 1));
    loop_end(evaluator, &loop);
    evaluator->held = held.next;
    return array;
}

Value *new_primitive_array(Evaluator *evaluator, JavaType element, Value *length) {
    const char descriptor[] = {'[', erased_descriptor(element)[0], '\0'};
    JavaClass *type = evaluator->linker->find_class(evaluator->linker, NULL, descriptor);
    return new_array(evaluator, type, "an array", &length, 1);
}

// Variables of different types may meet in one region, as the paths change between evaluations.
Slot *variable_slot(Evaluator *evaluator, Region *owner, int ordinal, JavaType type) {
    return shape_slot(evaluator->shape, (Slot){SLOT_VARIABLE, owner, .type = type,
                                               .ordinal = ordinal * (TYPE_REFERENCE + 1) + (int)type});
}

// The row of a variable remembers its slot.
Value *variable_new(Evaluator *evaluator, Value *initial) {
    if (!evaluator->block) return NULL;
    JavaClass *type = evaluator->linker->find_class(evaluator->linker, NULL, OBJECT);
    if (!type) refuse(evaluator, REASON_TOO_LARGE, "too much memory");
    Value *variable = allocate_in(evaluator, fresh_region(evaluator, type), NULL);
    operand(variable, 0)->slot = variable_slot(evaluator, variable->region, 0, initial->type);
    variable_set(evaluator, variable, initial);
    return variable;
}

Value *variable_get(Evaluator *evaluator, Value *variable) {
    return evaluator->block ? load_slot(evaluator, operand(variable, 0)->slot, operand(variable, 0)) : NULL;
}

void variable_set(Evaluator *evaluator, Value *variable, Value *value) {
    if (evaluator->block)
        store_slot(evaluator, operand(variable, 0)->slot, operand(variable, 0), value, false);
}
