// The compiler's pipeline.
#include "compiler/compile.h"

#include "compiler/evaluate/evaluator.h"
#include "compiler/passes.h"

#include <stdlib.h>

enum {
    MAX_PROMOTION_ROUNDS = 12
};

static _Noreturn void refuse_for(Program *program, Reason reason) {
    program->refusal = reason;
    longjmp(*program->code.on_exhausted, COMPILATION_REFUSED);
}

static void evaluate(Program *program) {
    HeapShape *shape = &program->shape;
    Evaluator evaluator = {
        .shape = shape, .linker = shape->linker, .graph = &program->graph, .refusal = &program->refusal};
    Inlining outermost = {0};
    do {
        arena_free(&program->code);
        program->graph = (Graph){.arena = &program->code};
        evaluator.evaluation++;
        evaluator.guessed_wrong = false;
        evaluator.outermost = &outermost;
        evaluate_plan(&evaluator);
    } while (evaluator.guessed_wrong);
}

// A class on a path that is never taken stays uninitialised, and must not hide what the user has to change.
static _Noreturn void refuse_at(Program *program, int exit) {
    const Reason *exits = program->graph.exits.at, *reason = &exits[exit - 1];
    program->may_be_mended = reason->kind == REASON_NOT_READY;
    refuse_for(program, reason->rival ? exits[reason->rival - 1] : *reason);
}

static void check_graph(Program *program) {
    Graph *graph = &program->graph;
    EACH (function, graph->functions)
        if (!(*function)->is_recursive && (*function)->entry->end == END_EXIT)
            refuse_at(program, (*function)->entry->exit);
    const char *fault = find_loops(graph) ? verify(graph) : "a loop with two entries";
    if (fault) refuse_for(program, (Reason){.kind = REASON_ODD_BYTECODE, .subject = fault});
}

// A stream is in no region, so what the evaluator has made of a reference that may lead to one is wrong.
static void check_streams(Program *program) {
    EACH_VALUE (value, &program->graph)
        EACH (use, (*value)->operands)
            if ((*use)->op == OP_STREAM && (*value)->op != OP_STREAM)
                refuse_for(program, (Reason){.kind = REASON_KEEPS_LAMBDA, .position = (*value)->position});
}

static void optimise(Program *program) {
    Graph *graph = &program->graph;
    HeapShape *shape = &program->shape;
    prune_exits(graph);
    check_graph(program);
    check_streams(program);
    choose_storage(graph, shape);
    remove_dead_code(graph, shape);
    simplify(graph);
    for (int round = 0; round < MAX_PROMOTION_ROUNDS && promote_fields(graph, shape); round++)
        simplify(graph);
    remove_dead_code(graph, shape);
    while (thread_jumps(graph)) simplify(graph);
    remove_dead_code(graph, shape);
    flatten_rows(graph, shape);
    forward_literal_elements(graph, shape);
    settle_storage(graph, shape);
    check_graph(program);
    if (sink_allocations(graph, shape)) check_graph(program);
    describe_loops(graph);
    if (derive_followers(graph)) {
        remove_dead_code(graph, shape);
        check_graph(program);
        describe_loops(graph);
    }
    find_dependences(graph);
    find_first_reads(graph, shape);
    graph->lane_exit = graph_add_exit(graph, (Reason){.kind = REASON_RACE});
    pair_sines(graph);
    if (shape->stack) find_saved_values(graph);
    program->facts = find_branch_facts(graph);
}

static void translate(Program *program) {
    program->shape.linker = program->shape.world->open_linker(&program->classes);
    evaluate(program);
    optimise(program);
    Reason refusal;
    if (!summarise(program, &refusal)) refuse_for(program, refusal);
}

// Returns false if it has learned something, and must start again.
static bool translate_or_refuse(Program *program) {
    jmp_buf on_failure;
    volatile bool finished = true;
    program->classes = program->code = (Arena){.limit = MAX_ARENA_BYTES, .on_exhausted = &on_failure};
    switch (setjmp(on_failure)) {
    case 0: translate(program); break;
    case COMPILATION_LEARNED: finished = false; break;
    case COMPILATION_REFUSED: program->refused = true; break;
    default:
        program->refusal =
            (Reason){.kind = REASON_TOO_LARGE, .subject = "too much memory, or too many attempts"};
        program->refused = program->is_unguarded = true;
        break;
    }
    program->classes.on_exhausted = program->code.on_exhausted = NULL;
    return finished;
}

static Program *compile_for(const World *world, const Plan *plan, Lessons *lessons) {
    for (;;) {
        Program *program = calloc(1, sizeof *program);
        if (!program) return NULL;
        program->shape =
            (HeapShape){.arena = &program->classes, .world = world, .plan = plan, .lessons = lessons};
        program->element = plan->element;
        program->has_many_outputs = has_many_outputs(&program->shape);
        program->output = output_type(&program->shape);
        program->terminal = plan->terminal;
        program->has_keys = plan_has_keys(plan);
        bool finished = translate_or_refuse(program);
        shape_release_samples(&program->shape);
        program->shape.plan = NULL;
        program->shape.lessons = NULL;
        if (finished) return program;
        program_free(program);
    }
}

// If the terminal's own function is what cannot move, the stages before it still can.
Program *compile(const World *world, const Plan *plan, Lessons *lessons) {
    Program *whole = compile_for(world, plan, lessons);
    if (!whole || !whole->refused || !plan->function || !(plan->has_stages || plan_has_keys(plan)) ||
        whole->refusal.kind == REASON_NOT_READY)
        return whole;
    // A consumer is there for its effects, which an element's later values may depend on.
    if (plan->expands && plan->terminal == TERMINAL_EACH) return whole;
    Plan collecting = *plan;
    collecting.terminal = TERMINAL_COLLECT;
    collecting.function = NULL;
    Program *stages = compile_for(world, &collecting, lessons);
    if (stages && (!stages->refused || program_awaits_classes(stages))) {
        stages->whole = whole;
        return stages;
    }
    if (stages) program_free(stages);
    return whole;
}

void program_free(Program *program) {
    if (program->whole) program_free(program->whole);
    if (program->shape.linker) program->shape.linker->close(program->shape.linker);
    arena_free(&program->code);
    arena_free(&program->classes);
    free(program);
}

bool program_awaits_classes(const Program *program) {
    if (program->refused) return program->may_be_mended;
    if (program->whole && program->whole->may_be_mended) return true;
    EACH (block, program->graph.blocks)
        if ((*block)->end == END_EXIT && program->graph.exits.at[(*block)->exit - 1].kind == REASON_NOT_READY)
            return true;
    return false;
}
