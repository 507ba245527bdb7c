// The compiler's pipeline.
#include "compiler/compile.h"

#include "compiler/budget.h"
#include "compiler/evaluator.h"
#include "compiler/passes.h"

#include <stdlib.h>

static void evaluate_plan(Evaluator *evaluator, const Plan *plan) {
    Graph *graph = evaluator->graph;
    Value *arguments[] = {value_reference(graph, evaluator->shape->regions.at[0]),
                          value_floating(graph, (Value){.op = OP_ELEMENT, .type = plan->element})};
    evaluator->block = block_new(graph);
    call_by_name(evaluator, "accept", plan->element == TYPE_INT ? "(I)V" : "(J)V", arguments, 2);
    if (evaluator->block) evaluator->block->end = END_RETURN;
}

static void list_arguments(Program *program) {
    Arena *arena = &program->code;
    EACH (region, program->shape.regions)
        if ((*region)->length_needed)
            PUSH(arena, program->arguments, (Argument){ARGUMENT_LENGTH, NULL, *region});
    EACH (each, program->shape.slots) {
        const Slot *slot = *each;
        if (!slot->read && !slot->written) continue;
        PUSH(arena, program->arguments,
             (Argument){slot->field ? ARGUMENT_FIELD : ARGUMENT_DATA, slot, slot->owner});
        if (slot->written) PUSH(arena, program->arguments, (Argument){ARGUMENT_MARKS, slot, slot->owner});
    }
}

static void optimise(Program *program, Evaluator *evaluator) {
    Graph *graph = &program->graph;
    prune_exits(graph);
    if (graph->blocks.at[0]->end == END_EXIT) {
        Reason reason = graph->exits.at[graph->blocks.at[0]->exit - 1];
        evaluator->position = reason.position;
        refuse(evaluator, reason.kind, reason.subject);
    }
    evaluator->position = graph->blocks.at[graph->blocks.count - 1]->position;
    remove_dead_code(graph, &program->shape);
    simplify(graph);
    remove_dead_code(graph, &program->shape);
    if (!find_loops(graph)) refuse(evaluator, REASON_ODD_BYTECODE, "a loop with two entries");
    pair_sines(graph);
    const char *fault = verify(graph);
    if (fault) refuse(evaluator, REASON_ODD_BYTECODE, fault);
    program->facts = find_branch_facts(graph);
    list_arguments(program);
    if (program->arguments.count > MAX_KERNEL_ARGUMENTS)
        refuse(evaluator, REASON_TOO_LARGE, "too many arrays and fields");
}

static void translate(Program *program, const Plan *plan, jmp_buf *on_refusal) {
    HeapShape *shape = &program->shape;
    shape->linker = shape->world->open_linker(&program->classes);
    shape_region_of(shape, shape->world->retain(plan->action), "action");
    Evaluator evaluator = {.shape = shape,
                           .linker = shape->linker,
                           .graph = &program->graph,
                           .refusal = &program->refusal,
                           .on_refusal = on_refusal};
    do {
        arena_free(&program->code);
        program->graph = (Graph){.arena = &program->code};
        evaluator.guessed_wrong = false;
        evaluate_plan(&evaluator, plan);
    } while (evaluator.guessed_wrong);
    optimise(program, &evaluator);
}

static void translate_or_refuse(Program *program, const Plan *plan) {
    jmp_buf on_failure;
    program->classes = program->code = (Arena){.limit = MAX_ARENA_BYTES, .on_exhausted = &on_failure};
    switch (setjmp(on_failure)) {
    case 0: translate(program, plan, &on_failure); break;
    case ARENA_EXHAUSTED:
        program->refusal = (Reason){.kind = REASON_TOO_LARGE, .subject = "too much memory"};
        program->refused = true;
        break;
    default: program->refused = true; break;
    }
    program->classes.on_exhausted = program->code.on_exhausted = NULL;
}

Program *compile(const World *world, const Plan *plan) {
    Program *program = calloc(1, sizeof *program);
    if (!program) return NULL;
    program->shape = (HeapShape){.arena = &program->classes, .world = world};
    program->element = plan->element;
    translate_or_refuse(program, plan);
    shape_release_samples(&program->shape);
    return program;
}

void program_free(Program *program) {
    if (program->shape.linker) program->shape.linker->close(program->shape.linker);
    arena_free(&program->code);
    arena_free(&program->classes);
    free(program);
}

bool program_awaits_classes(const Program *program) {
    if (program->refused) return program->refusal.kind == REASON_NOT_READY;
    EACH (block, program->graph.blocks)
        if ((*block)->end == END_EXIT && program->graph.exits.at[(*block)->exit - 1].kind == REASON_NOT_READY)
            return true;
    return false;
}
