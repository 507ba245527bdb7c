// Prints the constants, polynomials and tables of src/compiler/prelude/math_*.cuh, so that each can be
// reproduced:
//
//     cc tools/math_tables.c -lmpfr -lm -o math_tables && ./math_tables
#include <math.h>
#include <mpfr.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    PRECISION = 1400,
    MAX_TERMS = 13,
    NODES = 64
};

#define REAL(name) MPFR_DECL_INIT(name, PRECISION)

// Removes from `value` its leading `bits` bits, rounded, and returns them.
static double take_bits(mpfr_t value, int bits) {
    mpfr_t leading;
    mpfr_init2(leading, bits);
    mpfr_set(leading, value, MPFR_RNDN);
    double part = mpfr_get_d(leading, MPFR_RNDN);
    mpfr_clear(leading);
    mpfr_sub_d(value, value, part, MPFR_RNDN);
    return part;
}

static void print_parts(const char *name, const mpfr_t value, int leading_bits) {
    REAL(rest);
    mpfr_set(rest, value, MPFR_RNDN);
    printf("// %s\n", name);
    for (int i = 0; i < 3; i++) printf("%a\n", take_bits(rest, i == 0 ? leading_bits : 53));
}

static void print_constants(void) {
    REAL(value);
    mpfr_const_pi(value, MPFR_RNDN);
    mpfr_div_ui(value, value, 2, MPFR_RNDN);
    print_parts("pi / 2", value, 53);
    mpfr_ui_div(value, 1, value, MPFR_RNDN);
    print_parts("2 / pi", value, 53);
    printf("// bits of 2 / pi\n0,\n");
    for (int i = 0; i < 38; i++) {
        mpfr_mul_2ui(value, value, 32, MPFR_RNDN);
        printf(i % 2 ? "%08lx,\n" : "0x%08lx", mpfr_get_ui(value, MPFR_RNDZ));
        mpfr_frac(value, value, MPFR_RNDN);
    }
    mpfr_const_log2(value, MPFR_RNDN);
    print_parts("log(2)", value, 42);
    mpfr_div_ui(value, value, 32, MPFR_RNDN);
    print_parts("log(2) / 32", value, 53);
    mpfr_ui_div(value, 1, value, MPFR_RNDN);
    print_parts("32 / log(2)", value, 53);
    mpfr_log_ui(value, 10, MPFR_RNDN);
    mpfr_ui_div(value, 1, value, MPFR_RNDN);
    print_parts("1 / log(10)", value, 53);
    for (int i = 2; i <= 4; i += 2) {
        mpfr_set_d(value, 1.0 / i, MPFR_RNDN);
        mpfr_cbrt(value, value, MPFR_RNDN);
        printf("// 1 / cbrt(%d)\n%a\n", i, take_bits(value, 21));
    }
}

static void print_exp_table(void) {
    REAL(value);
    printf("// powers of two\n");
    for (int i = 0; i < 32; i++) {
        mpfr_set_d(value, i / 32.0, MPFR_RNDN);
        mpfr_exp2(value, value, MPFR_RNDN);
        double head = take_bits(value, 53);
        printf("{%a, %a},\n", head, take_bits(value, 53));
    }
}

// math_log.cuh describes the layout.
static void print_log_table(void) {
    REAL(value);
    printf("// logarithms\n");
    for (int i = 0; i < 128; i++) {
        double centre = i < 75 ? (181 + i) / 256.0 : (53 + i) / 128.0;
        double grid = centre < 1 ? 128 : 256;
        // The nudge settles a near tie just below 1 in favour of 1, where nothing cancels.
        double inverse = rint(grid / centre - 0.005) / grid;
        mpfr_set_d(value, inverse, MPFR_RNDN);
        mpfr_log(value, value, MPFR_RNDN);
        mpfr_ui_sub(value, 0, value, MPFR_RNDN);
        double head = rint(mpfr_get_d(value, MPFR_RNDN) * 0x1p42) * 0x1p-42;
        mpfr_sub_d(value, value, head, MPFR_RNDN);
        double tail = take_bits(value, 45);
        uint64_t tail_bits;
        uint64_t inverse_bits;
        memcpy(&tail_bits, &tail, sizeof tail);
        memcpy(&inverse_bits, &inverse, sizeof inverse);
        tail_bits |= ((inverse_bits >> 45) ^ 0x80) & 0xff;
        memcpy(&tail, &tail_bits, sizeof tail);
        printf("{%a, %a},\n", head, tail);
    }
}

// function(x) = known[0] + known[1] x + known[2] x^2 + x^power P(x^stride), for x from `low` to `high`.
struct fit {
    const char *name;
    int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    double known[3];
    int power, stride, terms;
    double low, high;
};

static int inverse_cbrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_cbrt(result, x, rounding);
    return mpfr_ui_div(result, 1, result, rounding);
}

static const struct fit fits[] = {
    {"sine", mpfr_sin, {0, 1, 0}, 3, 2, 6, -0.7856, 0.7856},
    {"cosine", mpfr_cos, {1, 0, -0.5}, 4, 2, 6, -0.7856, 0.7856},
    {"asin", mpfr_asin, {0, 1, 0}, 3, 2, 13, -0.5, 0.5},
    {"atan", mpfr_atan, {0, 1, 0}, 3, 2, 13, -0.5, 0.5},
    {"log", mpfr_log1p, {0, 1, 0}, 2, 1, 6, -0.006, 0.006},
    {"precise log", mpfr_log1p, {0, 1, -0.5}, 3, 1, 7, -0.006, 0.006},
    {"inverse cbrt", inverse_cbrt, {0, 0, 0}, 0, 1, 5, 1, 2},
};

// Adds the relative error at one point to the normal equations, whose last column is the right-hand side.
static void add_node(const struct fit *fit, mpfr_t equations[][MAX_TERMS + 1], double node) {
    REAL(x);
    REAL(exact);
    REAL(term);
    mpfr_t row[MAX_TERMS + 1];
    mpfr_set_d(x, node, MPFR_RNDN);
    fit->function(exact, x, MPFR_RNDN);
    for (int i = 0; i <= fit->terms; i++) {
        mpfr_init_set(row[i], exact, MPFR_RNDN);
        if (i < fit->terms) mpfr_pow_si(row[i], x, fit->power + i * fit->stride, MPFR_RNDN);
    }
    for (int i = 0; i < 3; i++) {
        mpfr_pow_si(term, x, i, MPFR_RNDN);
        mpfr_mul_d(term, term, fit->known[i], MPFR_RNDN);
        mpfr_sub(row[fit->terms], row[fit->terms], term, MPFR_RNDN);
    }
    for (int i = 0; i <= fit->terms; i++) mpfr_div(row[i], row[i], exact, MPFR_RNDN);
    for (int i = 0; i < fit->terms; i++)
        for (int j = 0; j <= fit->terms; j++)
            mpfr_fma(equations[i][j], row[i], row[j], equations[i][j], MPFR_RNDN);
    for (int i = 0; i <= fit->terms; i++) mpfr_clear(row[i]);
}

// Least squares on Chebyshev nodes, which is close to minimax. The coefficients are solved and rounded from
// the lowest up, so that the higher ones make up for the rounding of those before.
static void print_polynomial(const struct fit *fit) {
    REAL(factor);
    mpfr_t equations[MAX_TERMS][MAX_TERMS + 1];
    int terms = fit->terms;
    for (int i = 0; i < terms; i++)
        for (int j = 0; j <= terms; j++) mpfr_init_set_ui(equations[i][j], 0, MPFR_RNDN);
    for (int i = 0; i < NODES; i++) {
        double position = rint(0x1p20 * cos(acos(-1) * (i + 0.5) / NODES)) * 0x1p-20;
        add_node(fit, equations, (fit->low + fit->high + position * (fit->high - fit->low)) / 2);
    }
    for (int pivot = terms - 1; pivot > 0; pivot--) {
        for (int i = 0; i < pivot; i++) {
            mpfr_div(factor, equations[i][pivot], equations[pivot][pivot], MPFR_RNDN);
            mpfr_neg(factor, factor, MPFR_RNDN);
            for (int j = 0; j <= terms; j++)
                mpfr_fma(equations[i][j], factor, equations[pivot][j], equations[i][j], MPFR_RNDN);
        }
    }
    printf("// %s\n", fit->name);
    for (int i = 0; i < terms; i++) {
        mpfr_div(factor, equations[i][terms], equations[i][i], MPFR_RNDN);
        double coefficient = mpfr_get_d(factor, MPFR_RNDN);
        printf("%a,\n", coefficient);
        for (int j = i + 1; j < terms; j++) {
            mpfr_mul_d(factor, equations[j][i], coefficient, MPFR_RNDN);
            mpfr_sub(equations[j][terms], equations[j][terms], factor, MPFR_RNDN);
        }
        for (int j = 0; j <= terms; j++) mpfr_clear(equations[i][j]);
    }
}

int main(void) {
    mpfr_set_default_prec(PRECISION);
    print_constants();
    print_exp_table();
    print_log_table();
    for (size_t i = 0; i < sizeof fits / sizeof *fits; i++) print_polynomial(&fits[i]);
    return 0;
}
