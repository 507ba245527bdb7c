// Evaluates the instructions that touch fields, arrays and classes.
#include "compiler/evaluator.h"

Value *for_each_target(Evaluator *evaluator, Value *reference, RegionAction *action, void *context) {
    Graph *graph = evaluator->graph;
    Targets targets = reference->targets;
    Value *is_null = build_op(evaluator, OP_EQ, TYPE_INT, reference, value_reference(graph, NULL));
    if (!targets.regions.count) return build_exit(evaluator, REASON_NULL_POINTER, NULL);
    build_check(evaluator, build_not(evaluator, is_null), REASON_NULL_POINTER);

    Join join = {0};
    Value *result = NULL;
    for (int index = 0; index < targets.regions.count && evaluator->block; index++) {
        Value *exact = value_reference(graph, targets.regions.at[index]);
        bool is_last = index == targets.regions.count - 1;
        Block *otherwise =
            is_last ? NULL : build_branch(evaluator, build_op(evaluator, OP_EQ, TYPE_INT, reference, exact));
        result = action(evaluator, targets.regions.at[index], exact, context);
        join_add(evaluator, &join, &result, 1);
        evaluator->block = otherwise;
    }
    return join_finish(evaluator, &join, &result) ? result : NULL;
}

static Value *length_of(Evaluator *evaluator, Region *array, Value *reference, void *context) {
    (void)reference, (void)context;
    return value_floating(evaluator->graph, (Value){.op = OP_LENGTH, .type = TYPE_INT, .region = array});
}

typedef struct {
    Value *index;
    Value *stored; // NULL for a load
} Access;

static Value *access_element(Evaluator *evaluator, Region *array, Value *reference, void *context) {
    const Access *access = context;
    JavaType type = array->type->element;
    if (type == TYPE_REFERENCE) return build_exit(evaluator, REASON_OBJECT_ARRAY, NULL);
    if (!build_index_check(evaluator, access->index, length_of(evaluator, array, reference, NULL)))
        return NULL;
    Slot *slot = shape_elements(evaluator->shape, array);
    if (!access->stored)
        return build(evaluator, (Value){.op = OP_LOAD, .type = computing_type(type), .slot = slot},
                     access->index, NULL);
    Value *stored = access->stored;
    if (type == TYPE_BOOLEAN) stored = build_op(evaluator, OP_AND, TYPE_INT, stored, build_int(evaluator, 1));
    build(evaluator, (Value){.op = OP_STORE, .slot = slot}, access->index, stored);
    return NULL;
}

static void evaluate_array_access(Evaluator *evaluator, bool is_store) {
    Access access = {.stored = is_store ? pop(evaluator) : NULL};
    access.index = pop(evaluator);
    Value *loaded = for_each_target(evaluator, pop(evaluator), access_element, &access);
    if (!is_store) push(evaluator, loaded);
}

// No element writes a field, so its value is the same for all of them and is read before the launch.
static Value *read_field(Evaluator *evaluator, Region *owner, Value *reference, void *context) {
    (void)reference;
    JavaField *field = context;
    Value contents = {.op = OP_CONSTANT, .type = computing_type(field->type)};
    bool is_constant = !owner && field->access & ACCESS_FINAL && field->type != TYPE_REFERENCE;
    if (is_constant && evaluator->shape->world->read_primitive(NULL, field, &contents.bits))
        return value_floating(evaluator->graph, contents);

    Slot *slot = shape_field(evaluator->shape, owner, field);
    if (!slot) return build_exit(evaluator, REASON_NOT_READY, field->owner->name);
    if (field->type == TYPE_REFERENCE)
        return value_reference(evaluator->graph, slot->targets.nullable ? NULL : slot->targets.regions.at[0]);
    return value_floating(evaluator->graph, (Value){.op = OP_INPUT, .type = contents.type, .slot = slot});
}

static Value *evaluate_field_read(Evaluator *evaluator, const Instruction *instruction, MemberName name) {
    Linker *linker = evaluator->linker;
    bool is_static = instruction->opcode == BC_GETSTATIC;
    JavaField *field = linker->resolve_field(linker, current_class(evaluator), instruction->operand);
    if (!field || (is_static && !linker->is_initialised(linker, field->owner)))
        return build_exit(evaluator, REASON_NOT_READY, name.owner);
    if (is_static != !!(field->access & ACCESS_STATIC)) return build_exit(evaluator, REASON_THROW, NULL);
    if (field->access & ACCESS_VOLATILE) return build_exit(evaluator, REASON_VOLATILE, name.name);
    return is_static ? read_field(evaluator, NULL, NULL, field)
                     : for_each_target(evaluator, pop(evaluator), read_field, field);
}

static Value *test_instance(Evaluator *evaluator, Region *region, Value *reference, void *type) {
    (void)reference;
    return build_int(evaluator, evaluator->linker->is_subtype(evaluator->linker, region->type, type));
}

static Value *cast_instance(Evaluator *evaluator, Region *region, Value *reference, void *context) {
    JavaClass *type = context;
    if (evaluator->linker->is_subtype(evaluator->linker, region->type, type)) return reference;
    return build_exit(evaluator, REASON_BAD_CAST, type->name);
}

static Value *evaluate_type_test(Evaluator *evaluator, const Instruction *instruction) {
    Linker *linker = evaluator->linker;
    bool is_cast = instruction->opcode == BC_CHECKCAST;
    Value *reference = pop(evaluator), *null = value_reference(evaluator->graph, NULL);
    Value *result = is_cast ? null : build_int(evaluator, 0);
    Join join = {0};
    Block *not_null = build_branch(evaluator, build_op(evaluator, OP_EQ, TYPE_INT, reference, null));
    join_add(evaluator, &join, &result, 1);
    evaluator->block = not_null;
    if (not_null) {
        JavaClass *from = current_class(evaluator),
                  *type = linker->resolve_class(linker, from, instruction->operand);
        result = type ? for_each_target(evaluator, reference, is_cast ? cast_instance : test_instance, type)
                      : build_exit(evaluator, REASON_NOT_READY,
                                   linker->class_name(linker, from, instruction->operand));
        join_add(evaluator, &join, &result, 1);
    }
    return join_finish(evaluator, &join, &result) ? result : NULL;
}

static Value *evaluate_constant(Evaluator *evaluator, int index) {
    JavaConstant constant = evaluator->linker->constant(evaluator->linker, current_class(evaluator), index);
    if (constant.type == TYPE_REFERENCE) return build_exit(evaluator, REASON_OBJECT_CONSTANT, NULL);
    return value_constant(evaluator->graph, constant.type, constant.bits);
}

void evaluate_object_instruction(Evaluator *evaluator, const Instruction *instruction) {
    Linker *linker = evaluator->linker;
    JavaClass *from = current_class(evaluator);
    int opcode = instruction->opcode, index = instruction->operand;
    switch (opcode) {
    case BC_LDC:
    case BC_LDC_W:
    case BC_LDC2_W: push(evaluator, evaluate_constant(evaluator, index)); break;
    case BC_GETSTATIC:
    case BC_GETFIELD:
        push(evaluator,
             evaluate_field_read(evaluator, instruction, linker->member_name(linker, from, index)));
        break;
    case BC_PUTSTATIC:
    case BC_PUTFIELD:
        build_exit(evaluator, REASON_FIELD_WRITE, linker->member_name(linker, from, index).name);
        break;
    case BC_NEW: build_exit(evaluator, REASON_ALLOCATION, linker->class_name(linker, from, index)); break;
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
    case BC_MULTIANEWARRAY: build_exit(evaluator, REASON_ALLOCATION, "array"); break;
    case BC_ARRAYLENGTH: push(evaluator, for_each_target(evaluator, pop(evaluator), length_of, NULL)); break;
    case BC_ATHROW: build_exit(evaluator, REASON_THROW, NULL); break;
    case BC_CHECKCAST:
    case BC_INSTANCEOF: push(evaluator, evaluate_type_test(evaluator, instruction)); break;
    case BC_MONITORENTER:
    case BC_MONITOREXIT: build_exit(evaluator, REASON_LOCK, NULL); break;
    default: evaluate_array_access(evaluator, opcode >= BC_IASTORE); break;
    }
}
