// Works out a second counter, such as the `at` of `out[at++]`, from its loop's own. The rounds then hand
// nothing else on, and the range of the index is known.
#include "compiler/passes.h"

typedef struct {
    Graph *graph;
    Block *body;
    int position;
    const Position *place;
} Builder;

static Value *compute(Builder *builder, Op op, JavaType type, Value *a, Value *b) {
    Value *value = op == OP_CONVERT && a->type == type ? a : fold(builder->graph, op, type, a, b);
    if (value) return value;
    value = value_insert(builder->graph, builder->body, builder->position++,
                         (Value){.op = op, .type = type, .position = builder->place});
    value_add_operand(builder->graph, value, a);
    if (b) value_add_operand(builder->graph, value, b);
    return value;
}

static bool is_used_only_in(const Graph *graph, const Value *phi, const Block *body) {
    EACH (each, graph->blocks) {
        const Block *block = *each;
        EACH (user, block->values)
            for (int at = 0; at < (*user)->operands.count; at++)
                if (operand(*user, at) == phi &&
                    !dominates(body, (*user)->op == OP_PHI ? block->predecessors.at[at] : block))
                    return false;
        if (block->end == END_BRANCH && block->condition == phi) return false;
    }
    return true;
}

// A long follows an int only if that cannot wrap around.
static bool follow(Builder *builder, const Loop *loop, Value *phi) {
    if (phi->op != OP_PHI || phi == loop->counter || !value_is_integer(phi)) return false;
    int latch = loop_contains(loop, loop->header->predecessors.at[1]);
    int64_t step = step_of(phi, operand(phi, latch));
    bool is_wider = phi->type == TYPE_LONG && loop->counter->type == TYPE_INT;
    if (!step || (is_wider && loop->includes_limit) || !is_used_only_in(builder->graph, phi, builder->body))
        return false;
    JavaType type = phi->type;
    builder->place = operand(phi, latch)->position;
    Value *counter = compute(builder, OP_CONVERT, type, loop->counter, NULL);
    Value *done =
        compute(builder, OP_SUB, type, counter, compute(builder, OP_CONVERT, type, loop->start, NULL));
    Value *moved =
        compute(builder, OP_MUL, type, done, value_constant(builder->graph, type, step * loop->step));
    phi->replacement = compute(builder, OP_ADD, type, operand(phi, !latch), moved);
    return true;
}

bool derive_followers(Graph *graph) {
    bool any = false;
    EACH (each, graph->loops) {
        const Loop *loop = *each;
        if (!loop->counter || (loop->step != 1 && loop->step != -1) || loop->header->condition->op == OP_EQ)
            continue;
        Block *const *sides = loop->header->successors;
        Builder builder = {graph, .body = sides[loop_contains(loop, sides[1])]};
        EACH (value, loop->header->values) any |= follow(&builder, loop, *value);
    }
    graph_apply_replacements(graph);
    return any;
}
