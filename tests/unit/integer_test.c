// The compiler's two models of Java's integers, intervals and folding, against the language's definition.
#include "compiler/passes.h"
#include "compiler/ranges.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef __int128 Exact;

static const JavaType TYPES[] = {TYPE_INT, TYPE_LONG};
static const Op OPS[] = {OP_ADD, OP_SUB,  OP_MUL, OP_DIV,     OP_REM,    OP_NEG, OP_SHL,
                         OP_SHR, OP_USHR, OP_AND, OP_OR,      OP_XOR,    OP_MIN, OP_MAX,
                         OP_EQ,  OP_LT,   OP_LE,  OP_COMPARE, OP_CONVERT};
static const int64_t CORNERS[] = {INT64_MIN, INT32_MIN, -46341, -7,    -1,        0,        1,
                                  5,         31,        63,     46341, INT32_MAX, INT64_MAX};

typedef struct {
    Op op;
    JavaType type, result;
} Operation;

static int bits_of(JavaType type) {
    return type == TYPE_INT ? 32 : 64;
}

static int64_t wrapped(JavaType type, Exact number) {
    return type == TYPE_INT ? (int32_t)number : (int64_t)number;
}

static bool is_unary(Op op) {
    return op == OP_NEG || op == OP_CONVERT;
}

static bool throws(Op op, int64_t b) {
    return b == 0 && (op == OP_DIV || op == OP_REM);
}

static JavaType second_type(Operation operation) {
    bool shifts = operation.op == OP_SHL || operation.op == OP_SHR || operation.op == OP_USHR;
    return shifts ? TYPE_INT : operation.type;
}

static void for_each_operation(void (*check)(Operation)) {
    for (const JavaType *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++) {
        for (const Op *op = OPS; op < OPS + COUNT_OF(OPS); op++) {
            bool compares = *op == OP_EQ || *op == OP_LT || *op == OP_LE || *op == OP_COMPARE;
            JavaType other = *type == TYPE_INT ? TYPE_LONG : TYPE_INT;
            check((Operation){*op, *type, compares ? TYPE_INT : *op == OP_CONVERT ? other : *type});
        }
    }
}

// The result before it wraps around.
static Exact exact(Operation operation, Exact a, Exact b) {
    int bits = bits_of(operation.type), count = (int)(b & (bits - 1));
    Exact power = (Exact)1 << count;
    switch (operation.op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_DIV: return b ? a / b : 0;
    case OP_REM: return b ? a % b : 0;
    case OP_NEG: return -a;
    case OP_SHL: return a * power;
    case OP_SHR: return a / power - (a % power < 0);
    case OP_USHR: return a >= 0 || count == 0 ? a / power : (a + ((Exact)1 << bits)) / power;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_MIN: return MIN(a, b);
    case OP_MAX: return MAX(a, b);
    case OP_EQ: return a == b;
    case OP_LT: return a < b;
    case OP_LE: return a <= b;
    case OP_COMPARE: return (a > b) - (a < b);
    default: return a;
    }
}

static int64_t java(Operation operation, int64_t a, int64_t b) {
    return wrapped(operation.result, exact(operation, a, b));
}

// Whether C's own operator would be undefined, or give another answer.
static bool overflows(Operation operation, int64_t a, int64_t b) {
    if (operation.op == OP_REM) operation.op = OP_DIV;
    return exact(operation, a, b) != java(operation, a, b);
}

static Exact clamped(Exact number, Range range) {
    return MIN(MAX(number, range.low), range.high);
}

enum {
    SAMPLES = 7
};

// Every member of a range of up to five. Of a longer one, the ends and the members nearest to zero.
static int64_t sample(Range range, int index) {
    Exact low = range.low, high = range.high;
    const Exact members[SAMPLES] = {low, low + 1, high - 1, high, (low + high) / 2, -1, 1};
    return (int64_t)clamped(members[index], range);
}

static void expect_covered(Operation operation, Range a, Range b) {
    bool may_wrap;
    Range range = range_apply(operation.op, operation.type, operation.result, a, b, &may_wrap);
    for (int pair = 0; pair < SAMPLES * SAMPLES; pair++) {
        int64_t x = sample(a, pair / SAMPLES), y = sample(b, pair % SAMPLES);
        if (throws(operation.op, y)) continue;
        int64_t result = java(operation, x, y);
        if (result < range.low || result > range.high || (!may_wrap && overflows(operation, x, y)))
            fail_msg("%d-bit %s of %" PRId64 " and %" PRId64 " is %" PRId64 ", but [%" PRId64 ", %" PRId64
                     "] was promised, with may_wrap %d",
                     bits_of(operation.type), OP_INFO[operation.op].name, x, y, result, range.low, range.high,
                     may_wrap);
    }
}

// Short ranges at and around each corner, and long ones from corner to corner.
static int list_ranges(JavaType type, Range *ranges) {
    static const Range OFFSETS[] = {{0, 0}, {-2, 2}, {0, 3}, {-3, 0}};
    Range all = range_of_type(type);
    int count = 0;
    for (size_t corner = 0; corner < COUNT_OF(CORNERS); corner++) {
        Exact at = CORNERS[corner];
        if (at != clamped(at, all)) continue;
        for (size_t index = 0; index < COUNT_OF(OFFSETS); index++)
            ranges[count++] = (Range){(int64_t)clamped(at + OFFSETS[index].low, all),
                                      (int64_t)clamped(at + OFFSETS[index].high, all)};
        for (size_t end = corner + 1; end < COUNT_OF(CORNERS) && CORNERS[end] <= all.high; end++)
            ranges[count++] = (Range){CORNERS[corner], CORNERS[end]};
    }
    return count;
}

static void check_ranges(Operation operation) {
    Range firsts[COUNT_OF(CORNERS) * COUNT_OF(CORNERS)], seconds[COUNT_OF(firsts)];
    int first_count = list_ranges(operation.type, firsts);
    int second_count = list_ranges(second_type(operation), seconds);
    for (int first = 0; first < first_count; first++) {
        if (is_unary(operation.op)) expect_covered(operation, firsts[first], firsts[first]);
        for (int second = 0; second < second_count && !is_unary(operation.op); second++)
            expect_covered(operation, firsts[first], seconds[second]);
    }
}

static void ranges_hold_every_result(void **state) {
    (void)state;
    for_each_operation(check_ranges);
}

static void check_small_ranges(Operation operation) {
    enum {
        REACH = 9,
        WIDTHS = 5,
        RANGES = 2 * REACH * WIDTHS
    };
    for (int first = 0; first < RANGES; first++) {
        for (int second = 0; second < RANGES; second++) {
            int a = first / WIDTHS - REACH, b = second / WIDTHS - REACH;
            expect_covered(operation, (Range){a, a + first % WIDTHS}, (Range){b, b + second % WIDTHS});
        }
    }
}

static void small_ranges_hold_every_result(void **state) {
    (void)state;
    for_each_operation(check_small_ranges);
}

// The whole type would be sound too, but would copy whole arrays and keep every check.
static void usual_indexes_get_tight_ranges(void **state) {
    (void)state;
    const Range any = range_of_type(TYPE_INT);
    const struct {
        Op op;
        Range a, b, expected;
    } cases[] = {
        {OP_ADD, {0, 99}, {-1, 1}, {-1, 100}},   {OP_SUB, {99, 99}, {0, 99}, {0, 99}},
        {OP_MUL, {0, 99}, {3, 3}, {0, 297}},     {OP_DIV, {0, 99}, {0, 10}, {0, 99}},
        {OP_REM, {0, 99}, {10, 10}, {0, 9}},     {OP_REM, {21, 24}, {10, 10}, {1, 4}},
        {OP_AND, any, {255, 255}, {0, 255}},     {OP_USHR, any, {24, 24}, {0, 255}},
        {OP_SHR, any, {24, 24}, {-128, 127}},    {OP_SHL, {0, 99}, {2, 2}, {0, 396}},
        {OP_XOR, {0, 63}, {1, 1}, {0, 63}},      {OP_MAX, any, {0, 0}, {0, INT32_MAX}},
        {OP_LT, {0, 99}, {100, 100}, {1, 1}},    {OP_EQ, {1, 99}, {0, 0}, {0, 0}},
        {OP_ADD, EMPTY_RANGE, any, EMPTY_RANGE}, {OP_DIV, any, EMPTY_RANGE, EMPTY_RANGE},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        bool may_wrap;
        Range range =
            range_apply(cases[index].op, TYPE_INT, TYPE_INT, cases[index].a, cases[index].b, &may_wrap);
        assert_int_equal(range.low, cases[index].expected.low);
        assert_int_equal(range.high, cases[index].expected.high);
        assert_false(may_wrap);
    }
}

static Value *unknown(Graph *graph, JavaType type) {
    return value_floating(graph, (Value){.op = OP_ELEMENT, .type = type});
}

static Value *fold_as(Graph *graph, Operation operation, Value *a, Value *b) {
    return fold(graph, operation.op, operation.result, a, is_unary(operation.op) ? NULL : b);
}

// `variable` is what the unknown operand stands for. Not folding is always right.
static void expect_equivalent(Operation operation, const Value *folded, int64_t a, int64_t b,
                              int64_t variable) {
    if (!folded) return;
    assert_false(throws(operation.op, b));
    assert_int_equal(folded->type, operation.result);
    assert_int_equal(folded->op == OP_CONSTANT ? folded->bits : variable, java(operation, a, b));
}

static void check_folding(Operation operation) {
    Arena arena = {0};
    Graph graph = {.arena = &arena};
    JavaType types[] = {operation.type, second_type(operation)};
    Value *any_a = unknown(&graph, types[0]), *any_b = unknown(&graph, types[1]);
    for (size_t pair = 0; pair < COUNT_OF(CORNERS) * COUNT_OF(CORNERS); pair++) {
        int64_t a = wrapped(types[0], CORNERS[pair / COUNT_OF(CORNERS)]);
        int64_t b = wrapped(types[1], CORNERS[pair % COUNT_OF(CORNERS)]);
        Value *known_a = value_constant(&graph, types[0], a), *known_b = value_constant(&graph, types[1], b);
        const Value *constant = fold_as(&graph, operation, known_a, known_b);
        assert_int_equal(constant && constant->op == OP_CONSTANT, !throws(operation.op, b));
        expect_equivalent(operation, constant, a, b, 0);
        expect_equivalent(operation, fold_as(&graph, operation, any_a, known_b), a, b, a);
        expect_equivalent(operation, fold_as(&graph, operation, known_a, any_b), a, b, b);
        if (any_a == any_b) expect_equivalent(operation, fold_as(&graph, operation, any_a, any_a), a, a, a);
    }
    arena_free(&arena);
}

static void folding_agrees_with_java(void **state) {
    (void)state;
    for_each_operation(check_folding);
}

// A NaN is not equal to itself, and -0.0 + 0.0 is not -0.0.
static void identities_fold_for_integers_only(void **state) {
    (void)state;
    Arena arena = {0};
    Graph graph = {.arena = &arena};
    Value *whole = unknown(&graph, TYPE_LONG), *real = unknown(&graph, TYPE_DOUBLE);
    assert_ptr_equal(fold(&graph, OP_ADD, TYPE_LONG, value_constant(&graph, TYPE_LONG, 0), whole), whole);
    assert_ptr_equal(fold(&graph, OP_EQ, TYPE_INT, whole, whole), value_constant(&graph, TYPE_INT, 1));
    assert_null(fold(&graph, OP_ADD, TYPE_DOUBLE, value_constant(&graph, TYPE_DOUBLE, 0), real));
    assert_null(fold(&graph, OP_EQ, TYPE_INT, real, real));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_hold_every_result),          cmocka_unit_test(small_ranges_hold_every_result),
        cmocka_unit_test(usual_indexes_get_tight_ranges),    cmocka_unit_test(folding_agrees_with_java),
        cmocka_unit_test(identities_fold_for_integers_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
