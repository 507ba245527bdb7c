// Evaluates invokedynamic: lambdas that the code makes, and switches over types.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

// Its captured values are its region's variables.
typedef struct Lambda {
    JavaClass *from;
    const char *name, *erased, *instantiated; // its method's name and descriptors
    const char *captured;                     // a descriptor whose parameters they are
    MethodHandle body;
    bool is_serializable;
} Lambda;

enum {
    FLAG_SERIALIZABLE = 1
};

static const char *const WRAPPERS[] = {
    [TYPE_BOOLEAN] = "Boolean", [TYPE_BYTE] = "Byte", [TYPE_CHAR] = "Character", [TYPE_SHORT] = "Short",
    [TYPE_INT] = "Integer",     [TYPE_LONG] = "Long", [TYPE_FLOAT] = "Float",    [TYPE_DOUBLE] = "Double"};

Value *build_box(Evaluator *evaluator, Value *value, JavaType type) {
    Arena *arena = evaluator->graph->arena;
    MemberName value_of = {
        arena_printf(arena, "java.lang.%s", WRAPPERS[type]), "valueOf",
        arena_printf(arena, "(%s)Ljava/lang/%s;", erased_descriptor(type), WRAPPERS[type])};
    return call_static(evaluator, value_of, &value, 1);
}

static Value *cast_to(Evaluator *evaluator, JavaClass *from, Value *value, const char *type) {
    if (strncmp(type, OBJECT, strlen(OBJECT)) == 0) return value;
    JavaClass *wanted = evaluator->linker->find_class(evaluator->linker, from, type);
    return build_cast(evaluator, value, wanted, wanted ? wanted->name : "a lambda's parameter type");
}

static Value *adapt(Evaluator *evaluator, Value *value, const char *from, const char *to) {
    JavaType given = type_of_descriptor(*from), wanted = type_of_descriptor(*to);
    Arena *arena = evaluator->graph->arena;
    if (wanted == TYPE_VOID) return NULL;
    if (wanted == TYPE_REFERENCE) return given == TYPE_REFERENCE ? value : build_box(evaluator, value, given);
    if (given != TYPE_REFERENCE) return build_conversion(evaluator, value, computing_type(wanted));
    if (strncmp(from, "Ljava/lang/Character;", 21) == 0)
        return build_conversion(evaluator, call_by_name(evaluator, "charValue", "()C", &value, 1),
                                computing_type(wanted));
    return call_by_name(evaluator, arena_printf(arena, "%sValue", type_name(wanted)),
                        arena_printf(arena, "()%c", *to), &value, 1);
}

static Slot *captured_slot(Evaluator *evaluator, Region *region, int index) {
    return variable_slot(evaluator, region, index,
                         type_of_descriptor(*parameter_at(region->lambda->captured, index)));
}

bool lambda_is_marked_as(const Lambda *lambda, const JavaClass *type) {
    return lambda->is_serializable && strcmp(type->name, "java.io.Serializable") == 0;
}

bool lambda_implements(const Lambda *lambda, const Call *call, const JavaMethod *selected) {
    return strcmp(call->name, lambda->name) == 0 && (strcmp(call->descriptor, lambda->erased) == 0 ||
                                                     (selected && selected->access & ACCESS_ABSTRACT));
}

Value *call_lambda(Evaluator *evaluator, Region *region, const Call *call) {
    static const int OPCODES[] = {[HANDLE_VIRTUAL] = BC_INVOKEVIRTUAL,
                                  [HANDLE_STATIC] = BC_INVOKESTATIC,
                                  [HANDLE_SPECIAL] = BC_INVOKESPECIAL,
                                  [HANDLE_CONSTRUCTOR] = BC_INVOKESPECIAL,
                                  [HANDLE_INTERFACE] = BC_INVOKEINTERFACE};
    Linker *linker = evaluator->linker;
    const Lambda *lambda = region->lambda;
    MemberName body = linker->member_name(linker, lambda->from, lambda->body.member);
    bool constructs = lambda->body.kind == HANDLE_CONSTRUCTOR;
    int captured = parameter_count(lambda->captured), receivers = lambda->body.kind != HANDLE_STATIC,
        count = constructs;
    if (constructs + captured + call->count - 1 != receivers + parameter_count(body.descriptor) ||
        call->count - 1 != parameter_count(lambda->instantiated))
        return build_exit(evaluator, REASON_THROW, NULL);

    Value **arguments = NEW_ARRAY(evaluator->graph->arena, Value *, captured + call->count);
    for (int index = 0; index < captured; index++)
        arguments[count++] = load_slot(evaluator, captured_slot(evaluator, region, index),
                                       build_row(evaluator, call->arguments[0]));
    for (int index = 1; index < call->count; index++, count++) {
        const char *type = parameter_at(lambda->instantiated, index - 1);
        Value *value = call->arguments[index];
        if (value->type == TYPE_REFERENCE) value = cast_to(evaluator, lambda->from, value, type);
        arguments[count] =
            adapt(evaluator, value, type,
                  count < receivers ? OBJECT : parameter_at(body.descriptor, count - receivers));
    }
    if (constructs) {
        JavaMethod *constructor = linker->resolve_method(linker, lambda->from, lambda->body.member);
        arguments[0] = new_object(evaluator, constructor ? constructor->owner : NULL, body.owner);
    }
    Held held = {constructs ? arguments[0] : NULL, evaluator->held};
    evaluator->held = &held;
    Value *result = call_member(evaluator, lambda->from, lambda->body.member, OPCODES[lambda->body.kind],
                                arguments, count);
    evaluator->held = held.next;
    return adapt(evaluator, constructs ? arguments[0] : result,
                 constructs ? OBJECT : result_of(body.descriptor), result_of(call->descriptor));
}

static Value *make_lambda(Evaluator *evaluator, const Bootstrap *bootstrap, const Call *call) {
    Linker *linker = evaluator->linker;
    JavaClass *from = current_class(evaluator);
    Lambda lambda = {from,
                     call->name,
                     linker->method_type(linker, from, bootstrap->arguments.at[0]),
                     linker->method_type(linker, from, bootstrap->arguments.at[2]),
                     call->descriptor,
                     linker->method_handle(linker, from, bootstrap->arguments.at[1]),
                     bootstrap->arguments.count > 3 &&
                         linker->constant(linker, from, bootstrap->arguments.at[3]).bits & FLAG_SERIALIZABLE};
    if (*lambda.instantiated != '(' || lambda.body.kind < HANDLE_VIRTUAL ||
        lambda.body.kind > HANDLE_INTERFACE)
        return build_exit(evaluator, REASON_THROW, NULL);
    JavaClass *interface = linker->find_class(linker, from, result_of(call->descriptor));
    if (!interface) return build_exit(evaluator, REASON_NOT_READY, "a lambda's interface");

    Region *region = fresh_region(evaluator, interface);
    if (!region->lambda) region->lambda = arena_copy(evaluator->shape->arena, &lambda, sizeof lambda);
    Value *object = allocate_in(evaluator, region, NULL);
    for (int index = 0; index < call->count; index++)
        store_slot(evaluator, captured_slot(evaluator, region, index), build_row(evaluator, object),
                   call->arguments[index], true);
    return object;
}

// Gives -1 for null, or else the first label from arguments[1] on that the object is an instance of.
static Value *switch_on_type(Evaluator *evaluator, const Bootstrap *bootstrap, const Call *call) {
    Linker *linker = evaluator->linker;
    JavaClass *from = current_class(evaluator);
    Join join = {0};
    for (int label = -1; label < bootstrap->arguments.count && evaluator->block; label++) {
        Value *number = build_int(evaluator, label), *matches;
        if (label < 0) {
            matches = build_is_null(evaluator, call->arguments[0]);
        } else {
            int index = bootstrap->arguments.at[label];
            const char *name = linker->class_name(linker, from, index);
            if (!name) build_exit(evaluator, REASON_DYNAMIC_CALL, "a switch over both types and constants");
            matches = build_op(
                evaluator, OP_AND, TYPE_INT, build_op(evaluator, OP_LE, TYPE_INT, call->arguments[1], number),
                build_instance_test(evaluator, call->arguments[0],
                                    name ? linker->resolve_class(linker, from, index) : NULL, name));
        }
        Block *otherwise = build_branch(evaluator, matches);
        join_add(evaluator, &join, &number, 1);
        evaluator->block = otherwise;
    }
    return join_last(evaluator, &join, build_int(evaluator, bootstrap->arguments.count));
}

Value *evaluate_dynamic_call(Evaluator *evaluator, int index, const Call *call) {
    if (strncmp(call->name, "makeConcat", 10) == 0) return build_exit(evaluator, REASON_TEXT, NULL);
    const Bootstrap *bootstrap =
        evaluator->linker->bootstrap(evaluator->linker, current_class(evaluator), index);
    if (!bootstrap)
        return build_exit(evaluator, REASON_DYNAMIC_CALL, "a class that another agent has changed");
    if (strcmp(bootstrap->method.owner, "java.lang.invoke.LambdaMetafactory") == 0 &&
        bootstrap->arguments.count >= 3)
        return make_lambda(evaluator, bootstrap, call);
    if (strcmp(bootstrap->method.owner, "java.lang.runtime.SwitchBootstraps") == 0 &&
        strcmp(bootstrap->method.name, "typeSwitch") == 0 && call->arguments[0]->type == TYPE_REFERENCE)
        return switch_on_type(evaluator, bootstrap, call);
    return build_exit(evaluator, REASON_DYNAMIC_CALL, bootstrap->method.owner);
}
