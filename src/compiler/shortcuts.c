// A method that returns -1 or null for "none" leaves a merge, and its caller tests for that at once. The
// device's compiler would make every path take the test.
#include "compiler/passes.h"
#include "compiler/tuning.h"

enum {
    MOST_REPEATED = 3 // values of a block, besides its phis
};

static const Value *brought(const Shortcut *path, const Value *value) {
    for (int at = path->count - 1; at > 0; at--)
        if (value->op == OP_PHI && value->block == path->blocks[at])
            value = operand(value, block_predecessor_index(path->blocks[at], path->blocks[at - 1]));
    return value;
}

// The side that the path's last block takes, or NULL if that is not known.
static const Block *side_taken(const Shortcut *path) {
    const Block *block = path->blocks[path->count - 1];
    const Value *test = block->condition;
    // An earlier test may have seen an earlier round's phis.
    if (test->block != block || (test->op != OP_EQ && test->op != OP_LT && test->op != OP_LE)) return NULL;
    const Value *left = brought(path, operand(test, 0)), *right = brought(path, operand(test, 1));
    if (left->op != OP_CONSTANT || right->op != OP_CONSTANT) return NULL;
    int64_t holds;
    if (left->type == TYPE_FLOAT || left->type == TYPE_DOUBLE) {
        double a = real_from_bits(left->type, left->bits), b = real_from_bits(right->type, right->bits);
        holds = (test->op != OP_LT && a == b) || (test->op != OP_EQ && a < b);
    } else {
        fold_integers(test->op, left->type, left->bits, right->bits, &holds);
    }
    return block->successors[!holds];
}

static bool may_be_repeated(const Block *block, const Block *from) {
    int values = 0;
    EACH (value, block->values) {
        if ((*value)->op == OP_PHI) continue;
        if (!value_is_repeatable(*value) || (*value)->op == OP_CALL || ++values > MOST_REPEATED) return false;
    }
    return block->loop == from->loop && !(block->loop && block->loop->header == block);
}

Shortcut find_shortcut(const Block *from) {
    Shortcut path = {{from}, .count = 1};
    const Block *block = from;
    while (block->end == END_JUMP && path.count <= LONGEST_SHORTCUT &&
           may_be_repeated(block->successors[0], from))
        block = path.blocks[path.count++] = block->successors[0];
    if (block->end == END_BRANCH && path.count > 1) path.end = side_taken(&path);
    return path;
}
