// Builds the loops of array methods and inner streams.
#include "compiler/evaluate/inner_stream.h"

static void note_root(Evaluator *evaluator, Value *value) {
    if (!value || value->type != TYPE_REFERENCE || value->op == OP_CONSTANT) return;
    if (value->op == OP_STREAM) {
        PUSH(evaluator->graph->arena, value->stream->uses, evaluator->block); // the loop might use it twice
        EACH (part, value->operands) note_root(evaluator, *part);
        return;
    }
    EACH (known, evaluator->block->roots)
        if (*known == value) return;
    PUSH(evaluator->graph->arena, evaluator->block->roots, value);
}

void note_roots(Evaluator *evaluator) {
    for (const Frame *frame = evaluator->frame; frame; frame = frame->caller)
        for (int word = 0; word < frame->top; word++) note_root(evaluator, frame->words[word]);
    for (const Held *held = evaluator->held; held; held = held->next) note_root(evaluator, held->value);
}

void loop_begin(Evaluator *evaluator, BuiltLoop *loop) {
    *loop = (BuiltLoop){0};
    if (!evaluator->block) return;
    loop->header = block_new(evaluator->graph);
    evaluator->block->position = evaluator->position;
    block_jump(evaluator->graph, evaluator->block, loop->header);
    evaluator->block = loop->header;
    note_roots(evaluator);
}

Value *loop_begin_counting(Evaluator *evaluator, BuiltLoop *loop, Value *from, Value *to) {
    Value *counter = variable_new(evaluator, from);
    loop_begin(evaluator, loop);
    loop->counter = counter;
    loop->index = variable_get(evaluator, counter);
    join_unless(evaluator, &loop->exits, build_op(evaluator, OP_LT, TYPE_INT, loop->index, to));
    return loop->index;
}

void loop_end(Evaluator *evaluator, BuiltLoop *loop) {
    if (evaluator->block && loop->counter) {
        JavaType type = loop->index->type;
        variable_set(
            evaluator, loop->counter,
            build_op(evaluator, OP_ADD, type, loop->index, value_constant(evaluator->graph, type, 1)));
    }
    if (evaluator->block) {
        evaluator->block->position = evaluator->position;
        block_jump(evaluator->graph, evaluator->block, loop->header);
        evaluator->block = NULL;
    }
    join_last(evaluator, &loop->exits, NULL);
}
