// Atomics and adders. One that the element has made is an ordinary object. A shared one can only be added
// to, or raised or lowered to a value: the device gathers the changes, and the host applies them at the end.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

typedef struct {
    DeltaKind kind;
    Value *amount, *index;
} Change;

static Value *accumulate(Evaluator *evaluator, Region *region, Value *reference, void *context) {
    const Change *change = context;
    if (region->kind == REGION_FRESH)
        return build_exit(evaluator, REASON_OUTSIDE, "an adder or atomic array of its own");
    Value *entry = change->index ? element_entry(evaluator, region, reference, change->index)
                                 : build_row(evaluator, reference);
    if (!evaluator->block) return NULL;
    JavaType type = change->amount->type == TYPE_DOUBLE ? TYPE_DOUBLE : TYPE_LONG;
    Slot *slot =
        shape_slot(evaluator->shape, (Slot){SLOT_DELTAS, region, .type = type, .delta = change->kind});
    if (slot->delta != change->kind) return build_exit(evaluator, REASON_SHARED_ATOMIC, "atomic");
    build(evaluator, (Value){.op = OP_ACCUMULATE, .slot = slot}, entry,
          build_conversion(evaluator, change->amount, type));
    return NULL;
}

// Stands for the atomic's value. The code is refused if anything still needs it at the end.
static Value *unknown_value(Evaluator *evaluator, JavaType type) {
    return build(evaluator, (Value){.op = OP_UNKNOWN, .type = type}, NULL, NULL);
}

// Runs the function on the unknown value, and sees whether it adds something else, or is a minimum or
// maximum.
static bool read_function(Evaluator *evaluator, const Call *call, JavaType type, Change *change) {
    bool is_binary = strstr(call->descriptor, "BinaryOperator");
    Value *current = unknown_value(evaluator, type);
    Value *arguments[] = {call->arguments[call->count - 1], current, call->arguments[call->count - 2]};
    const char *descriptor =
        type == TYPE_INT ? (is_binary ? "(II)I" : "(I)I") : (is_binary ? "(JJ)J" : "(J)J");
    Value *result = call_by_name(evaluator, type == TYPE_INT ? "applyAsInt" : "applyAsLong", descriptor,
                                 arguments, 2 + is_binary);
    if (!result || (result->op != OP_ADD && result->op != OP_MIN && result->op != OP_MAX)) return false;
    change->kind = result->op == OP_ADD ? DELTA_ADD : result->op == OP_MIN ? DELTA_MIN : DELTA_MAX;
    change->amount = operand(result, operand(result, 0) == current);
    return operand(result, 0) == current || operand(result, 1) == current;
}

static bool read_change(Evaluator *evaluator, const Call *call, JavaType type, Change *change) {
    if (strstr(call->descriptor, "Operator")) return read_function(evaluator, call, type, change);
    if (strstr(call->name, "crement"))
        change->amount = value_constant(evaluator->graph, type, strstr(call->name, "ncrement") ? 1 : -1);
    else if (strstr(call->name, "dd"))
        change->amount = call->arguments[call->count - 1];
    return change->amount;
}

static Value *change_atomic(Evaluator *evaluator, Region *region, Value *atomic, void *context) {
    Call *call = context;
    const JavaClass *owner = call->method->owner;
    bool is_array = strstr(owner->name, "Array"), is_adder = strstr(owner->name, "Adder");
    call->arguments[0] = atomic;
    if (region->kind == REGION_FRESH && !is_array && !is_adder) {
        region->is_synchronised = true;
        return call_bytecode(evaluator, call);
    }
    // A generator that was given no seed takes one from a shared counter.
    if (evaluator->frame && strcmp(current_class(evaluator)->name, "java.util.SplittableRandom") == 0)
        return build(evaluator, (Value){.op = OP_RANDOM, .type = TYPE_LONG}, NULL, NULL);

    JavaType type = type_of_descriptor(*result_of(call->descriptor));
    Change change = {.index = is_array ? call->arguments[1] : NULL};
    if (region->type != owner || !read_change(evaluator, call, type, &change))
        return build_exit(evaluator, REASON_SHARED_ATOMIC, "atomic");
    for_each_target(evaluator,
                    is_array ? read_named_field(evaluator, atomic, "array", TYPE_REFERENCE) : atomic,
                    accumulate, &change);
    return is_adder ? NULL : unknown_value(evaluator, type);
}

Value *call_atomic(Evaluator *evaluator, Call *call) {
    return for_each_target(evaluator, call->arguments[0], change_atomic, call);
}

static Value *access_own_atomic(Evaluator *evaluator, Region *region, Value *atomic, void *context) {
    const Call *call = context;
    bool is_atomic = strcmp(region->type->name, "java.util.concurrent.atomic.AtomicInteger") == 0 ||
                     strcmp(region->type->name, "java.util.concurrent.atomic.AtomicLong") == 0;
    JavaField *field =
        is_atomic ? evaluator->linker->find_field(evaluator->linker, region->type, "value") : NULL;
    if (!field || region->kind != REGION_FRESH)
        return build_exit(evaluator, REASON_SHARED_ATOMIC, region->type->name);
    Value *current = read_field(evaluator, atomic, field), *no = build_int(evaluator, 0);
    if (strncmp(call->name, "get", 3) == 0) return current;
    Join join = {0};
    Block *differs =
        build_branch(evaluator, build_op(evaluator, OP_EQ, TYPE_INT, current, call->arguments[3]));
    write_field(evaluator, atomic, field, call->arguments[4]);
    join_add(evaluator, &join, (Value *[]){build_int(evaluator, 1)}, 1);
    evaluator->block = differs;
    return join_last(evaluator, &join, no);
}

// An atomic has one field, so the offset need not be looked at.
Value *call_unsafe_on_atomic(Evaluator *evaluator, Call *call) {
    return for_each_target(evaluator, call->arguments[1], access_own_atomic, call);
}
