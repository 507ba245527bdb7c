// What the math_*.cuh headers share: arithmetic on pairs of doubles, and access to a double's bits.
//
// These headers implement java.lang.Math, whose error bounds CUDA's own functions exceed. They use only
// correctly rounded operations and must be compiled without contraction, so that every device and the
// emulator give the same bits. They are both C11 and C++17. tools/math_tables.c prints their constants.
//
// Java also asks for semi-monotonic results. Each function ends in one rounding of a more precise value, and
// keeps the rounding noise in that value below its change from one argument to the next.
#pragma once

// The value head + tail, left unevaluated. The alignment makes a table entry a single load.
struct __attribute__((aligned(16))) jw_pair {
    double head, tail;
};

// Adding this rounds to an integer and leaves that in the low word, which spares two slow conversions.
#define JW_ROUNDER 0x1.8p52

#define JW_INFINITY __hiloint2double(0x7ff00000, 0)
#define JW_NAN __hiloint2double(0x7ff80000, 0)

static __device__ inline struct jw_pair jw_pair_of(double head, double tail) {
    struct jw_pair pair = {head, tail};
    return pair;
}

// a + b exactly, if |a| >= |b| or a is a multiple of b's ulp.
static __device__ inline struct jw_pair jw_ordered_sum(double a, double b) {
    double sum = a + b;
    return jw_pair_of(sum, (a - sum) + b);
}

// a + b exactly.
static __device__ inline struct jw_pair jw_exact_sum(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return jw_pair_of(sum, (a - (sum - from_b)) + (b - from_b));
}

// a * b + c to twice the precision, if c is zero or at least twice the size of the product.
static __device__ inline struct jw_pair jw_ordered_fma(double a, double b, double c) {
    double sum = fma(a, b, c);
    return jw_pair_of(sum, fma(a, b, c - sum));
}

// The quotient to twice the precision, from one reciprocal. The tails must be no more than a few ulps.
static __device__ inline struct jw_pair jw_pair_quotient(struct jw_pair dividend, struct jw_pair divisor) {
    double reciprocal = 1.0 / divisor.head;
    double quotient = dividend.head * reciprocal;
    double remainder = fma(-quotient, divisor.head, dividend.head) + dividend.tail;
    return jw_pair_of(quotient, fma(-quotient, divisor.tail, remainder) * reciprocal);
}

// Horner's rule, lowest coefficient first. The loop unrolls, and constant coefficients become literals.
static __device__ inline double jw_polynomial(double x, const double *coefficients, int count) {
    double sum = coefficients[count - 1];
    for (int i = count - 2; i >= 0; i--) sum = fma(sum, x, coefficients[i]);
    return sum;
}

#define JW_POLYNOMIAL(x, coefficients) jw_polynomial(x, coefficients, sizeof(coefficients) / sizeof(double))

// |x| < limit, false for NaN, without the floating-point unit. The low word of the limit must be zero.
static __device__ inline int jw_is_below(double x, double limit) {
    return (__double2hiint(x) & 0x7fffffff) < __double2hiint(limit);
}

static __device__ inline double jw_negate_if(double x, int condition) {
    return __hiloint2double(__double2hiint(x) ^ (condition ? ~0x7fffffff : 0), __double2loint(x));
}

// x * 2^exponent, if both x and the result are normal.
static __device__ inline double jw_add_exponent(double x, int exponent) {
    return __hiloint2double(__double2hiint(x) + exponent * 0x100000, __double2loint(x));
}

// An exponent that brings x between 2^-400 and 2^400, where its square and that one's error are normal.
static __device__ inline int jw_moderating_exponent(double x) {
    if (jw_is_below(x, 0x1p-300)) return 700;
    return jw_is_below(x, 0x1p300) ? 0 : -700;
}
