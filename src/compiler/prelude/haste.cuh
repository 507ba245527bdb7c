// Square roots and divisions without their branches for extreme operands. With few threads those branches are
// what a loop waits for, since its rounds cannot overlap across them. An extreme operand raises a doubt
// instead, and the element is run again with care before it has any effect.
#pragma once

#include "tiles.cuh"

// From about 2^-480 to 2^480: no product of two overflows, or loses bits of its rounding error.
JW_INLINE bool jw_is_ordinary(double x) {
    return 2 * jw_unsigned(__double2hiint(x)) - (543U << 21) < 960U << 21;
}

JW_INLINE bool jw_is_zero_or_ordinary(double x) {
    return jw_is_ordinary(x) | (jw_unsigned(__double_as_longlong(x)) << 1 == 0);
}

// The estimate has the right sign even if it is zero.
JW_INLINE double jw_correct_quotient(double a, double b, double reciprocal) {
    double estimate = a * reciprocal;
    return copysign(fma(fma(-estimate, b, a), reciprocal, estimate), estimate);
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
// Newton's steps from the same first guesses as the device's own operations take, so the bits are the same.

JW_INLINE double jw_ordinary_quotient(double a, double b) {
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(b));
    guess = __hiloint2double(__double2hiint(guess), 1);
    double error = fma(-b, guess, 1.0), better = fma(guess, fma(error, error, error), guess);
    return jw_correct_quotient(a, b, fma(better, fma(-b, better, 1.0), better));
}

JW_INLINE double jw_ordinary_root(double x) {
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    // The limit keeps the guess for zero finite.
    guess = __hiloint2double(min(__double2hiint(guess), 0x5f000000), __double2hiint(x) - 0x3500000);
    double error = fma(x, -(guess * guess), 1.0), inverse = fma(fma(error, 0.375, 0.5), guess * error, guess);
    double root = x * inverse,
           half = __hiloint2double(__double2hiint(inverse) - 0x100000, __double2loint(inverse));
    return fma(fma(root, -root, x), half, root);
}
#else
JW_INLINE double jw_ordinary_quotient(double a, double b) {
    return a / b;
}

JW_INLINE double jw_ordinary_root(double x) {
    return sqrt(x);
}
#endif

JW_INLINE double jw_doubt_unless(bool is_sure, double result, bool &doubt) {
    doubt |= !is_sure;
#ifdef JWARP_EMULATOR
    if (!is_sure) return 1e18; // so that a test notices if it is used
#endif
    return result;
}

JW_INLINE double jw_hasty_divide(double a, double b, bool &doubt) {
    return jw_doubt_unless(jw_is_zero_or_ordinary(a) & jw_is_ordinary(b), jw_ordinary_quotient(a, b), doubt);
}

JW_INLINE double jw_hasty_divide_by_constant(double a, double b, bool &doubt) {
    return jw_doubt_unless(jw_is_zero_or_ordinary(a), jw_correct_quotient(a, b, 1 / b), doubt);
}

JW_INLINE double jw_hasty_sqrt(double x, bool &doubt) {
    bool is_positive = jw_unsigned(__double2hiint(x)) - (543U << 20) < 960U << 20;
    return jw_doubt_unless(is_positive | (__double_as_longlong(x) == 0), jw_ordinary_root(x), doubt);
}

// A program that has met one extreme operand tends to meet many, and would do its work twice.
static __device__ volatile bool jw_has_doubted;

template <typename Work>
JW_INLINE int jw_run_in_haste(const Work &in, jlong element, int lane, typename Work::Yield &output) {
    if (!jw_has_doubted) {
        bool doubt = false;
        int exit = Work::run_hastily(in, element, lane, output, doubt);
        if (!doubt) return exit;
        jw_has_doubted = true;
        output = {};
    }
    return Work::run_carefully(in, element, lane, output);
}

// For a block that shares tiles, whose threads have one element each. They must all take the same way.
template <typename Copies, typename Work> JW_INLINE void jw_each_in_haste(const Work &in) {
    JW_SHARED bool has_doubted;
    if (!threadIdx.x) has_doubted = jw_has_doubted;
    JW_AWAIT_BLOCK();
    Copies copies = {in.launch};
    bool doubt = has_doubted;
    if (copies.find() && !doubt) Work::run(in, copies, doubt);
    if (!doubt || !copies.is_real(0)) return;
    jw_has_doubted = true;
    typename Work::Yield output = {};
    Work::run_carefully(in, copies.element_of(0), 0, output);
    if (output.is_present) copies.put(0, output.value);
}
