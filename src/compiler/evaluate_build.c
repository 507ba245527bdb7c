// Adds values, checks, branches and joins to the graph at the evaluator's current place.
#include "compiler/budget.h"
#include "compiler/evaluator.h"
#include "compiler/passes.h"

void refuse(Evaluator *evaluator, ReasonKind kind, const char *subject) {
    *evaluator->refusal = (Reason){kind, subject, evaluator->position};
    longjmp(*evaluator->on_refusal, EVALUATION_REFUSED);
}

Value *build(Evaluator *evaluator, Value contents, Value *first, Value *second) {
    Graph *graph = evaluator->graph;
    if (graph->value_count + graph->blocks.count > MAX_GRAPH_SIZE)
        refuse(evaluator, REASON_TOO_LARGE, "too many operations once its calls are inlined");
    contents.position = evaluator->position;
    Value *value = value_append(graph, evaluator->block, contents);
    if (first) value_add_operand(graph, value, first);
    if (second) value_add_operand(graph, value, second);
    return value;
}

Value *build_op(Evaluator *evaluator, Op op, JavaType type, Value *first, Value *second) {
    Value *folded = fold(evaluator->graph, op, type, first, second);
    return folded ? folded : build(evaluator, (Value){.op = op, .type = type}, first, second);
}

Value *build_int(Evaluator *evaluator, int32_t number) {
    return value_constant(evaluator->graph, TYPE_INT, number);
}

Value *build_not(Evaluator *evaluator, Value *condition) {
    return build_op(evaluator, OP_EQ, TYPE_INT, condition, build_int(evaluator, 0));
}

static int new_exit(Evaluator *evaluator, ReasonKind kind, const char *subject) {
    Graph *graph = evaluator->graph;
    PUSH(graph->arena, graph->exits, (Reason){kind, subject, evaluator->position});
    return graph->exits.count;
}

Value *build_exit(Evaluator *evaluator, ReasonKind kind, const char *subject) {
    evaluator->block->end = END_EXIT;
    evaluator->block->exit = new_exit(evaluator, kind, subject);
    evaluator->block->position = evaluator->position;
    evaluator->block = NULL;
    return NULL;
}

bool build_check(Evaluator *evaluator, Value *condition, ReasonKind kind) {
    if (value_is_constant(condition, 0))
        build_exit(evaluator, kind, NULL);
    else if (condition->op != OP_CONSTANT)
        build(evaluator, (Value){.op = OP_CHECK, .exit = new_exit(evaluator, kind, NULL)}, condition, NULL);
    return evaluator->block != NULL;
}

bool build_index_check(Evaluator *evaluator, Value *index, Value *length) {
    if (index->op == OP_CONSTANT && length->op == OP_CONSTANT)
        return build_check(evaluator, build_int(evaluator, index->bits >= 0 && index->bits < length->bits),
                           REASON_OUT_OF_BOUNDS);
    build(evaluator, (Value){.op = OP_CHECK_INDEX, .exit = new_exit(evaluator, REASON_OUT_OF_BOUNDS, NULL)},
          index, length);
    return true;
}

Block *build_branch(Evaluator *evaluator, Value *condition) {
    Block *from = evaluator->block;
    if (condition->op == OP_CONSTANT) {
        if (condition->bits) return NULL;
        evaluator->block = NULL;
        return from;
    }
    from->position = evaluator->position;
    block_branch(evaluator->graph, from, condition);
    evaluator->block = from->successors[0];
    return from->successors[1];
}

void join_add(Evaluator *evaluator, Join *join, Value *const *row, int width) {
    if (!evaluator->block) return;
    if (join->blocks.count && width != join->width) refuse(evaluator, REASON_ODD_BYTECODE, "uneven stacks");
    Arena *arena = evaluator->graph->arena;
    join->width = width;
    evaluator->block->position = evaluator->position;
    PUSH(arena, join->blocks, evaluator->block);
    PUSH(arena, join->rows, arena_copy(arena, row, (size_t)width * sizeof(Value *)));
    evaluator->block = NULL;
}

static Value *merge_column(Evaluator *evaluator, const Join *join, int column) {
    Value *first = join->rows.at[0][column];
    bool all_same = true;
    EACH (row, join->rows) {
        if (!first || !(*row)[column] || (*row)[column]->type != first->type) return NULL;
        all_same &= (*row)[column] == first;
    }
    if (all_same) return first;
    Value *phi = build(evaluator, (Value){.op = OP_PHI, .type = first->type}, NULL, NULL);
    EACH (row, join->rows) {
        value_add_operand(evaluator->graph, phi, (*row)[column]);
        phi->targets = targets_union(evaluator->graph->arena, phi->targets, (*row)[column]->targets);
    }
    return phi;
}

bool join_finish(Evaluator *evaluator, Join *join, Value **row) {
    evaluator->block = join->blocks.count ? join->blocks.at[0] : NULL;
    if (!evaluator->block) return false;
    if (join->blocks.count > 1) {
        evaluator->block = block_new(evaluator->graph);
        EACH (from, join->blocks) block_jump(evaluator->graph, *from, evaluator->block);
    }
    for (int column = 0; column < join->width; column++) row[column] = merge_column(evaluator, join, column);
    return true;
}
