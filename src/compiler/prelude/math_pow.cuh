// Math.pow, cbrt and hypot. Each is so precise before its last rounding that a result which a double can hold
// comes out exactly.
#pragma once

#include "math_exp.cuh"
#include "math_log.cuh"

// log(1 + r) = r - r^2/2 + r^3 P(r)
static __device__ const double jw_precise_log_coefficients[] = {
    0x1.5555555555555p-2, -0x1.0000000000016p-2, 0x1.99999999b0dc7p-3, -0x1.5555554f61d42p-3,
    0x1.249239caa0096p-3, -0x1.0003e7d42ad9dp-3, 0x1.cd7091302c105p-4,
};

// m^(-1/3) to 13 bits, for m from 1 to 2.
static __device__ const double jw_inverse_cbrt_coefficients[] = {
    0x1.aac1dc94a368dp+0,  -0x1.2a1b396b64176p+0, 0x1.5fa3c81f4adb3p-1,
    -0x1.bd14a3961cfd4p-3, 0x1.c9cd2000ef904p-6,
};

// The logarithm to about 67 bits: jw_pow magnifies its relative error up to 745 times.
static __device__ inline struct jw_pair jw_precise_log(struct jw_log_argument argument) {
    double r = argument.r;
    struct jw_pair linear = jw_ordered_sum(argument.base.head, r);
    struct jw_pair quadratic = jw_ordered_fma(-0.5 * r, r, linear.head);
    double tail = (linear.tail + argument.base.tail) + quadratic.tail;
    return jw_ordered_sum(quadratic.head,
                          fma(r * r * r, JW_POLYNOMIAL(r, jw_precise_log_coefficients), tail));
}

// e^(y log x). That also settles an infinite or NaN y as Java wants it, for infinity times log 1 is NaN.
static __device__ inline double jw_pow(double x, double y) {
    int is_negative = 0;
    int exponent = 0;
    if (!jw_is_positive_normal(x)) {
        if (y == 0) return 1.0;
        if (x != x || y != y) return JW_NAN;
        int is_integer = y == rint(y);
        is_negative = __double2hiint(x) < 0 && is_integer && 0.5 * y != rint(0.5 * y);
        if (x == 0 || fabs(x) == JW_INFINITY)
            return jw_negate_if((x == 0) == (y < 0) ? JW_INFINITY : 0.0, is_negative);
        if (x < 0 && !is_integer) return JW_NAN;
        x = fabs(x);
        if (x < 0x1p-1022) {
            x *= 0x1p54;
            exponent = -54;
        }
    }
    struct jw_pair logarithm = jw_precise_log(jw_reduce_log(x, exponent));
    double head = y * logarithm.head;
    double tail = fma(y, logarithm.tail, fma(y, logarithm.head, -head));
    return jw_negate_if(jw_scaled_exp(head, tail, 0), is_negative);
}

// Works on the inverse of the root, whose iteration needs no division.
static __device__ inline double jw_cbrt(double x) {
    double magnitude = fabs(x);
    int root_exponent = -1023 / 3;
    if (!jw_is_positive_normal(magnitude)) {
        if (x == 0 || !jw_is_below(x, 1)) return x;
        magnitude *= 0x1p54;
        root_exponent -= 54 / 3;
    }
    int biased_exponent = __double2hiint(magnitude) >> 20;
    int doublings = biased_exponent % 3;
    double significand = jw_add_exponent(magnitude, 1023 - biased_exponent);
    double cube = jw_add_exponent(significand, doublings);
    double factor = doublings == 1 ? 0x1.965ffp-1 : 0x1.428a3p-1;
    double inverse = JW_POLYNOMIAL(significand, jw_inverse_cbrt_coefficients) * (doublings ? factor : 1.0);

    // One step of third order gives 36 bits, and one of Newton's on an exact residual doubles them.
    double error = fma(-cube * inverse, inverse * inverse, 1.0);
    inverse = fma(inverse * error, fma(2.0 / 9, error, 1.0 / 3), inverse);
    double inverse_square = inverse * inverse;
    double root = cube * inverse_square;
    double square = root * root;
    double residual = fma(-fma(root, root, -square), root, fma(-square, root, cube));
    root = fma(residual, inverse_square * (1.0 / 3), root);
    return copysign(jw_add_exponent(root, root_exponent + biased_exponent / 3), x);
}

// A square root and one step of Newton's. The rounding error of the smaller square is left out: it costs
// under 0.2 ulp, and adding it would bring more noise than a small argument's next value brings change.
static __device__ inline double jw_hypot(double x, double y) {
    if (!jw_is_below(x, JW_INFINITY) || !jw_is_below(y, JW_INFINITY))
        return fabs(x) == JW_INFINITY || fabs(y) == JW_INFINITY ? JW_INFINITY : JW_NAN;
    int is_steep = fabs(y) > fabs(x);
    double larger = is_steep ? y : x;
    if (larger == 0) return 0.0;
    int exponent = jw_moderating_exponent(larger);
    double scale = jw_add_exponent(1.0, exponent);
    larger *= scale;
    double smaller = (is_steep ? x : y) * scale;

    double large_square = larger * larger;
    double small_square = smaller * smaller;
    double root = sqrt(fma(larger, larger, small_square));
    double square = root * root;
    double square_errors = fma(larger, larger, -large_square) - fma(root, root, -square);
    double residual = ((large_square - square) + small_square) + square_errors;
    return fma(0.5 * residual, 1.0 / root, root) * jw_add_exponent(1.0, -exponent);
}
