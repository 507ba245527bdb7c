// Checks the device maths library, compiled for the host, against MPFR and the specification of
// java.lang.Math: error bounds, semi-monotonicity, special cases and exact results.
//
// JWARP_MATH_SWEEP=N multiplies the number of random samples by N.
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <mpfr.h>

static uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static double from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// What CUDA provides.
#define __device__
#define __noinline__
#define __double_as_longlong(x) ((long long)bits_of(x))
#define __double2hiint(x) ((int)(bits_of(x) >> 32))
#define __double2loint(x) ((int)bits_of(x))
#define __hiloint2double(high, low) from_bits((uint64_t)(uint32_t)(high) << 32 | (uint32_t)(low))
#define __umul64hi(a, b) ((uint64_t)((__uint128_t)(a) * (b) >> 64))

#include "../../src/compiler/prelude/math_inverse_trig.cuh"
#include "../../src/compiler/prelude/math_pow.cuh"
#include "../../src/compiler/prelude/math_trig.cuh"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PI 0x1.921fb54442d18p+1
#define LOG_2 0x1.62e42fefa39efp-1

enum {
    SAMPLES = 20000,
    PRECISION = 128,
    RUN_LENGTH = 12
};

static long samples = SAMPLES;

// Inputs

static uint64_t random_state;

// SplitMix64
static uint64_t random_bits(void) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// Both ends are included.
static int random_int(int low, int high) {
    return low + (int)(random_bits() % (uint64_t)(high - low + 1));
}

static double random_sign(double x) {
    return random_bits() & 1 ? x : -x;
}

// A positive number with an exponent from `low` to `high`.
static double random_size(int low, int high) {
    double significand = from_bits(bits_of(1) | random_bits() >> 12);
    return ldexp(significand, random_int(low, high));
}

static double random_between(double low, double high) {
    return fma(high - low, (double)random_bits() * 0x1p-64, low);
}

// x itself, a neighbour, or a number that shares only its leading bits.
static double random_near(double x) {
    double distance = random_sign(random_size(random_bits() & 1 ? -56 : -30, -4));
    return random_bits() & 1 ? fma(x, distance, x) : x;
}

static double any_double(void) {
    switch (random_int(0, 4)) {
    case 0: return random_sign(random_size(-1074, 1023));
    case 1: return random_sign(random_size(-1074, -1020));
    case 2: return random_sign(random_size(-60, 60));
    case 3: return random_sign(random_near(ldexp(1, random_int(-64, 64))));
    default: return random_between(-4, 4);
    }
}

// The functions below aim at the seams of the argument reductions, and at cancellation.

static double trig_input(void) {
    if (random_bits() & 1) return random_sign(random_size(30, 1023));
    return random_sign(random_near(floor(random_size(0, random_bits() & 1 ? 3 : 44)) * (PI / 4)));
}

static double asin_input(void) {
    return random_bits() & 1 ? random_between(-1, 1) : random_sign(random_near(random_int(1, 2) * 0.5));
}

static double atan_input(void) {
    return random_sign(random_near(ldexp(1, random_int(-1, 1))));
}

static double exp_input(void) {
    static const double edges[] = {20,           54 * LOG_2,   64,           707,
                                   1022 * LOG_2, 1024 * LOG_2, 1025 * LOG_2, 1075 * LOG_2};
    switch (random_int(0, 2)) {
    case 0: return random_between(-750, 750);
    case 1: return random_sign(random_near(edges[random_int(0, COUNT(edges) - 1)]));
    default: return random_sign(random_near((floor(random_size(-1, 15)) + 0.5) * (LOG_2 / 32)));
    }
}

static double log_input(void) {
    double seam = 1 + (random_int(0, 127) + 0.5) / 128;
    switch (random_int(0, 3)) {
    case 0: return random_near(1);
    case 1: return random_between(0.98, 1.02);
    case 2: return random_near(ldexp(seam, random_int(-1, 0)));
    default: return random_near(ldexp(seam, random_int(-1030, 1022)));
    }
}

static double log1p_input(void) {
    return random_bits() & 7 ? log_input() - 1 : random_near(-1);
}

static double pow_base(void) {
    return random_bits() & 3 ? log_input() : -random_size(-4, 4);
}

static double pow_exponent(double base) {
    if (base < 0) return random_int(-300, 300);
    return random_bits() & 3 ? exp_input() / log(base) : random_sign(random_size(-12, 3));
}

static double similar_size(double other) {
    return other * (random_bits() & 1 ? atan_input() : random_sign(random_size(-62, 62)));
}

struct function {
    const char *name;
    double bound; // in ulps: tighter than Java's, so that a loss of precision shows
    double (*input)(void);
    double (*unary)(double);
    int (*exact_unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    double (*second_input)(double first);
    double (*binary)(double, double);
    int (*exact_binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};

#define UNARY(name, bound, input) \
    { #name, bound, input, jw_##name, mpfr_##name, NULL, NULL, NULL }
#define BINARY(name, bound, first, second) \
    { #name, bound, first, NULL, NULL, second, jw_##name, mpfr_##name }

static const struct function functions[] = {
    UNARY(sin, 0.8, trig_input),
    UNARY(cos, 0.8, trig_input),
    UNARY(tan, 0.95, trig_input),
    UNARY(asin, 0.7, asin_input),
    UNARY(acos, 0.7, asin_input),
    UNARY(atan, 0.8, atan_input),
    UNARY(exp, 0.8, exp_input),
    UNARY(expm1, 0.56, exp_input),
    UNARY(sinh, 0.56, exp_input),
    UNARY(cosh, 0.56, exp_input),
    UNARY(tanh, 0.52, exp_input),
    UNARY(log, 0.52, log_input),
    UNARY(log10, 0.52, log_input),
    UNARY(log1p, 0.52, log1p_input),
    UNARY(cbrt, 0.51, any_double),
    BINARY(atan2, 0.8, any_double, similar_size),
    BINARY(pow, 0.8, pow_base, pow_exponent),
    BINARY(hypot, 0.85, any_double, similar_size),
};

static const struct function *named(const char *name) {
    const struct function *function = functions;
    while (strcmp(function->name, name) != 0) function++;
    return function;
}

struct point {
    double at[2];
};

static struct point random_point(const struct function *function) {
    struct point point = {{random_bits() & 1 ? function->input() : any_double(), 0}};
    if (function->binary)
        point.at[1] = random_bits() & 7 ? function->second_input(point.at[0]) : any_double();
    return point;
}

static double evaluate(const struct function *function, struct point point) {
    return function->binary ? function->binary(point.at[0], point.at[1]) : function->unary(point.at[0]);
}

// Checks

static bool is_same(double a, double b) {
    return bits_of(a) == bits_of(b) || (isnan(a) && isnan(b));
}

#define assert_same(actual, expected) check_same(#actual, actual, expected)

static void check_same(const char *what, double actual, double expected) {
    if (!is_same(actual, expected)) fail_msg("%s is %a, not %a", what, actual, expected);
}

static void evaluate_exactly(mpfr_t result, const struct function *function, struct point point) {
    MPFR_DECL_INIT(x, DBL_MANT_DIG);
    MPFR_DECL_INIT(y, DBL_MANT_DIG);
    mpfr_set_d(x, point.at[0], MPFR_RNDN);
    mpfr_set_d(y, point.at[1], MPFR_RNDN);
    // MPFR's special cases are IEEE 754's. Java's differ only in this one.
    if (function->binary == jw_pow && fabs(point.at[0]) == 1 && !isfinite(point.at[1]))
        mpfr_set_nan(result);
    else if (function->binary)
        function->exact_binary(result, x, y, MPFR_RNDN);
    else
        function->exact_unary(result, x, MPFR_RNDN);
}

// Returns the error in ulps, and fails if that is too much.
static double check_error(const struct function *function, struct point point) {
    MPFR_DECL_INIT(exact, PRECISION);
    evaluate_exactly(exact, function, point);
    double actual = evaluate(function, point);
    double nearest = mpfr_get_d(exact, MPFR_RNDN);
    double error = is_same(actual, nearest) ? 0 : INFINITY;
    if (mpfr_regular_p(exact) && isfinite(nearest) && !signbit(actual) == !signbit(nearest)) {
        long exponent = mpfr_get_exp(exact) < DBL_MIN_EXP ? DBL_MIN_EXP : mpfr_get_exp(exact);
        mpfr_sub_d(exact, exact, actual, MPFR_RNDN);
        mpfr_mul_2si(exact, exact, DBL_MANT_DIG - exponent, MPFR_RNDN);
        error = fabs(mpfr_get_d(exact, MPFR_RNDN));
    }
    if (!(error <= function->bound))
        fail_msg("%s(%a, %a) is %a, not %a: %g ulps", function->name, point.at[0], point.at[1], actual,
                 nearest, error);
    return error;
}

static void errors_stay_within_bounds(void **state) {
    (void)state;
    for (const struct function *function = functions; function < functions + COUNT(functions); function++) {
        double worst = 0;
        double worst_normal = 0;
        random_state = 1;
        for (long i = 0; i < samples; i++) {
            struct point point = random_point(function);
            double error = check_error(function, point);
            worst = fmax(worst, error);
            if (fabs(evaluate(function, point)) > DBL_MIN) worst_normal = fmax(worst_normal, error);
        }
        print_message("%-5s %.3f ulp, %.3f with subnormal results, in %ld samples\n", function->name,
                      worst_normal, worst, samples);
    }
}

static void edge_values_agree_with_mpfr(void **state) {
    (void)state;
    static const double edges[] = {
        0, DBL_TRUE_MIN, 0x0.fffffffffffffp-1022, DBL_MIN, 0x1p-300, 0x1p-54, 0.5, 0x1.fffffffffffffp-1, 1,
        0x1.0000000000001p0, 1.5, PI / 2, 2, 3, PI, 1023, 1024, 1074, 1075, 0x1p40, 0x1p52 - 0.5, 0x1p53 - 1,
        0x1p53, 0x1p63, 0x1p300, DBL_MAX, INFINITY, NAN,
        // Either side of the overflow of exp and of sinh.
        0x1.62e42fefa39efp+9, 0x1.62e42fefa39f0p+9, 0x1.633ce8fb9f87dp+9, 0x1.633ce8fb9f87ep+9,
        // Within 2^-59 of a multiple of pi/2.
        0x1.6c6cbc45dc8dep+5, 0x1.b951f1572eba5p+23, 0x1.6ac5b262ca1ffp+849};
    for (const struct function *function = functions; function < functions + COUNT(functions); function++) {
        for (size_t i = 0; i < 2 * COUNT(edges); i++) {
            for (size_t j = 0; j < (function->binary ? 2 * COUNT(edges) : 1); j++) {
                struct point point = {{edges[i / 2] * (i % 2 ? -1 : 1), edges[j / 2] * (j % 2 ? -1 : 1)}};
                check_error(function, point);
            }
        }
    }
}

// The convergents of pi/2 over a binade's ulp are the doubles that lose most to cancellation.
static void angles_nearest_to_whole_quadrants_keep_their_precision(void **state) {
    (void)state;
    MPFR_DECL_INIT(rest, 1400);
    for (int exponent = -52; exponent <= 971; exponent += exponent < 16 ? 1 : 15) {
        mpfr_const_pi(rest, MPFR_RNDN);
        mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
        mpfr_mul_2si(rest, rest, exponent, MPFR_RNDN);
        double previous = 0;
        double significand = 1;
        while (significand < 0x1p53) {
            struct point point = {{ldexp(significand, exponent), 0}};
            if (significand > 0x1p44) {
                check_error(named("sin"), point);
                check_error(named("cos"), point);
                check_error(named("tan"), point);
            }
            mpfr_frac(rest, rest, MPFR_RNDN);
            mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
            double next = fma(floor(mpfr_get_d(rest, MPFR_RNDZ)), significand, previous);
            previous = significand;
            significand = next;
        }
    }
}

static struct point moved(struct point point, int axis, int64_t ulps) {
    point.at[axis] = from_bits(bits_of(point.at[axis]) + (uint64_t)ulps);
    return point;
}

static void check_direction(const struct function *function, struct point from, struct point to, bool rises) {
    MPFR_DECL_INIT(before, 256);
    MPFR_DECL_INIT(after, 256);
    evaluate_exactly(before, function, from);
    evaluate_exactly(after, function, to);
    if (rises ? mpfr_greater_p(before, after) : mpfr_less_p(before, after))
        fail_msg("%s goes the wrong way from (%a, %a) to (%a, %a)", function->name, from.at[0], from.at[1],
                 to.at[0], to.at[1]);
}

// A run that goes one way only is as right as its error bound makes it, so MPFR is asked only at a turn.
static void check_run(const struct function *function, struct point centre, int axis) {
    struct point last_step[2] = {centre, centre};
    int direction = 0;
    struct point point = moved(centre, axis, -RUN_LENGTH / 2);
    double value = evaluate(function, point);
    for (int i = 0; i < RUN_LENGTH; i++) {
        struct point next = moved(point, axis, 1);
        double next_value = evaluate(function, next);
        int step = (next_value > value) - (next_value < value);
        if (step * direction < 0) {
            check_direction(function, last_step[0], last_step[1], direction > 0);
            check_direction(function, point, next, step > 0);
        }
        if (step) {
            direction = step;
            last_step[0] = point;
            last_step[1] = next;
        }
        point = next;
        value = next_value;
    }
}

// Where a function is flat, a short run shows a single value. This checks the next place where it changes.
static void check_next_step(const struct function *function, struct point point, int axis) {
    double start = evaluate(function, point);
    int64_t same = 0;
    int64_t different = 1;
    while (different < INT64_C(1) << 54 && evaluate(function, moved(point, axis, different)) == start)
        different *= 2;
    while (different - same > 1) {
        int64_t middle = same + (different - same) / 2;
        *(evaluate(function, moved(point, axis, middle)) == start ? &same : &different) = middle;
    }
    check_run(function, moved(point, axis, different), axis);
}

static void results_are_semi_monotonic(void **state) {
    (void)state;
    for (const struct function *function = functions; function < functions + COUNT(functions); function++) {
        random_state = 2;
        for (long i = 0; i < samples / 2; i++) {
            struct point point = random_point(function);
            int axis = function->binary ? random_int(0, 1) : 0;
            // Beyond this, neighbouring angles are too far apart to have anything in common.
            if (function->input == trig_input && fabs(point.at[0]) > 0x1p44) continue;
            check_run(function, point, axis);
            check_next_step(function, point, axis);
        }
    }
}

// Where one argument barely counts, its next value changes the result by less than a pair of doubles
// resolves.
static void barely_felt_arguments_are_semi_monotonic(void **state) {
    (void)state;
    random_state = 5;
    for (long i = 0; i < samples; i++) {
        double large = random_sign(random_size(-2, 2));
        struct point steep = {{large, random_sign(large * random_size(-56, -51))}};
        struct point level = {{steep.at[1], large}};
        struct point thin = {{large, large * random_size(-29, -24)}};
        struct point root = {{random_size(-1000, 1000), random_sign(random_size(-60, -4))}};
        for (int axis = 0; axis < 2; axis++) {
            check_next_step(named("atan2"), steep, axis);
            check_next_step(named("atan2"), level, axis);
            check_next_step(named("hypot"), thin, axis);
            check_next_step(named("pow"), root, axis);
        }
    }
}

// With a tiny exponent, pow crosses a seam of exp in steps far smaller than an ulp.
static void pow_is_monotonic_across_the_seams_of_exp(void **state) {
    (void)state;
    for (int steps = -4096; steps < 4096; steps++) {
        double seam = (steps + 0.5) * (LOG_2 / 32);
        struct jw_exp_argument above = jw_reduce_exp(seam, 0);
        struct jw_exp_argument below = above;
        int shift = above.head > 0 ? 1 : -1;
        struct jw_exp_argument *other = shift > 0 ? &above : &below;
        other->steps += shift;
        other->head -= shift * 0x1.62e42fefa39efp-6;
        other->tail -= shift * 0x1.abc9e3b39803fp-61;
        assert_true(ldexp(jw_exp_significand(below), below.steps >> 5) <=
                    ldexp(jw_exp_significand(above), above.steps >> 5));
    }
}

static void sincos_has_the_bits_of_sin_and_cos(void **state) {
    (void)state;
    random_state = 3;
    for (long i = 0; i < samples; i++) {
        double x = i % 2 ? trig_input() : any_double();
        assert_same(jw_sincos(x).sine, jw_sin(x));
        assert_same(jw_sincos(x).cosine, jw_cos(x));
    }
    assert_same(jw_sincos(-0.0).sine, -0.0);
    assert_same(jw_sincos(INFINITY).cosine, NAN);
}

// Those with a finite result other than zero, which an error bound does not fix, and Java's own for pow.
static void special_cases_follow_the_specification(void **state) {
    (void)state;
    const double cases[][2] = {
        {jw_cos(0), 1},
        {jw_cos(-0.0), 1},
        {jw_exp(0), 1},
        {jw_exp(-0.0), 1},
        {jw_cosh(0), 1},
        {jw_cosh(-0.0), 1},
        {jw_atan(INFINITY), PI / 2},
        {jw_atan(-INFINITY), -PI / 2},
        {jw_expm1(-INFINITY), -1},
        {jw_expm1(-37.43), -1},
        {jw_tanh(INFINITY), 1},
        {jw_tanh(-INFINITY), -1},
        {jw_tanh(19.062), 1},
        {jw_atan2(0, -1), PI},
        {jw_atan2(-0.0, -1), -PI},
        {jw_atan2(0, -0.0), PI},
        {jw_atan2(1, -INFINITY), PI},
        {jw_atan2(-1, -INFINITY), -PI},
        {jw_atan2(1, 0), PI / 2},
        {jw_atan2(1, -0.0), PI / 2},
        {jw_atan2(-1, 0), -PI / 2},
        {jw_atan2(-1, -0.0), -PI / 2},
        {jw_atan2(INFINITY, -1), PI / 2},
        {jw_atan2(-INFINITY, 1), -PI / 2},
        {jw_atan2(INFINITY, INFINITY), PI / 4},
        {jw_atan2(-INFINITY, INFINITY), -PI / 4},
        {jw_atan2(INFINITY, -INFINITY), 3 * PI / 4},
        {jw_atan2(-INFINITY, -INFINITY), -3 * PI / 4},
        {jw_pow(NAN, 0), 1},
        {jw_pow(0, -0.0), 1},
        {jw_pow(1, NAN), NAN},
        {jw_pow(1, INFINITY), NAN},
        {jw_pow(-1, -INFINITY), NAN},
        {jw_pow(-1, 0x1p53 - 1), -1},
        {jw_pow(-1, DBL_MAX), 1},
        {jw_pow(DBL_MAX, 1), DBL_MAX},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        if (!is_same(cases[i][0], cases[i][1]))
            fail_msg("case %zu is %a, not %a", i, cases[i][0], cases[i][1]);
}

static void representable_results_are_exact(void **state) {
    (void)state;
    random_state = 4;
    double power_of_ten = 1;
    for (int n = 0; n <= 22; n++) {
        assert_same(jw_log10(power_of_ten), n);
        power_of_ten *= 10;
    }
    for (int n = -1074; n <= 1023; n++) assert_same(jw_pow(2, n), ldexp(1, n));
    for (long i = 0; i < samples; i++) {
        double x = any_double();
        assert_same(jw_pow(x, 1), x);
        assert_same(jw_pow(x, 0), 1);
        assert_same(jw_hypot(x, 0), fabs(x));
        assert_same(jw_cbrt(-x), -jw_cbrt(x));

        double root = ldexp(random_int(1, 1 << 17), random_int(-358, 320));
        assert_same(jw_cbrt(root * root * root), root);

        double base = random_sign(floor(random_size(1, 26)));
        base = ldexp(base, random_int(0, 1) ? 0 : random_int(0, 40));
        double power = base;
        for (int n = 2; fma(power, base, -(power * base)) == 0; n++) {
            power *= base;
            assert_same(jw_pow(base, n), power);
        }
    }
}

int main(void) {
    const char *sweep = getenv("JWARP_MATH_SWEEP");
    if (sweep) samples *= strtol(sweep, NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_stay_within_bounds),
        cmocka_unit_test(edge_values_agree_with_mpfr),
        cmocka_unit_test(angles_nearest_to_whole_quadrants_keep_their_precision),
        cmocka_unit_test(results_are_semi_monotonic),
        cmocka_unit_test(barely_felt_arguments_are_semi_monotonic),
        cmocka_unit_test(pow_is_monotonic_across_the_seams_of_exp),
        cmocka_unit_test(sincos_has_the_bits_of_sin_and_cos),
        cmocka_unit_test(special_cases_follow_the_specification),
        cmocka_unit_test(representable_results_are_exact),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
