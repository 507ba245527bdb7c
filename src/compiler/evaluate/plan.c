// Evaluates a plan: each element goes to its head, and what reaches the outlet goes to its terminal.
#include "compiler/evaluate/evaluator.h"

enum {
    HEAD,
    FUNCTION
};

static Value *read_root(Evaluator *evaluator, int ordinal) {
    return read_input(evaluator, shape_slot(evaluator->shape,
                                            (Slot){SLOT_ROOT, .ordinal = ordinal, .type = TYPE_REFERENCE}));
}

static Value *element(Evaluator *evaluator) {
    return value_floating(evaluator->graph,
                          (Value){.op = OP_ELEMENT, .type = evaluator->shape->plan->element});
}

Value *call_element_number(Evaluator *evaluator, Call *call) {
    (void)call;
    return build_conversion(evaluator, element(evaluator), TYPE_LONG);
}

bool has_many_outputs(const HeapShape *shape) {
    return lessons_have(shape->lessons, LESSON_OUTPUTS, 0);
}

// The host gets one output for an element, so several go as a chain of the stub's links.
static bool links_outputs(const HeapShape *shape) {
    return shape->plan->terminal == TERMINAL_COLLECT && has_many_outputs(shape);
}

JavaType output_type(const HeapShape *shape) {
    return links_outputs(shape) ? TYPE_REFERENCE : shape->plan->output;
}

static Value *link_output(Evaluator *evaluator, Value *outlet, Value *value) {
    Value *previous = build(evaluator, (Value){.op = OP_LAST_OUTPUT, .type = TYPE_REFERENCE}, NULL, NULL);
    if (value->type == TYPE_INT) value = build_conversion(evaluator, value, TYPE_LONG);
    const char *descriptor =
        arena_printf(evaluator->graph->arena, "(%s" OBJECT ")" OBJECT, erased_descriptor(value->type));
    return call_by_name(evaluator, "link", descriptor, (Value *[]){outlet, value, previous}, 3);
}

Value *wants_output(Evaluator *evaluator) {
    if (evaluator->shape->plan->terminal != TERMINAL_FIND || !has_many_outputs(evaluator->shape))
        return build_int(evaluator, 1);
    return build_not(evaluator,
                     build(evaluator, (Value){.op = OP_LAST_OUTPUT, .type = TYPE_INT}, NULL, NULL));
}

Value *call_outlet_is_settled(Evaluator *evaluator, Call *call) {
    (void)call;
    return build_not(evaluator, wants_output(evaluator));
}

Value *call_outlet(Evaluator *evaluator, Call *call) {
    const Plan *plan = evaluator->shape->plan;
    Value *value = call->arguments[1];
    if (plan->terminal == TERMINAL_EACH)
        return call_by_name(evaluator, "accept", call->descriptor,
                            (Value *[]){read_root(evaluator, FUNCTION), value}, 2);
    if (value->type != plan->output) return build_exit(evaluator, REASON_THROW, NULL);
    if (plan->terminal == TERMINAL_COUNT) value = value_zero(evaluator->graph, value->type);
    if (plan_has_keys(plan))
        value = call_by_name(evaluator, "apply", "(" OBJECT ")" OBJECT,
                             (Value *[]){read_root(evaluator, FUNCTION), value}, 2);
    if (evaluator->block && links_outputs(evaluator->shape))
        value = link_output(evaluator, call->arguments[0], value);
    if (!evaluator->block) return NULL;
    Join done = {0};
    join_unless(evaluator, &done, wants_output(evaluator));
    build(evaluator, (Value){.op = OP_OUTPUT, .targets = value->targets}, value, NULL);
    return join_last(evaluator, &done, NULL);
}

static void evaluate_operator(Evaluator *evaluator, JavaType type) {
    static const MemberName METHODS[] = {[TYPE_INT] = {NULL, "applyAsInt", "(II)I"},
                                         [TYPE_LONG] = {NULL, "applyAsLong", "(JJ)J"},
                                         [TYPE_DOUBLE] = {NULL, "applyAsDouble", "(DD)D"}};
    Function *function = begin_function(evaluator, type);
    evaluator->block = function->entry;
    Value *arguments[3] = {read_root(evaluator, FUNCTION)};
    for (int side = 1; side <= 2; side++)
        arguments[side] = add_parameter(evaluator, function, type, (Targets){0});
    end_function(evaluator,
                 call_by_name(evaluator, METHODS[type].name, METHODS[type].descriptor, arguments, 3));
}

// The element's function is the graph's first, and the operator's, if there is one, the second.
void evaluate_plan(Evaluator *evaluator) {
    const Plan *plan = evaluator->shape->plan;
    evaluator->hub = block_new(evaluator->graph);
    evaluator->position = NULL;
    Function *work = begin_function(evaluator, plan->terminal == TERMINAL_EACH ? TYPE_VOID : plan->output);
    if (plan->terminal == TERMINAL_REDUCE) evaluate_operator(evaluator, plan->output);

    evaluator->block = work->entry;
    if (plan->loop)
        evaluate_sampled_loop(evaluator, plan->loop);
    else
        call_by_name(evaluator, "accept", plan->element == TYPE_INT ? "(I)V" : "(J)V",
                     (Value *[]){read_root(evaluator, HEAD), element(evaluator)}, 2);
    end_function(evaluator, NULL);
    evaluate_recursive_functions(evaluator);
    evaluator->hub->end = END_RETURN;
}
