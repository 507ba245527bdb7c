// Interprets constants, arithmetic and comparisons. What is computed from an unknown is unknown.
#include "compiler/descriptors.h"
#include "compiler/passes.h"
#include "runtime/engine.h"
#include "runtime/foresight/machine.h"

#include <math.h>
#include <string.h>

static const JavaType NUMBERS[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE};

static bool is_real(JavaType type) {
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

static double real_of(Word word, JavaType type) {
    return real_from_bits(type, word.bits);
}

// A double has enough bits for rounding twice to give the float that rounding once would.
static Word real_word(double value, JavaType type) {
    return number_word(type == TYPE_FLOAT ? float_to_bits((float)value) : double_to_bits(value));
}

static Word integer_word(int64_t value, JavaType type) {
    return number_word(type == TYPE_INT ? (int32_t)value : value);
}

static Word apply(Op op, JavaType type, Word a, Word b) {
    if (a.kind != WORD_NUMBER || b.kind != WORD_NUMBER) return (Word){0};
    int64_t result;
    if (!is_real(type))
        return fold_integers(op, type, a.bits, b.bits, &result) ? integer_word(result, type) : (Word){0};
    double x = real_of(a, type), y = real_of(b, type);
    switch (op) {
    case OP_ADD: return real_word(x + y, type);
    case OP_SUB: return real_word(x - y, type);
    case OP_MUL: return real_word(x * y, type);
    case OP_DIV: return real_word(x / y, type);
    case OP_NEG: return real_word(-x, type);
    case OP_MIN: return x < y ? a : y < x ? b : (Word){0};
    case OP_MAX: return x > y ? a : y > x ? b : (Word){0};
    default: return (Word){0};
    }
}

static void run_binary(Op op, JavaType type, JavaType right_type) {
    Word right = known(pop_word(right_type)), left = known(pop_word(type));
    if ((op == OP_DIV || op == OP_REM) && !is_real(type) && (right.kind != WORD_NUMBER || !right.bits))
        stop();
    push_word(apply(op, type, left, right), type);
}

static Word convert(Word word, JavaType from, JavaType to) {
    if (word.kind != WORD_NUMBER) return word;
    if (!is_real(from) && !is_real(to)) return integer_word(word.bits, to);
    if (!is_real(from))
        return to == TYPE_FLOAT ? real_word((float)word.bits, to) : real_word((double)word.bits, to);
    double value = real_of(word, from);
    if (is_real(to)) return real_word(value, to);
    return fabs(value) < INT32_MAX ? number_word((int64_t)value) : (Word){0};
}

static void run_comparison(int opcode) {
    JavaType type = NUMBERS[1 + (opcode - BC_LCMP + 1) / 2];
    Word right = known(pop_word(type)), left = known(pop_word(type)),
         order = apply(OP_COMPARE, type, left, right);
    if (is_real(type) && left.kind == WORD_NUMBER && right.kind == WORD_NUMBER) {
        double x = real_of(left, type), y = real_of(right, type);
        order = number_word(x > y                                               ? 1
                            : x == y                                            ? 0
                            : x < y || opcode == BC_FCMPL || opcode == BC_DCMPL ? -1
                                                                                : 1);
    }
    push_word(order, TYPE_INT);
}

static bool run_constant(const Instruction *instruction) {
    int opcode = instruction->opcode;
    if (opcode == BC_ACONST_NULL)
        push_word(live_word(NULL), TYPE_REFERENCE);
    else if (opcode <= BC_ICONST_5)
        push_word(number_word(opcode - BC_ICONST_0), TYPE_INT);
    else if (opcode < BC_FCONST_0)
        push_word(number_word(opcode - BC_LCONST_0), TYPE_LONG);
    else if (opcode < BC_DCONST_0)
        push_word(real_word(opcode - BC_FCONST_0, TYPE_FLOAT), TYPE_FLOAT);
    else if (opcode <= BC_DCONST_1)
        push_word(real_word(opcode - BC_DCONST_0, TYPE_DOUBLE), TYPE_DOUBLE);
    else if (opcode <= BC_SIPUSH)
        push_word(number_word(instruction->operand), TYPE_INT);
    return opcode <= BC_SIPUSH;
}

bool run_arithmetic(const Instruction *instruction) {
    static const Op FOR_ALL_NUMBERS[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM};
    static const Op FOR_INTEGERS[] = {OP_SHL, OP_SHR, OP_USHR, OP_AND, OP_OR, OP_XOR};
    int opcode = instruction->opcode;
    if (opcode >= BC_IADD && opcode <= BC_DREM) {
        JavaType type = NUMBERS[(opcode - BC_IADD) % 4];
        run_binary(FOR_ALL_NUMBERS[(opcode - BC_IADD) / 4], type, type);
    } else if (opcode >= BC_INEG && opcode <= BC_DNEG) {
        JavaType type = NUMBERS[opcode - BC_INEG];
        push_word(apply(OP_NEG, type, known(pop_word(type)), number_word(0)), type);
    } else if (opcode >= BC_ISHL && opcode <= BC_LXOR) {
        JavaType type = NUMBERS[(opcode - BC_ISHL) % 2];
        run_binary(FOR_INTEGERS[(opcode - BC_ISHL) / 2], type, opcode < BC_IAND ? TYPE_INT : type);
    } else if (opcode >= BC_I2L && opcode <= BC_D2F) {
        int from = (opcode - BC_I2L) / 3, choice = (opcode - BC_I2L) % 3;
        JavaType to = NUMBERS[choice + (choice >= from)];
        push_word(convert(known(pop_word(NUMBERS[from])), NUMBERS[from], to), to);
    } else if (opcode >= BC_I2B && opcode <= BC_I2S) {
        pop_word(TYPE_INT);
        push_word((Word){0}, TYPE_INT);
    } else if (opcode >= BC_LCMP && opcode <= BC_DCMPG) {
        run_comparison(opcode);
    } else {
        return run_constant(instruction);
    }
    return true;
}

static bool are_same(Word a, Word b) {
    if ((a.kind != WORD_LIVE && a.kind != WORD_MADE) || (b.kind != WORD_LIVE && b.kind != WORD_MADE)) stop();
    if (a.kind != b.kind) return false;
    if (a.kind == WORD_LIVE) return engine.host->world->is_same(a.object, b.object);
    // A lambda that captures nothing is made only once.
    if (!a.made.type && a.made.number != b.made.number) stop();
    return a.made.number == b.made.number;
}

bool jumps(int opcode) {
    if (opcode >= BC_IF_ACMPEQ) {
        Word last = known(pop_word(TYPE_REFERENCE)),
             other = opcode >= BC_IFNULL ? live_word(NULL) : known(pop_word(TYPE_REFERENCE));
        return are_same(last, other) == (opcode == BC_IFNULL || opcode == BC_IF_ACMPEQ);
    }
    int64_t right = opcode >= BC_IF_ICMPEQ ? pop_number(TYPE_INT) : 0, left = pop_number(TYPE_INT);
    int relation = (opcode - BC_IFEQ) % 6;
    return (relation < 2 ? left == right : relation < 4 ? left < right : left > right) != relation % 2;
}

// Only those with one right answer are computed.
Word run_intrinsic(const char *name, const char *descriptor) {
    JavaType type = type_of_descriptor(descriptor[1]);
    Word arguments[3] = {0};
    for (int index = parameter_count(descriptor) - 1; index >= 0; index--)
        arguments[index] = known(pop_word(type_of_descriptor(*parameter_at(descriptor, index))));
    if (strcmp(name, "min") == 0 || strcmp(name, "max") == 0)
        return apply(name[1] == 'i' ? OP_MIN : OP_MAX, type, arguments[0], arguments[1]);
    if (arguments[0].kind != WORD_NUMBER) return (Word){0};
    if (strcmp(name, "sqrt") == 0) return real_word(sqrt(real_of(arguments[0], type)), type);
    return strcmp(name, "abs") == 0 ? real_word(fabs(real_of(arguments[0], type)), type) : (Word){0};
}
