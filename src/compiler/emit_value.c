// Spells values in CUDA C. Where C's arithmetic differs from Java's, a function of prelude/java.cuh does it.
#include "compiler/emit.h"
#include "compiler/passes.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

const char *c_type(JavaType type) {
    static const char *const NAMES[] = {
        [TYPE_VOID] = "void",     [TYPE_BOOLEAN] = "jboolean", [TYPE_BYTE] = "jbyte", [TYPE_CHAR] = "jchar",
        [TYPE_SHORT] = "short",   [TYPE_INT] = "int",          [TYPE_LONG] = "jlong", [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double", [TYPE_REFERENCE] = "jref"};
    return NAMES[type];
}

void emit_safely(Buffer *source, const char *text, const char *allowed_punctuation) {
    for (; *text; text++)
        if (strchr(LETTERS DIGITS, *text) || strchr(allowed_punctuation, *text))
            buffer_append(source, text, 1);
}

void emit_argument_name(Buffer *source, Argument argument) {
    static const char *const ENDINGS[] = {
        [ARGUMENT_FIELD] = "", [ARGUMENT_LENGTH] = "_length",   [ARGUMENT_COUNT] = "_count",
        [ARGUMENT_DATA] = "",  [ARGUMENT_PATTERN] = "_pattern", [ARGUMENT_MARKS] = "_marks"};
    const Slot *slot = argument.slot;
    const char *name = slot && slot->field ? slot->field->name
                       : argument.region   ? argument.region->name
                                           : "constant";
    if (strncmp(name, "val$", 4) == 0) name += 4;
    if (!strspn(name, LETTERS)) buffer_printf(source, "x");
    emit_safely(source, name, "");
    if (slot && (slot->kind == SLOT_STARTS || slot->kind == SLOT_LENGTHS))
        buffer_printf(source, slot->kind == SLOT_STARTS ? "_starts" : "_lengths");
    if (slot)
        buffer_printf(source, "_s%d%s", slot->id, ENDINGS[argument.kind]);
    else if (argument.region)
        buffer_printf(source, "_r%d%s", argument.region->id, ENDINGS[argument.kind]);
}

// The shortest decimal that reads back as the same number. The JVM sets the locale, so the point that
// printf writes may be any other mark.
static void emit_decimal(Buffer *source, double number, bool is_float) {
    char text[48];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == number) break;
    }
    int whole = (int)strspn(text, "-" DIGITS);
    const char *rest = text + whole + strcspn(text + whole, "e" DIGITS);
    buffer_printf(source, "%.*s.%s%s%s", whole, text, strspn(rest, DIGITS) ? "" : "0", rest,
                  is_float ? "f" : "");
}

void emit_constant(Buffer *source, JavaType type, int64_t bits) {
    double number = real_from_bits(type, bits);
    bool is_ordinary = number == 0 || (type == TYPE_FLOAT ? isnormal((float)number) : isnormal(number));
    if (type == TYPE_INT && bits == INT32_MIN)
        buffer_printf(source, "JW_INT_MIN");
    else if (type == TYPE_LONG && bits == INT64_MIN)
        buffer_printf(source, "JW_LONG_MIN");
    else if (type != TYPE_FLOAT && type != TYPE_DOUBLE)
        buffer_printf(source, "%" PRId64 "%s", bits, type == TYPE_INT ? "" : "LL");
    else if (is_ordinary)
        emit_decimal(source, number, type == TYPE_FLOAT);
    else
        buffer_printf(source, "%s(%#" PRIx64 ")",
                      type == TYPE_FLOAT ? "__int_as_float" : "__longlong_as_double", bits);
}

void emit_name(Buffer *source, const Value *value) {
    switch (value->op) {
    case OP_CONSTANT: emit_constant(source, value->type, value->bits); break;
    case OP_ELEMENT: buffer_printf(source, "element"); break;
    case OP_INPUT: emit_argument_name(source, (Argument){ARGUMENT_FIELD, value->slot, NULL}); break;
    case OP_LENGTH: emit_argument_name(source, (Argument){ARGUMENT_LENGTH, NULL, value->region}); break;
    default: buffer_printf(source, "v%d", value->id); break;
    }
}

static void emit_call(Buffer *source, const char *function, const Value *value) {
    buffer_printf(source, "%s(", function);
    EACH (use, value->operands) {
        if (use != value->operands.at) buffer_printf(source, ", ");
        emit_name(source, *use);
    }
    buffer_printf(source, ")");
}

void emit_element(Buffer *source, ArgumentKind kind, const Value *access) {
    emit_argument_name(source, (Argument){kind, access->slot, access->slot->owner});
    buffer_printf(source, "[");
    emit_name(source, operand(access, 0));
    buffer_printf(source, "]");
}

// C's operator serves where it has no rival, for floating point, and for integers that do not wrap around.
static const struct {
    const char *symbol, *function;
} SPELLINGS[] = {
    [OP_ADD] = {"+", "jw_add"},  [OP_SUB] = {"-", "jw_sub"},  [OP_MUL] = {"*", "jw_mul"},
    [OP_DIV] = {"/", "jw_div"},  [OP_REM] = {"%", "jw_rem"},  [OP_NEG] = {"-", "jw_neg"},
    [OP_SHL] = {NULL, "jw_shl"}, [OP_SHR] = {NULL, "jw_shr"}, [OP_USHR] = {NULL, "jw_ushr"},
    [OP_AND] = {"&", NULL},      [OP_OR] = {"|", NULL},       [OP_XOR] = {"^", NULL},
    [OP_MIN] = {NULL, "jw_min"}, [OP_MAX] = {NULL, "jw_max"}, [OP_EQ] = {"==", NULL},
    [OP_LT] = {"<", NULL},       [OP_LE] = {"<=", NULL},      [OP_COMPARE] = {NULL, "jw_compare"},
};

// With b the divisor's significand and t the reciprocal's relative error in units of 2^-54, the corrected
// quotient is off by (t + 1) t 2^-108 at most, and a quotient lies 2^-106 / b or more from where rounding
// turns.
static bool has_good_reciprocal(const Value *divisor) {
    if (divisor->op != OP_CONSTANT || divisor->type != TYPE_DOUBLE) return false;
    double magnitude = fabs(double_from_bits(divisor->bits));
    if (!(magnitude > 0x1p-100 && magnitude < 0x1p100)) return false;
    uint64_t top = (uint64_t)1 << 52, significand = ((uint64_t)divisor->bits & (top - 1)) | top;
    // The product of the two significands is close to 2^105, so its low bits are the difference.
    int64_t excess = (int64_t)(significand * (((uint64_t)double_to_bits(1 / magnitude) & (top - 1)) | top));
    double t = fabs((double)excess) * 0x1p-51, b = (double)significand * 0x1p-52;
    return significand != top && (t + 1) * t * b < 3.99;
}

static bool is_known(const Tuning *tuning, const Value *value, int depth) {
    if (value->op == OP_CONSTANT || value_is_fixed(tuning, value)) return true;
    if (!depth || value->op <= OP_PHI || value->op > OP_CONVERT) return false;
    EACH (use, value->operands)
        if (!is_known(tuning, *use, depth - 1)) return false;
    return true;
}

// A GPU divides longs in software, and much of that work depends on the divisor alone.
static bool has_steady_divisor(const Tuning *tuning, const Value *value) {
    if ((value->op != OP_DIV && value->op != OP_REM) || value->type != TYPE_LONG || !value->varies_in)
        return false;
    const Value *divisor = operand(value, 1);
    return is_invariant_in(divisor, value->varies_in) && !is_known(tuning, divisor, DEEPEST_FIXED);
}

static void emit_operation(Buffer *source, const Tuning *tuning, const Value *value, bool trusted) {
    const char *symbol = SPELLINGS[value->op].symbol, *function = SPELLINGS[value->op].function;
    bool c_agrees = value_is_integer(value) ? trusted : value->op != OP_REM;
    if (value->op == OP_DIV && has_good_reciprocal(operand(value, 1))) {
        emit_call(source, "jw_divide_by_constant", value);
    } else if (has_steady_divisor(tuning, value)) {
        emit_call(source, value->op == OP_DIV ? "jw_div_by_steady" : "jw_rem_by_steady", value);
    } else if (function && !(symbol && c_agrees)) {
        emit_call(source, function, value);
    } else if (value->operands.count == 1) {
        emit_call(source, symbol, value);
    } else {
        emit_name(source, operand(value, 0));
        buffer_printf(source, " %s ", symbol);
        emit_name(source, operand(value, 1));
    }
}

// Whether a user of the value may name its operands instead. A constant, an even limit or a table's entry
// comes without them, and a recursive call in between saves only the value.
static bool has_operands_at_hand(const Tuning *tuning, const Value *value) {
    return !value_is_fixed(tuning, value) && even_place_of(tuning, value) < 0 &&
           !tuning->tables.of[value->id].is_moved && !value->block->function->is_recursive;
}

static void emit_row(Buffer *source, const Tuning *tuning, const Value *row, bool trusted) {
    const Value *reference = operand(row, 0);
    bool is_listed = reference->op == OP_LOAD && slot_is_listed(reference->slot);
    if (!is_listed || !trusted || !has_operands_at_hand(tuning, reference)) {
        emit_call(source, is_listed ? "jw_row_of_loaded" : "jw_row_of", row);
        return;
    }
    emit_name(source, operand(reference, 0));
    buffer_printf(source, " + jw_row_of(");
    emit_argument_name(source, (Argument){ARGUMENT_PATTERN, reference->slot, reference->slot->owner});
    buffer_printf(source, ")");
}

static bool has_constant(const Value *value, Op op, int64_t least, int64_t most) {
    return value->op == op && operand(value, 1)->op == OP_CONSTANT && operand(value, 1)->bits >= least &&
           operand(value, 1)->bits <= most;
}

// Returns whether it converts a half of a long or a byte of an int, which have quicker ways.
static bool emit_if_narrow(Buffer *source, const Tuning *tuning, const Value *conversion) {
    const Value *from = operand(conversion, 0);
    if (conversion->type == TYPE_DOUBLE && from->type == TYPE_LONG &&
        (has_constant(from, OP_AND, 0, UINT32_MAX) || has_constant(from, OP_USHR, 32, 63))) {
        emit_call(source, "jw_word_to_double", conversion);
        return true;
    }
    if (conversion->type != TYPE_FLOAT || from->type != TYPE_INT ||
        !has_constant(from, OP_AND, UINT8_MAX, UINT8_MAX))
        return false;
    const Value *word = has_operands_at_hand(tuning, from) ? operand(from, 0) : from;
    bool is_shifted = (has_constant(word, OP_SHR, 8, 24) || has_constant(word, OP_USHR, 8, 24)) &&
                      operand(word, 1)->bits % 8 == 0 && has_operands_at_hand(tuning, word);
    buffer_printf(source, "jw_byte_to_float(");
    emit_name(source, is_shifted ? operand(word, 0) : word);
    buffer_printf(source, ", %d)", is_shifted ? (int)operand(word, 1)->bits / 8 : 0);
    return true;
}

static void emit_expression(Buffer *source, const Tuning *tuning, const Value *value, bool trusted) {
    const Function *function = value->block->function;
    if (value->op == OP_LOAD && trusted && slot_is_listed(value->slot)) {
        emit_call(source, value->type == TYPE_REFERENCE ? "jw_rows" : "int", value);
        buffer_printf(source, value->type == TYPE_REFERENCE ? " + " : " * ");
        emit_argument_name(source, (Argument){ARGUMENT_PATTERN, value->slot, value->slot->owner});
    } else if (value->op == OP_LOAD) {
        emit_element(source, ARGUMENT_DATA, value);
    } else if (value->op == OP_CALL) {
        emit_call(source, value->intrinsic->function, value);
    } else if (value->op == OP_ROW_OF) {
        emit_row(source, tuning, value, trusted);
    } else if (value->op == OP_REGION_OF) {
        emit_call(source, "jw_region_of", value);
    } else if (value->op == OP_REFERENCE) {
        buffer_printf(source, "jw_reference(%d, ", value->region->id);
        emit_name(source, operand(value, 0));
        buffer_printf(source, ")");
    } else if (value->op == OP_RANDOM) {
        buffer_printf(source, "jw_random(seed)");
    } else if (value->op == OP_START) {
        buffer_printf(source, "start_r%d", operand(value, 0)->region->id);
    } else if (value->op == OP_LAST_OUTPUT) {
        buffer_printf(source, value->type == TYPE_INT ? "output.is_present" : "output.value");
    } else if (value->op == OP_MARK) {
        buffer_printf(source, "top_r%d", value->region->id);
    } else if (value->op == OP_PARAMETER) {
        buffer_printf(source, "f%d_parameter%d", function->id, (int)value->bits);
    } else if (value->op != OP_CONVERT) {
        emit_operation(source, tuning, value, trusted);
    } else if (value_is_integer(value) && !value_is_integer(operand(value, 0))) {
        emit_call(source, value->type == TYPE_INT ? "jw_to_int" : "jw_to_long", value);
    } else if (!emit_if_narrow(source, tuning, value)) {
        emit_call(source, c_type(value->type), value);
    }
}

static void emit_twins(Buffer *source, const Value *first) {
    const Value *sine = strcmp(first->intrinsic->function, "jw_sin") == 0 ? first : first->twin;
    emit_call(source, "{ jw_sine_cosine both = jw_sincos", first);
    buffer_printf(source, "; v%d = both.sine; v%d = both.cosine; } ", sine->id, sine->twin->id);
}

static void emit_store(Buffer *source, const Value *store) {
    bool publishes = false;
    EACH (region, store->targets.regions) publishes |= (*region)->is_published;
    if (publishes && !region_is_scratch(store->slot->owner)) buffer_printf(source, "__threadfence(); ");
    emit_element(source, ARGUMENT_DATA, store);
    buffer_printf(source, " = ");
    emit_name(source, operand(store, 1));
    buffer_printf(source, "; ");
    if (!slot_is_marked(store->slot)) return;
    if (mark_is_optional(store)) {
        buffer_printf(source, "if (");
        emit_argument_name(source, (Argument){ARGUMENT_MARKS, store->slot, store->slot->owner});
        buffer_printf(source, ") ");
    }
    emit_element(source, ARGUMENT_MARKS, store);
    buffer_printf(source, " = 1; ");
}

static void emit_accumulation(Buffer *source, const Value *value) {
    static const char *const FUNCTIONS[] = {
        [DELTA_ADD] = "jw_delta_add", [DELTA_MIN] = "jw_delta_min", [DELTA_MAX] = "jw_delta_max"};
    buffer_printf(source, "%s(&", FUNCTIONS[value->slot->delta]);
    emit_element(source, ARGUMENT_DATA, value);
    buffer_printf(source, ", ");
    emit_name(source, operand(value, 1));
    buffer_printf(source, "); ");
}

static void emit_assignment(Buffer *source, const Value *value) {
    if (value->op == OP_RELEASE) buffer_printf(source, "top_r%d = ", value->region->id);
    if (value->op == OP_RESULT) buffer_printf(source, "f%d_result = ", value->block->function->id);
    if (value->op == OP_OUTPUT) buffer_printf(source, "output.put(launch, ");
    emit_name(source, operand(value, 0));
    buffer_printf(source, value->op == OP_OUTPUT ? "); " : "; ");
}

void emit_statement(Buffer *source, const Tuning *tuning, const Value *value, bool trusted) {
    if (value->op == OP_CHECK || value->op == OP_CHECK_INDEX) {
        if (trusted) return;
        emit_call(source, value->op == OP_CHECK ? "if (!" : "if (!jw_in_bounds", value);
        buffer_printf(source, ") return %d; ", value->exit);
    } else if (value->op == OP_STORE) {
        emit_store(source, value);
    } else if (value->op == OP_ACCUMULATE) {
        emit_accumulation(source, value);
    } else if (value->op == OP_NEW) {
        emit_allocation(source, tuning, value);
    } else if (value->op == OP_INVOKE) {
        emit_invoke(source, value);
    } else if (value->op == OP_RELEASE || value->op == OP_RESULT || value->op == OP_OUTPUT) {
        emit_assignment(source, value);
    } else if (value->twin) {
        if (value->id < value->twin->id) emit_twins(source, value);
    } else if (value->op != OP_PHI) {
        buffer_printf(source, "v%d = ", value->id);
        emit_expression(source, tuning, value, trusted);
        buffer_printf(source, "; ");
    }
}

void emit_hasty_statement(Buffer *source, const Value *value) {
    const char *function = value->op == OP_CALL                     ? "sqrt"
                           : has_good_reciprocal(operand(value, 1)) ? "divide_by_constant"
                                                                    : "divide";
    buffer_printf(source, "v%d = jw_hasty_%s(", value->id, function);
    EACH (use, value->operands) {
        emit_name(source, *use);
        buffer_printf(source, ", ");
    }
    buffer_printf(source, "doubt); ");
}
