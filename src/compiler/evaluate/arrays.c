// Reads and writes the elements of arrays.
#include "compiler/evaluate/evaluator.h"

Slot *array_slot(Evaluator *evaluator, Region *array, SlotKind kind) {
    return shape_slot(evaluator->shape,
                      (Slot){kind, array, .type = kind == SLOT_ELEMENTS ? array->type->element : TYPE_INT});
}

static Value *length_in(Evaluator *evaluator, Region *region, Value *array, void *context) {
    (void)context;
    if (!region_is_array(region)) return build_exit(evaluator, REASON_BAD_CAST, "array");
    if (region->kind == REGION_SINGLE)
        return value_floating(evaluator->graph, (Value){.op = OP_LENGTH, .type = TYPE_INT, .region = region});
    return load_slot(evaluator, array_slot(evaluator, region, SLOT_LENGTHS), build_row(evaluator, array));
}

Value *array_length(Evaluator *evaluator, Value *array) {
    return for_each_target(evaluator, array, length_in, NULL);
}

Value *element_entry(Evaluator *evaluator, Region *region, Value *array, Value *index) {
    build_index_check(evaluator, index, length_in(evaluator, region, array, NULL));
    if (!evaluator->block || region->kind == REGION_SINGLE) return index;
    Value *start =
        load_slot(evaluator, array_slot(evaluator, region, SLOT_STARTS), build_row(evaluator, array));
    return build_op(evaluator, OP_ADD, TYPE_INT, start, index);
}

typedef struct {
    Value *index;
    Value *stored; // NULL for a load
} ElementAccess;

static Value *access_element(Evaluator *evaluator, Region *region, Value *array, void *context) {
    const ElementAccess *access = context;
    Value *entry = element_entry(evaluator, region, array, access->index), *stored = access->stored;
    if (!evaluator->block) return NULL;
    Slot *slot = array_slot(evaluator, region, SLOT_ELEMENTS);
    if (!stored) return load_slot(evaluator, slot, entry);
    if (slot->type == TYPE_REFERENCE) {
        JavaClass *component = evaluator->linker->component_of(evaluator->linker, region->type);
        stored = build_cast(evaluator, stored, component, component ? component->name : region->type->name);
    }
    store_slot(evaluator, slot, entry, stored, false);
    return NULL;
}

Value *load_element(Evaluator *evaluator, Value *array, Value *index) {
    return for_each_target(evaluator, array, access_element, &(ElementAccess){index, NULL});
}

void store_element(Evaluator *evaluator, Value *array, Value *index, Value *value) {
    for_each_target(evaluator, array, access_element, &(ElementAccess){index, value});
}
