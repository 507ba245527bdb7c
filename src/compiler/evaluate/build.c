// Adds values, checks, branches and joins to the graph at the evaluator's current place.
#include "compiler/evaluate/evaluator.h"
#include "compiler/passes.h"

void refuse(Evaluator *evaluator, ReasonKind kind, const char *subject) {
    *evaluator->refusal = (Reason){.kind = kind, .subject = subject, .position = evaluator->position};
    longjmp(*evaluator->shape->arena->on_exhausted, COMPILATION_REFUSED);
}

int graph_size(const Graph *graph) {
    return graph->value_count + graph->blocks.count;
}

// The call that makes up most of the graph may well be on a rare path, such as one that writes a log.
static _Noreturn void shrink_graph(Evaluator *evaluator) {
    HeapShape *shape = evaluator->shape;
    if (evaluator->unrolled) shape_learn(shape, LESSON_FUNCTION, method_subject(0, evaluator->unrolled));
    for (const Frame *frame = evaluator->frame; frame; frame = frame->caller)
        if (frame->size_at_call < MAX_GRAPH_SIZE / 2 &&
            lessons_count(shape->lessons, LESSON_CUT) < MAX_CUTS && frame->call_position &&
            position_in_users_code(frame->call_position) == frame->call_position &&
            frame->call_position->method->owner->is_users)
            shape_learn(shape, LESSON_CUT, frame->inlining->path);
    refuse(evaluator, REASON_TOO_LARGE, "too many operations once its calls are inlined");
}

Value *build_list(Evaluator *evaluator, Value contents, Value *const *operands, int count) {
    if (!evaluator->block) return NULL;
    evaluator->shape->lessons->steps++;
    if (graph_size(evaluator->graph) > MAX_GRAPH_SIZE) shrink_graph(evaluator);
    contents.position = evaluator->position;
    Value *value = value_append(evaluator->graph, evaluator->block, contents);
    for (int index = 0; index < count; index++) value_add_operand(evaluator->graph, value, operands[index]);
    return value;
}

Value *build(Evaluator *evaluator, Value contents, Value *first, Value *second) {
    return build_list(evaluator, contents, (Value *[]){first, second}, second ? 2 : first != NULL);
}

Value *build_op(Evaluator *evaluator, Op op, JavaType type, Value *first, Value *second) {
    if (!evaluator->block) return NULL;
    Value *folded = fold(evaluator->graph, op, type, first, second);
    return folded ? folded : build(evaluator, (Value){.op = op, .type = type}, first, second);
}

Value *build_int(Evaluator *evaluator, int32_t number) {
    return value_constant(evaluator->graph, TYPE_INT, number);
}

Value *build_long(Evaluator *evaluator, int64_t number) {
    return value_constant(evaluator->graph, TYPE_LONG, number);
}

Value *build_not(Evaluator *evaluator, Value *condition) {
    return build_op(evaluator, OP_EQ, TYPE_INT, condition, build_int(evaluator, 0));
}

Value *build_is_null(Evaluator *evaluator, Value *reference) {
    return build_op(evaluator, OP_EQ, TYPE_INT, reference, value_reference(evaluator->graph, NULL));
}

Value *build_conversion(Evaluator *evaluator, Value *value, JavaType type) {
    return !value || value->type == type ? value : build_op(evaluator, OP_CONVERT, type, value, NULL);
}

Value *build_narrowing(Evaluator *evaluator, Value *value, JavaType type) {
    if (type == TYPE_BOOLEAN || type == TYPE_CHAR)
        return build_op(evaluator, OP_AND, TYPE_INT, value,
                        build_int(evaluator, type == TYPE_CHAR ? UINT16_MAX : 1));
    if (type != TYPE_BYTE && type != TYPE_SHORT) return value;
    Value *dropped_bits = build_int(evaluator, type == TYPE_BYTE ? 24 : 16);
    return build_op(evaluator, OP_SHR, TYPE_INT, build_op(evaluator, OP_SHL, TYPE_INT, value, dropped_bits),
                    dropped_bits);
}

int new_exit(Evaluator *evaluator, ReasonKind kind, const char *subject) {
    return graph_add_exit(evaluator->graph,
                          (Reason){.kind = kind, .subject = subject, .position = evaluator->position});
}

Value *build_exit(Evaluator *evaluator, ReasonKind kind, const char *subject) {
    if (!evaluator->block) return NULL;
    evaluator->block->end = END_EXIT;
    evaluator->block->exit = new_exit(evaluator, kind, subject);
    evaluator->block->position = evaluator->position;
    evaluator->block = NULL;
    return NULL;
}

void build_check(Evaluator *evaluator, Value *condition, ReasonKind kind, const char *subject) {
    if (!evaluator->block) return;
    if (value_is_constant(condition, 0))
        build_exit(evaluator, kind, subject);
    else if (condition->op != OP_CONSTANT)
        build(evaluator, (Value){.op = OP_CHECK, .exit = new_exit(evaluator, kind, subject)}, condition,
              NULL);
}

void build_order_check(Evaluator *evaluator, Value *a, Value *b) {
    build_check(evaluator, build_op(evaluator, OP_LE, TYPE_INT, a, b), REASON_OUT_OF_BOUNDS, NULL);
}

void build_index_check(Evaluator *evaluator, Value *index, Value *length) {
    if (!evaluator->block) return;
    if (index->op != OP_CONSTANT || length->op != OP_CONSTANT)
        build(evaluator,
              (Value){.op = OP_CHECK_INDEX, .exit = new_exit(evaluator, REASON_OUT_OF_BOUNDS, NULL)}, index,
              length);
    else if (index->bits < 0 || index->bits >= length->bits)
        build_exit(evaluator, REASON_OUT_OF_BOUNDS, NULL);
}

Block *build_branch(Evaluator *evaluator, Value *condition) {
    Block *from = evaluator->block;
    if (!from) return NULL;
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

void join_unless(Evaluator *evaluator, Join *join, Value *condition) {
    Block *otherwise = build_branch(evaluator, condition), *going_on = evaluator->block;
    evaluator->block = otherwise;
    join_add(evaluator, join, &(Value *){NULL}, 1);
    evaluator->block = going_on;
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
        EACH (from, join->blocks) {
            block_jump(evaluator->graph, *from, evaluator->block);
            evaluator->block->dominator = common_dominator(evaluator->block->dominator, *from);
        }
    }
    for (int column = 0; column < join->width; column++) row[column] = merge_column(evaluator, join, column);
    return true;
}

Value *join_last(Evaluator *evaluator, Join *join, Value *value) {
    join_add(evaluator, join, &value, 1);
    return join_finish(evaluator, join, &value) ? value : NULL;
}
