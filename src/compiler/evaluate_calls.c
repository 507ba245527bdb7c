// Evaluates calls. Every receiver's class is known, so each call is an intrinsic or is inlined.
#include "compiler/evaluator.h"

#include <string.h>

typedef struct {
    JavaMethod *declared; // NULL for a call by name
    bool dispatches;
    const char *name, *descriptor;
    Value **arguments;
    int count;
} Call;

static int parameter_count(const char *descriptor) {
    int count = 0;
    for (const char *at = descriptor + 1; *at != ')'; at++, count++) {
        at += strspn(at, "[");
        if (*at == 'L') at = strchr(at, ';');
    }
    return count;
}

static JavaType result_type(const char *descriptor) {
    return type_of_descriptor(strrchr(descriptor, ')')[1]);
}

static Value *call_intrinsic(Evaluator *evaluator, const Intrinsic *intrinsic, const Call *call) {
    JavaType type = computing_type(result_type(intrinsic->descriptor));
    Value **arguments = call->arguments;
    if (intrinsic->op != OP_CALL) return build_op(evaluator, intrinsic->op, type, arguments[0], arguments[1]);
    // HotSpot does the same.
    if (strcmp(intrinsic->name, "pow") == 0 && value_is_constant(arguments[1], double_to_bits(2)))
        return build_op(evaluator, OP_MUL, type, arguments[0], arguments[0]);
    Value *result =
        build(evaluator, (Value){.op = OP_CALL, .type = type, .intrinsic = intrinsic}, NULL, NULL);
    for (int index = 0; index < call->count; index++)
        value_add_operand(evaluator->graph, result, arguments[index]);
    return result;
}

static Value *call_method(Evaluator *evaluator, JavaMethod *method, const Region *receiver,
                          const Call *call) {
    bool locks = method->access & ACCESS_SYNCHRONIZED;
    if (method->code && !locks)
        return inline_method(evaluator, method, receiver, call->arguments, call->count);
    if (method->access & ACCESS_ABSTRACT) return build_exit(evaluator, REASON_THROW, NULL);
    return build_exit(evaluator, locks ? REASON_SYNCHRONIZED : REASON_NATIVE,
                      arena_printf(evaluator->graph->arena, "%s.%s", method->owner->name, method->name));
}

static Value *call_on_region(Evaluator *evaluator, Region *receiver, Value *reference, void *context) {
    Linker *linker = evaluator->linker;
    Call *call = context;
    JavaMethod *method = call->declared;
    if (!method)
        method = linker->find_method(linker, receiver->type, call->name, call->descriptor);
    else if (call->dispatches)
        method = linker->select_method(linker, receiver->type, method);
    if (!method) return build_exit(evaluator, REASON_ODD_BYTECODE, "a call with no single method to run");
    call->arguments[0] = reference;
    return call_method(evaluator, method, receiver, call);
}

Value *call_by_name(Evaluator *evaluator, const char *name, const char *descriptor, Value **arguments,
                    int count) {
    Call call = {.name = name, .descriptor = descriptor, .arguments = arguments, .count = count};
    return for_each_target(evaluator, arguments[0], call_on_region, &call);
}

static Value *link_and_call(Evaluator *evaluator, const Instruction *instruction, MemberName name,
                            Call *call) {
    Linker *linker = evaluator->linker;
    bool is_static = instruction->opcode == BC_INVOKESTATIC;
    const Intrinsic *intrinsic = is_static ? find_intrinsic(name) : NULL;
    if (intrinsic) return call_intrinsic(evaluator, intrinsic, call);

    call->declared = linker->resolve_method(linker, current_class(evaluator), instruction->operand);
    if (!call->declared || (is_static && !linker->is_initialised(linker, call->declared->owner)))
        return build_exit(evaluator, REASON_NOT_READY, name.owner);
    if (is_static != !!(call->declared->access & ACCESS_STATIC))
        return build_exit(evaluator, REASON_THROW, NULL);
    if (is_static) return call_method(evaluator, call->declared, NULL, call);
    call->dispatches = instruction->opcode != BC_INVOKESPECIAL;
    return for_each_target(evaluator, call->arguments[0], call_on_region, call);
}

void evaluate_invoke(Evaluator *evaluator, const Instruction *instruction) {
    if (instruction->opcode == BC_INVOKEDYNAMIC) {
        build_exit(evaluator, REASON_DYNAMIC_CALL, NULL);
        return;
    }
    MemberName name =
        evaluator->linker->member_name(evaluator->linker, current_class(evaluator), instruction->operand);
    Call call = {.count = parameter_count(name.descriptor) + (instruction->opcode != BC_INVOKESTATIC)};
    call.arguments = NEW_ARRAY(evaluator->graph->arena, Value *, call.count);
    for (int index = call.count - 1; index >= 0; index--) call.arguments[index] = pop(evaluator);
    Value *result = link_and_call(evaluator, instruction, name, &call);
    if (result) push(evaluator, result);
}
