// Makes functions. A recursive method is inlined while constants tell its calls apart, and is otherwise
// evaluated once, for all of its callers.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

typedef struct Recursion {
    JavaMethod *method;
    Inlining caller;
    Targets *parameters, result; // guesses

    int last_evaluation; // the rest is of that one
    Function *function;
    const Position *position;
    int exit;
    bool has_body;
} Recursion;

uint64_t method_subject(uint64_t within, const JavaMethod *method) {
    return subject_named(subject_named(subject_named(within, method->owner->name), method->name),
                         method->descriptor);
}

// Leaves the evaluator's place as it is.
Function *begin_function(Evaluator *evaluator, JavaType result) {
    Graph *graph = evaluator->graph;
    Block *hub = evaluator->hub;
    block_branch(graph, hub, value_floating(graph, (Value){.op = OP_EITHER, .type = TYPE_INT}));
    evaluator->hub = hub->successors[1];
    Function *function = NEW(graph->arena, Function);
    *function = (Function){.id = graph->functions.count, .entry = hub->successors[0], .result = result};
    function->entry->function = function;
    PUSH(graph->arena, graph->functions, function);
    return function;
}

Value *add_parameter(Evaluator *evaluator, Function *function, JavaType type, Targets targets) {
    PUSH(evaluator->graph->arena, function->parameters, type);
    return build(
        evaluator,
        (Value){.op = OP_PARAMETER, .type = type, .bits = function->parameters.count - 1, .targets = targets},
        NULL, NULL);
}

void end_function(Evaluator *evaluator, Value *result) {
    if (!evaluator->block) return;
    if (result) build(evaluator, (Value){.op = OP_RESULT, .targets = result->targets}, result, NULL);
    evaluator->block->end = END_RETURN;
    evaluator->block->position = evaluator->position;
    evaluator->block = NULL;
}

static Recursion *recursion_for(Evaluator *evaluator, const Call *call) {
    Arena *arena = evaluator->shape->arena;
    EACH (known, evaluator->recursions)
        if ((*known)->method == call->method) return *known;
    Recursion *recursion = NEW(arena, Recursion);
    *recursion = (Recursion){.method = call->method, .parameters = NEW_ARRAY(arena, Targets, call->count)};
    PUSH(arena, evaluator->recursions, recursion);
    return recursion;
}

static Value *invoke_function(Evaluator *evaluator, const Call *call) {
    Recursion *recursion = recursion_for(evaluator, call);
    if (!recursion->function || recursion->last_evaluation != evaluator->evaluation) {
        JavaType result = computing_type(type_of_descriptor(*result_of(call->method->descriptor)));
        recursion->last_evaluation = evaluator->evaluation;
        recursion->function = begin_function(evaluator, result);
        recursion->function->is_recursive = true;
        recursion->position = evaluator->position;
        recursion->exit = new_exit(evaluator, REASON_NO_ROOM, "its recursive calls");
        new_exit(evaluator, REASON_RECURSION, call->method->name);
        recursion->has_body = false;
    }
    for (int index = 0; index < call->count; index++)
        if (targets_widen(evaluator->shape->arena, &recursion->parameters[index],
                          call->arguments[index]->targets))
            evaluator->guessed_wrong |= recursion->has_body;
    HeapShape *shape = evaluator->shape;
    if (!shape->stack) {
        JavaClass *words = evaluator->linker->find_class(evaluator->linker, NULL, "[J");
        if (!words) refuse(evaluator, REASON_TOO_LARGE, "too much memory");
        shape->stack = shape_fresh_region(shape, words);
        shape->stack->name = "stack";
    }
    Value invoke = {.op = OP_INVOKE,
                    .type = recursion->function->result,
                    .slot = array_slot(evaluator, shape->stack, SLOT_ELEMENTS),
                    .exit = recursion->exit,
                    .targets = recursion->result,
                    .callee = recursion->function};
    Value *result = build_list(evaluator, invoke, call->arguments, call->count);
    return invoke.type == TYPE_VOID ? NULL : result;
}

static void evaluate_body(Evaluator *evaluator, Recursion *recursion) {
    JavaMethod *method = recursion->method;
    int receivers = !(method->access & ACCESS_STATIC),
        count = receivers + parameter_count(method->descriptor);
    Call call = {
        method->name, method->descriptor, NEW_ARRAY(evaluator->graph->arena, Value *, count), count, method,
        false};
    recursion->has_body = true;
    evaluator->block = recursion->function->entry;
    evaluator->position = recursion->position;
    evaluator->outermost = &recursion->caller;
    for (int index = 0; index < count; index++) {
        JavaType type = index < receivers
                            ? TYPE_REFERENCE
                            : type_of_descriptor(*parameter_at(method->descriptor, index - receivers));
        call.arguments[index] =
            add_parameter(evaluator, recursion->function, computing_type(type), recursion->parameters[index]);
    }
    Value *result = inline_method(evaluator, &call);
    if (result)
        evaluator->guessed_wrong |=
            targets_widen(evaluator->shape->arena, &recursion->result, result->targets);
    end_function(evaluator, result);
}

void evaluate_recursive_functions(Evaluator *evaluator) {
    for (int index = 0; index < evaluator->recursions.count; index++) {
        Recursion *recursion = evaluator->recursions.at[index];
        if (recursion->last_evaluation != evaluator->evaluation || recursion->has_body) continue;
        evaluate_body(evaluator, recursion);
        index = -1; // it may have called an earlier one
    }
}

static bool is_other_object(const Value *a, const Value *b) {
    return a->type == TYPE_REFERENCE && a->op == OP_CONSTANT && b->op == OP_CONSTANT && a != b;
}

static bool differs_by_constants(const Frame *frame, const Call *call) {
    for (int index = 0; index < call->count; index++) {
        const Value *before = frame->arguments[index], *now = call->arguments[index];
        if (now->op == OP_CONSTANT && before->op == OP_CONSTANT && now != before) return true;
        if (now->type == TYPE_REFERENCE && !targets_overlap(now->targets, before->targets)) return true;
    }
    return false;
}

// Each stage of a pipeline calls the next, and the stub limits their number. An output in a function would
// count as several.
static bool is_stage(const JavaMethod *method) {
    static const char PACKAGE[] = "java.util.stream.";
    return strcmp(method->name, "accept") == 0 && strncmp(method->owner->name, PACKAGE, strlen(PACKAGE)) == 0;
}

Value *call_bytecode(Evaluator *evaluator, const Call *call) {
    uint64_t subject = method_subject(0, call->method);
    if (lessons_have(evaluator->shape->lessons, LESSON_FUNCTION, subject))
        return invoke_function(evaluator, call);
    int depth = 0, rounds = 0;
    bool has_receiver = !(call->method->access & ACCESS_STATIC), may_end = true;
    for (const Frame *frame = evaluator->frame; frame; frame = frame->caller) {
        depth += !is_stage(frame->inlining->method);
        if (frame->inlining->method != call->method) continue;
        if (has_receiver && is_other_object(frame->arguments[0], call->arguments[0])) continue;
        if (!rounds++) may_end = differs_by_constants(frame, call);
    }
    if (!may_end || rounds >= MAX_UNROLLED_RECURSION || depth >= MAX_CALL_DEPTH)
        shape_learn(evaluator->shape, LESSON_FUNCTION, subject);
    if (rounds) evaluator->unrolled = call->method;
    return inline_method(evaluator, call);
}
