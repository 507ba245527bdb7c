// Math.exp, expm1, sinh, cosh and tanh. With x = n log(2)/32 + r, e^x is 2^(n/32), from a table and the
// exponent field, times a Taylor polynomial in r, where |r| < 0.011.
#pragma once

#include "math_core.cuh"

// 2^(i/32)
static __device__ const struct jw_pair jw_powers_of_two[32] = {
    {0x1p+0, 0x0p+0},
    {0x1.059b0d3158574p+0, 0x1.d73e2a475b465p-55},
    {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
    {0x1.11301d0125b51p+0, -0x1.6c51039449b3ap-54},
    {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
    {0x1.1d4873168b9aap+0, 0x1.e016e00a2643cp-54},
    {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
    {0x1.29e9df51fdee1p+0, 0x1.612e8afad1255p-55},
    {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
    {0x1.371a7373aa9cbp+0, -0x1.63aeabf42eae2p-54},
    {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
    {0x1.44e086061892dp+0, 0x1.89b7a04ef80dp-59},
    {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
    {0x1.5342b569d4f82p+0, -0x1.07abe1db13cadp-55},
    {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
    {0x1.6247eb03a5585p+0, -0x1.383c17e40b497p-54},
    {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
    {0x1.71f75e8ec5f74p+0, -0x1.16e4786887a99p-55},
    {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
    {0x1.82589994cce13p+0, -0x1.d4c1dd41532d8p-54},
    {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
    {0x1.93737b0cdc5e5p+0, -0x1.75fc781b57ebcp-57},
    {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56},
    {0x1.a5503b23e255dp+0, -0x1.d2f6edb8d41e1p-54},
    {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
    {0x1.b7f76f2fb5e47p+0, -0x1.5584f7e54ac3bp-56},
    {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
    {0x1.cb720dcef9069p+0, 0x1.503cbd1e949dbp-56},
    {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
    {0x1.dfc97337b9b5fp+0, -0x1.1a5cd4f184b5cp-54},
    {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54},
    {0x1.f50765b6e454p+0, 0x1.9d3e12dd8a18bp-54},
};

// steps * log(2)/32 + head + tail
struct jw_exp_argument {
    double head, tail;
    int steps;
};

// Reduces x + x_tail, for |x| < 1024. A caller without a tail passes -0.0, which costs nothing to add.
static __device__ inline struct jw_exp_argument jw_reduce_exp(double x, double x_tail) {
    double rounded = fma(x, 0x1.71547652b82fep+5, JW_ROUNDER);
    double steps = rounded - JW_ROUNDER;
    struct jw_exp_argument argument = {fma(-steps, 0x1.62e42fefa39efp-6, x), // exact
                                       fma(-steps, 0x1.abc9e3b39803fp-61, x_tail), __double2loint(rounded)};
    return argument;
}

// e^argument without the factor 2^(steps >> 5).
//
// jw_pow needs this to be monotonic however little the argument moves. For one table entry, every operation
// is. Between entries, the missing term r^7/7! outweighs the rounding errors and makes each jump upward, so a
// better polynomial would be wrong.
static __device__ inline double jw_exp_significand(struct jw_exp_argument argument) {
    struct jw_pair power = jw_powers_of_two[argument.steps & 31];
    double r = argument.head + argument.tail;
    double series = fma(fma(fma(fma(1.0 / 720, r, 1.0 / 120), r, 1.0 / 24), r, 1.0 / 6), r, 0.5);
    return power.head + fma(power.head, fma(r * r, series, r), power.tail);
}

// e^(x + x_tail) * 2^exponent, for an exponent of 0 or -1.
static __device__ inline double jw_scaled_exp(double x, double x_tail, int exponent) {
    struct jw_exp_argument argument = jw_reduce_exp(x, x_tail);
    double significand = jw_exp_significand(argument);
    exponent += argument.steps >> 5;
    if (jw_is_below(x, 707)) return jw_add_exponent(significand, exponent);
    if (!jw_is_below(x, 1024)) return x < 0 ? 0.0 : x + JW_INFINITY;
    // A multiplication overflows and rounds to a subnormal as it should.
    return jw_add_exponent(significand, exponent / 2) * jw_add_exponent(1.0, exponent - exponent / 2);
}

static __device__ inline double jw_exp(double x) {
    return jw_scaled_exp(x, -0.0, 0);
}

// 2^(steps/32), for a result far from overflow and underflow.
static __device__ inline struct jw_pair jw_power_of_two(int steps) {
    struct jw_pair power = jw_powers_of_two[steps & 31];
    double scale = jw_add_exponent(1.0, steps >> 5);
    return jw_pair_of(power.head * scale, power.tail * scale);
}

// e^x - 1 before its last rounding, for |x| < 64. The subtraction may cancel six bits, so the constant and
// linear terms are summed exactly and the series is longer than jw_exp's.
static __device__ inline struct jw_pair jw_unrounded_expm1(double x) {
    struct jw_exp_argument argument = jw_reduce_exp(x, -0.0);
    struct jw_pair power = jw_power_of_two(argument.steps);
    double r = argument.head + argument.tail;
    double series = fma(fma(1.0 / 5040, r, 1.0 / 720), r, 1.0 / 120);
    series = fma(fma(fma(series, r, 1.0 / 24), r, 1.0 / 6), r, 0.5);
    struct jw_pair constant = jw_exact_sum(power.head, -1.0);
    struct jw_pair linear = jw_ordered_fma(power.head, argument.head, constant.head);
    double tail = fma(power.head, fma(r * r, series, argument.tail), fma(power.tail, r, power.tail));
    return jw_pair_of(linear.head, (constant.tail + linear.tail) + tail);
}

static __device__ inline double jw_expm1(double x) {
    if (!jw_is_below(x, 64)) return jw_exp(x) - 1.0;
    struct jw_pair result = jw_unrounded_expm1(x);
    return copysign(result.head + result.tail, x);
}

// (e^x + sign e^-x) / 2 for x >= 0, by the addition theorem: f(a + r) = f(a) cosh r + f'(a) sinh r.
static __device__ inline double jw_hyperbolic(double x, double sign) {
    if (!jw_is_below(x, 64)) return jw_scaled_exp(x, -0.0, -1);
    struct jw_exp_argument argument = jw_reduce_exp(x, -0.0);
    struct jw_pair rising = jw_power_of_two(argument.steps - 32);
    struct jw_pair falling = jw_power_of_two(-argument.steps - 32);
    struct jw_pair value = jw_ordered_sum(rising.head, sign * falling.head);
    struct jw_pair slope = jw_ordered_sum(rising.head, -sign * falling.head);
    value.tail += fma(sign, falling.tail, rising.tail);
    slope.tail += fma(-sign, falling.tail, rising.tail);

    double r = argument.head + argument.tail;
    double z = r * r;
    double cosh_rest = z * fma(fma(1.0 / 720, z, 1.0 / 24), z, 0.5);
    double sinh_rest = fma(r * z, fma(fma(1.0 / 5040, z, 1.0 / 120), z, 1.0 / 6), argument.tail);
    struct jw_pair linear = jw_ordered_fma(slope.head, argument.head, value.head);
    double tail = fma(slope.tail, r, value.tail) + linear.tail;
    return linear.head + fma(value.head, cosh_rest, fma(slope.head, sinh_rest, tail));
}

static __device__ inline double jw_sinh(double x) {
    return copysign(jw_hyperbolic(fabs(x), -1.0), x);
}

static __device__ inline double jw_cosh(double x) {
    return jw_hyperbolic(fabs(x), 1.0);
}

// tanh x = E / (E + 2), where E = e^2x - 1.
static __device__ inline double jw_tanh(double x) {
    if (!jw_is_below(x, 20)) return x != x ? x : copysign(1.0, x);
    struct jw_pair dividend = jw_unrounded_expm1(2 * fabs(x));
    dividend = jw_ordered_sum(dividend.head, dividend.tail);
    struct jw_pair divisor = jw_exact_sum(2.0, dividend.head);
    divisor.tail += dividend.tail;
    struct jw_pair quotient = jw_pair_quotient(dividend, divisor);
    return copysign(quotient.head + quotient.tail, x);
}
