// Math.sin, cos and tan. The argument is reduced by a multiple of pi/2 to a pair of doubles within pi/4 of
// zero, where one polynomial gives the sine and another the cosine.
#pragma once

#include "math_core.cuh"

struct jw_sine_cosine {
    double sine, cosine;
};

// quadrant * pi/2 + head + tail. Only the lowest two bits of the quadrant count.
struct jw_angle {
    double head, tail;
    unsigned quadrant;
};

#define JW_HALF_PI_1 0x1.921fb54442d18p+0
#define JW_HALF_PI_2 (0x1.1a62633145c07p-54)
#define JW_HALF_PI_3 (-0x1.f1976b7ed8fbcp-110)

// The first word lies before the binary point.
static __device__ const unsigned long long jw_two_over_pi_bits[20] = {
    0,
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
};

// With z = x^2, sin x = x + x z P(z) and cos x = 1 - z/2 + z^2 Q(z).
static __device__ const double jw_trig_coefficients[2][6]
    __attribute__((aligned(16))) = {{
                                        -0x1.5555555555548p-3,
                                        0x1.111111110f759p-7,
                                        -0x1.a01a019bf1625p-13,
                                        0x1.71de355e3c4fap-19,
                                        -0x1.ae5e53c23d51ap-26,
                                        0x1.5d8dfe286de07p-33,
                                    },
                                    {
                                        0x1.555555555554ap-5,
                                        -0x1.6c16c16c14e47p-10,
                                        0x1.a01a019c681ecp-16,
                                        -0x1.27e4f7d88870bp-22,
                                        0x1.1ee9cc696da54p-29,
                                        -0x1.8f9f33abbc2dfp-37,
                                    }};

// The 64 bits of the table that start at `position`.
static __device__ inline unsigned long long jw_two_over_pi_window(int position) {
    const unsigned long long *words = jw_two_over_pi_bits + position / 64;
    int shift = position % 64;
    return words[0] << shift | words[1] >> 1 >> (63 - shift);
}

// Payne and Hanek's reduction, for |x| >= 2^40. The leading bits of 2/pi add only whole turns to x * 2/pi, so
// the significand is multiplied by the next 192. No double comes closer than 2^-62 to a whole quadrant, so
// 126 bits of the fraction are enough.
static __device__ __noinline__ struct jw_angle jw_reduce_huge_angle(double x) {
    struct jw_angle angle = {JW_NAN, 0, 0};
    if (!jw_is_below(x, JW_INFINITY)) return angle;
    unsigned long long bits = (unsigned long long)__double_as_longlong(x);
    unsigned long long significand = (bits & 0xfffffffffffffULL) | 1ULL << 52;
    int position = (int)(bits >> 52 & 0x7ff) - 1075 + 62;
    unsigned long long middle = jw_two_over_pi_window(position + 64);
    unsigned long long carried = __umul64hi(significand, jw_two_over_pi_window(position + 128));
    unsigned long long low = significand * middle + carried;
    unsigned long long high =
        significand * jw_two_over_pi_window(position) + __umul64hi(significand, middle) + (low < carried);

    // Read as signed, the fraction is the distance from the nearest quadrant. It converts exactly in thirds.
    double first = (double)(long long)(high >> 9 << 11) * 0x1p-64;
    double second = (double)((high & 0x1ff) << 44 | low >> 20) * 0x1p-106;
    double third = (double)(low & 0xfffff) * 0x1p-126;
    struct jw_pair fraction = jw_ordered_sum(first, second);
    double head = fraction.head * JW_HALF_PI_1;
    double tail = fma(fraction.head, JW_HALF_PI_2, fma(fraction.head, JW_HALF_PI_1, -head));
    struct jw_pair radians = jw_ordered_sum(head, fma(fraction.tail + third, JW_HALF_PI_1, tail));
    unsigned quadrant = (unsigned)((high + (1ULL << 61)) >> 62);

    angle.head = jw_negate_if(radians.head, x < 0);
    angle.tail = jw_negate_if(radians.tail, x < 0);
    angle.quadrant = x < 0 ? 0 - quadrant : quadrant;
    return angle;
}

// Cody and Waite's reduction, with pi/2 in three parts.
static __device__ inline struct jw_angle jw_reduce_angle(double x) {
    if (!jw_is_below(x, 0x1p40)) return jw_reduce_huge_angle(x);
    double rounded = fma(x, 0x1.45f306dc9c883p-1, JW_ROUNDER);
    double quadrants = rounded - JW_ROUNDER;
    double rest = fma(-quadrants, JW_HALF_PI_1, x); // exact
    // With the product rounded first, rest - head is exact even if the two cancel.
    double head = rest - quadrants * JW_HALF_PI_2;
    double tail = fma(-quadrants, JW_HALF_PI_3, fma(-quadrants, JW_HALF_PI_2, rest - head));
    struct jw_angle angle = {head, tail, (unsigned)__double2loint(rounded)};
    return angle;
}

// The sine or cosine of head + tail, before its last rounding. Both take the same instructions, so that
// threads in different quadrants do not diverge.
static __device__ inline struct jw_pair jw_sine_or_cosine(struct jw_angle angle, unsigned is_cosine) {
    double x = angle.head;
    double z = x * x;
    double half = 0.5 * x;
    double parabola = fma(-half, x, 1.0);
    double parabola_excess = fma(half, x, parabola - 1.0);
    // The tail of the angle enters through the derivative. Summing negated terms keeps sin(-0.0) negative.
    double excess = fma(angle.tail, is_cosine ? x : -parabola, is_cosine ? parabola_excess : 0.0);
    excess = fma(-z * (is_cosine ? z : x), JW_POLYNOMIAL(z, jw_trig_coefficients[is_cosine]), excess);
    return jw_pair_of(is_cosine ? parabola : x, -excess);
}

static __device__ inline double jw_sine_in_quadrant(struct jw_angle angle, unsigned quadrant) {
    struct jw_pair value = jw_sine_or_cosine(angle, quadrant & 1);
    return jw_negate_if(value.head + value.tail, (quadrant & 2) != 0);
}

static __device__ inline double jw_sin(double x) {
    struct jw_angle angle = jw_reduce_angle(x);
    return jw_sine_in_quadrant(angle, angle.quadrant);
}

static __device__ inline double jw_cos(double x) {
    struct jw_angle angle = jw_reduce_angle(x);
    return jw_sine_in_quadrant(angle, angle.quadrant + 1);
}

// The same bits as jw_sin and jw_cos.
static __device__ inline struct jw_sine_cosine jw_sincos(double x) {
    struct jw_angle angle = jw_reduce_angle(x);
    double sine = jw_sine_in_quadrant(angle, 0);
    double cosine = jw_sine_in_quadrant(angle, 1);
    unsigned is_odd = angle.quadrant & 1;
    struct jw_sine_cosine result = {jw_negate_if(is_odd ? cosine : sine, (angle.quadrant & 2) != 0),
                                    jw_negate_if(is_odd ? sine : cosine, ((angle.quadrant + 1) & 2) != 0)};
    return result;
}

// The quotient of the unrounded sine and cosine.
static __device__ inline double jw_tan(double x) {
    struct jw_angle angle = jw_reduce_angle(x);
    struct jw_pair sine = jw_sine_or_cosine(angle, 0);
    struct jw_pair cosine = jw_sine_or_cosine(angle, 1);
    sine = jw_ordered_sum(sine.head, sine.tail);
    cosine = jw_ordered_sum(cosine.head, cosine.tail);
    int is_odd = (angle.quadrant & 1) != 0;
    struct jw_pair quotient = jw_pair_quotient(is_odd ? cosine : sine, is_odd ? sine : cosine);
    return jw_negate_if(copysign(quotient.head + quotient.tail, sine.head), is_odd);
}
