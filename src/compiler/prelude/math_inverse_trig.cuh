// Math.asin, acos, atan and atan2. Each result is a multiple of pi/4 plus an odd polynomial in an argument of
// at most 1/2. All ranges of a function share that polynomial, so that threads hardly diverge.
#pragma once

#include "math_core.cuh"

// With z = x^2, each function is x + x z P(z).
static __device__ const double jw_asin_coefficients[] = {
    0x1.5555555555576p-3, 0x1.333333332e3cdp-4, 0x1.6db6db71f042ap-5, 0x1.f1c71aa268883p-6,
    0x1.6e8bdd59ed7d1p-6, 0x1.1c4a0c34732a2p-6, 0x1.ca1cec1688fa6p-7, 0x1.759b22d649279p-7,
    0x1.60c37816fe6dap-7, 0x1.ed1701d27e625p-9, 0x1.617353a9a6347p-6, -0x1.54f2887ba1e61p-6,
    0x1.0a548c06a8c18p-5,
};
static __device__ const double jw_atan_coefficients[] = {
    -0x1.5555555555551p-2, 0x1.9999999998f2dp-3, -0x1.249249244b059p-3, 0x1.c71c71a829c42p-4,
    -0x1.745d13486801ep-4, 0x1.3b135c18996cfp-4, -0x1.110c3dabcbad6p-4, 0x1.e17fbd6602932p-5,
    -0x1.ac622e3536feep-5, 0x1.77c09f73d99f3p-5, -0x1.2f924ad3a4527p-5, 0x1.822e5a9ff4d5ep-6,
    -0x1.107391e15ce3dp-7,
};

// octants * pi/4 + factor * angle, for a factor of 1 or 2 with either sign.
static __device__ inline double jw_add_octants(double octants, double factor, struct jw_pair angle) {
    double base = octants * 0x1.921fb54442d18p-1; // exact: the constant ends in three zeros
    struct jw_pair sum = jw_ordered_fma(factor, angle.head, base);
    // Summing the parts of a tiny angle before the constant joins them makes each rounding monotonic.
    return sum.head + fma(octants, 0x1.1a62633145c07p-55, fma(factor, angle.tail, sum.tail));
}

// asin |x| if |x| < 1/2, and otherwise acos |x| / 2, which is asin sqrt((1 - |x|) / 2).
static __device__ inline struct jw_pair jw_reduced_asin(double x) {
    double sine = fabs(x);
    double sine_tail = 0;
    double z = x * x;
    if (!jw_is_below(x, 0.5)) {
        z = fma(-0.5, sine, 0.5);
        sine = sqrt(z);
        // Negating the bits gives 1 / (2 sine) within 6%, which is enough for a rounding error.
        double half_reciprocal = __hiloint2double(0x7fce6238 - (__double2hiint(sine) & 0x7fffffff), 0);
        sine_tail = fma(-sine, sine, z) * half_reciprocal;
    }
    return jw_pair_of(sine, fma(sine * z, JW_POLYNOMIAL(z, jw_asin_coefficients), sine_tail));
}

static __device__ inline double jw_asin(double x) {
    int is_small = jw_is_below(x, 0.5);
    return copysign(jw_add_octants(is_small ? 0.0 : 2.0, is_small ? 1.0 : -2.0, jw_reduced_asin(x)), x);
}

static __device__ inline double jw_acos(double x) {
    int is_small = jw_is_below(x, 0.5);
    int is_negative = __double2hiint(x) < 0;
    double nearest_end = is_negative ? 4.0 : 0.0;
    double factor = jw_negate_if(is_small ? -1.0 : 2.0, is_negative);
    return jw_add_octants(is_small ? 2.0 : nearest_end, factor, jw_reduced_asin(x));
}

// The angle of the point (x, y) or (-x, y). Neither coordinate is negative, and the larger is of moderate
// size. It is measured from the nearest axis or diagonal: atan t = pi/4 + atan((t - 1) / (t + 1)).
static __device__ inline double jw_angle_of_point(double y, double x, int is_left) {
    int is_steep = y > x;
    double larger = is_steep ? y : x;
    double smaller = is_steep ? x : y;
    double diagonal = smaller + smaller > larger ? 1.0 : 0.0;
    // The difference is exact, since its terms are within a factor of two. Adding -0.0 costs nothing.
    struct jw_pair tangent = jw_pair_quotient(jw_pair_of(fma(-diagonal, larger, smaller), -0.0),
                                              jw_ordered_fma(diagonal, smaller, larger));
    double z = tangent.head * tangent.head;
    double series = z * JW_POLYNOMIAL(z, jw_atan_coefficients);
    double tail = fma(tangent.head, series, fma(-z, tangent.tail, tangent.tail));

    double level_axis = is_left ? 4.0 : 0.0;
    double direction = is_steep == is_left ? 1.0 : -1.0;
    double octants = fma(direction, diagonal, is_steep ? 2.0 : level_axis);
    return jw_add_octants(octants, direction, jw_pair_of(tangent.head, tail));
}

static __device__ inline double jw_atan(double x) {
    return copysign(jw_angle_of_point(fabs(x) > 0x1p100 ? 0x1p100 : fabs(x), 1.0, 0), x);
}

static __device__ inline double jw_atan2(double y, double x) {
    double height = fabs(y);
    double width = fabs(x);
    // Here the angle equals its tangent, which may be subnormal.
    if (height < x * 0x1p-60) return y / x;
    if (!jw_is_below(x, 0x1p300) || !jw_is_below(y, 0x1p300) ||
        (jw_is_below(x, 0x1p-300) && jw_is_below(y, 0x1p-300))) {
        if (x != x || y != y) return JW_NAN;
        double larger = fmax(height, width);
        if (larger == JW_INFINITY) {
            height = height == larger ? 1.0 : 0.0;
            width = width == larger ? 1.0 : 0.0;
        } else {
            double scale = jw_add_exponent(1.0, jw_moderating_exponent(larger));
            height *= scale;
            width = larger == 0 ? 1.0 : width * scale;
        }
    }
    return copysign(jw_angle_of_point(height, width, __double2hiint(x) < 0), y);
}
