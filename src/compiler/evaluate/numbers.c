// Evaluates the instructions that need no object: constants, locals, the stack, arithmetic and comparisons.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

// The order in which the typed forms of an instruction are numbered.
static const JavaType NUMBERS[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE};

static Value *small_constant(Graph *graph, int opcode) {
    if (opcode <= BC_ICONST_5) return value_constant(graph, TYPE_INT, opcode - BC_ICONST_0);
    if (opcode < BC_FCONST_0) return value_constant(graph, TYPE_LONG, opcode - BC_LCONST_0);
    if (opcode < BC_DCONST_0)
        return value_constant(graph, TYPE_FLOAT, float_to_bits((float)(opcode - BC_FCONST_0)));
    return value_constant(graph, TYPE_DOUBLE, double_to_bits(opcode - BC_DCONST_0));
}

static Value *read_local(Evaluator *evaluator, int local) {
    Value *value = evaluator->frame->words[local];
    if (!value) refuse(evaluator, REASON_ODD_BYTECODE, "a local that is not set");
    return value;
}

static Value **top_words(Evaluator *evaluator, int count) {
    Frame *frame = evaluator->frame;
    if (frame->top - count < frame->inlining->method->local_count)
        refuse(evaluator, REASON_ODD_BYTECODE, "an empty stack");
    return frame->words + frame->top - count;
}

// Copies the top words to a place further down.
static void duplicate(Evaluator *evaluator, int copied, int skipped) {
    Value **words = top_words(evaluator, copied + skipped);
    memmove(words + copied, words, (size_t)(copied + skipped) * sizeof(Value *));
    memcpy(words, words + copied + skipped, (size_t)copied * sizeof(Value *));
    evaluator->frame->top += copied;
}

bool evaluate_stack_instruction(Evaluator *evaluator, const Instruction *instruction) {
    int opcode = instruction->opcode, number = instruction->operand;
    Frame *frame = evaluator->frame;
    if (opcode == BC_ACONST_NULL) {
        push(evaluator, value_reference(evaluator->graph, NULL));
    } else if (opcode >= BC_ICONST_M1 && opcode <= BC_DCONST_1) {
        push(evaluator, small_constant(evaluator->graph, opcode));
    } else if (opcode == BC_BIPUSH || opcode == BC_SIPUSH) {
        push(evaluator, build_int(evaluator, number));
    } else if (opcode >= BC_ILOAD && opcode <= BC_ALOAD) {
        push(evaluator, read_local(evaluator, number));
    } else if (opcode >= BC_ISTORE && opcode <= BC_ASTORE) {
        frame->words[number] = pop(evaluator);
    } else if (opcode == BC_IINC) {
        Value *increment = build_int(evaluator, instruction->increment);
        frame->words[number] =
            build_op(evaluator, OP_ADD, TYPE_INT, read_local(evaluator, number), increment);
    } else if (opcode == BC_POP || opcode == BC_POP2) {
        frame->top = (int)(top_words(evaluator, opcode - BC_POP + 1) - frame->words);
    } else if (opcode >= BC_DUP && opcode <= BC_DUP2_X2) {
        duplicate(evaluator, (opcode - BC_DUP) / 3 + 1, (opcode - BC_DUP) % 3);
    } else if (opcode == BC_SWAP) {
        duplicate(evaluator, 1, 1);
        frame->top--;
    } else {
        return opcode == BC_NOP;
    }
    return true;
}

static void evaluate_binary(Evaluator *evaluator, Op op) {
    Value *right = pop(evaluator), *left = pop(evaluator);
    if ((op == OP_DIV || op == OP_REM) && value_is_integer(right)) {
        Value *zero = value_constant(evaluator->graph, right->type, 0);
        Value *is_zero = build_op(evaluator, OP_EQ, TYPE_INT, right, zero);
        build_check(evaluator, build_not(evaluator, is_zero), REASON_DIVISION_BY_ZERO, NULL);
    }
    push(evaluator, build_op(evaluator, op, left->type, left, right));
}

// Each type converts to the three others, in order.
static JavaType conversion_result(int opcode) {
    int from = (opcode - BC_I2L) / 3, choice = (opcode - BC_I2L) % 3;
    return NUMBERS[choice + (choice >= from)];
}

// The forms that give 1 for a NaN are the mirror image of those that give -1.
static Value *compare(Evaluator *evaluator, int opcode) {
    Value *right = pop(evaluator), *left = pop(evaluator);
    if (opcode != BC_FCMPG && opcode != BC_DCMPG)
        return build_op(evaluator, OP_COMPARE, TYPE_INT, left, right);
    return build_op(evaluator, OP_NEG, TYPE_INT, build_op(evaluator, OP_COMPARE, TYPE_INT, right, left),
                    NULL);
}

bool evaluate_arithmetic(Evaluator *evaluator, const Instruction *instruction) {
    static const Op FOR_ALL_NUMBERS[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM};
    static const Op FOR_INTEGERS[] = {OP_SHL, OP_SHR, OP_USHR, OP_AND, OP_OR, OP_XOR};
    static const JavaType NARROW_TYPES[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    int opcode = instruction->opcode;
    if (opcode >= BC_IADD && opcode <= BC_DREM)
        evaluate_binary(evaluator, FOR_ALL_NUMBERS[(opcode - BC_IADD) / 4]);
    else if (opcode >= BC_INEG && opcode <= BC_DNEG)
        push(evaluator, build_op(evaluator, OP_NEG, NUMBERS[opcode - BC_INEG], pop(evaluator), NULL));
    else if (opcode >= BC_ISHL && opcode <= BC_LXOR)
        evaluate_binary(evaluator, FOR_INTEGERS[(opcode - BC_ISHL) / 2]);
    else if (opcode >= BC_I2L && opcode <= BC_D2F)
        push(evaluator, build_op(evaluator, OP_CONVERT, conversion_result(opcode), pop(evaluator), NULL));
    else if (opcode >= BC_I2B && opcode <= BC_I2S)
        push(evaluator, build_narrowing(evaluator, pop(evaluator), NARROW_TYPES[opcode - BC_I2B]));
    else if (opcode >= BC_LCMP && opcode <= BC_DCMPG)
        push(evaluator, compare(evaluator, opcode));
    else
        return false;
    return true;
}

// The order of the conditional jumps. Each odd one is the negation of the one before it.
typedef enum {
    IF_EQUAL,
    IF_UNEQUAL,
    IF_LESS,
    IF_AT_LEAST,
    IF_GREATER,
    IF_AT_MOST
} Relation;

static Relation mirror(Relation relation) {
    return relation < IF_LESS ? relation : relation < IF_GREATER ? relation + 2 : relation - 2;
}

// Tests `left` against `right` such that a NaN counts as less, which is how COMPARE sees it.
static Value *build_relation(Evaluator *evaluator, Relation relation, Value *left, Value *right,
                             bool *negated) {
    *negated = relation == IF_UNEQUAL || relation == IF_LESS || relation == IF_AT_MOST;
    if (relation < IF_LESS) return build_op(evaluator, OP_EQ, TYPE_INT, left, right);
    return build_op(evaluator, relation < IF_GREATER ? OP_LE : OP_LT, TYPE_INT, right, left);
}

Value *evaluate_condition(Evaluator *evaluator, int opcode, bool *negated) {
    Value *value = pop(evaluator);
    if (opcode >= BC_IFNULL)
        return build_relation(evaluator, opcode - BC_IFNULL, value, value_reference(evaluator->graph, NULL),
                              negated);
    if (opcode >= BC_IF_ACMPEQ) {
        Value *other = pop(evaluator);
        EACH (region, value->targets.regions)
            EACH (rival, other->targets.regions)
                if ((*region)->type == (*rival)->type &&
                    ((*region)->kind == REGION_FRESH ? *region == *rival : (*rival)->kind != REGION_FRESH))
                    (*region)->compared = (*rival)->compared = true;
        return build_relation(evaluator, opcode - BC_IF_ACMPEQ, other, value, negated);
    }
    if (opcode >= BC_IF_ICMPEQ)
        return build_relation(evaluator, opcode - BC_IF_ICMPEQ, pop(evaluator), value, negated);

    Relation relation = opcode - BC_IFEQ;
    if (value->op == OP_NEG && operand(value, 0)->op == OP_COMPARE) {
        value = operand(value, 0);
        relation = mirror(relation);
    }
    if (value->op == OP_COMPARE)
        return build_relation(evaluator, relation, operand(value, 0), operand(value, 1), negated);
    return build_relation(evaluator, relation, value, build_int(evaluator, 0), negated);
}
