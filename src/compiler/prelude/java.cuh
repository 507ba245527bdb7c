// Java's types and arithmetic, wherever C's differ.
#pragma once

typedef signed char jboolean;
typedef signed char jbyte;
typedef unsigned short jchar;
typedef long long jlong;
typedef long long jref;

#define JW_INLINE static __device__ __forceinline__
#define JW_INT_MIN (-2147483647 - 1)
#define JW_LONG_MIN (-9223372036854775807LL - 1)

JW_INLINE unsigned jw_unsigned(int a) {
    return a;
}

JW_INLINE unsigned long long jw_unsigned(jlong a) {
    return a;
}

JW_INLINE unsigned jw_thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Any value as 64 bits, and back.

template <typename T> JW_INLINE jlong jw_to_word(T value) {
    return value;
}

JW_INLINE jlong jw_to_word(float value) {
    return __float_as_int(value);
}

JW_INLINE jlong jw_to_word(double value) {
    return __double_as_longlong(value);
}

template <typename T> JW_INLINE void jw_from_word(T &value, jlong word) {
    value = T(word);
}

JW_INLINE void jw_from_word(float &value, jlong word) {
    value = __int_as_float(int(word));
}

JW_INLINE void jw_from_word(double &value, jlong word) {
    value = __longlong_as_double(word);
}

JW_INLINE bool jw_in_bounds(int index, int length) {
    return jw_unsigned(index) < jw_unsigned(length);
}

// Integers wrap around.

template <typename T> JW_INLINE T jw_add(T a, T b) {
    return T(jw_unsigned(a) + jw_unsigned(b));
}

template <typename T> JW_INLINE T jw_sub(T a, T b) {
    return T(jw_unsigned(a) - jw_unsigned(b));
}

template <typename T> JW_INLINE T jw_mul(T a, T b) {
    return T(jw_unsigned(a) * jw_unsigned(b));
}

template <typename T> JW_INLINE T jw_neg(T a) {
    return jw_sub(T(0), a);
}

template <typename T> JW_INLINE T jw_div(T a, T b) {
    return b == -1 ? jw_neg(a) : a / b;
}

template <typename T> JW_INLINE T jw_rem(T a, T b) {
    return b == -1 ? 0 : a % b;
}

// Of a magnitude. The high half of its product with one of at most 2^63 is their quotient, or one less.
JW_INLINE unsigned long long jw_reciprocal(unsigned long long divisor) {
#ifdef __CUDA_ARCH__
    // The compiler would not move its own division past the test for zero.
    unsigned long long reciprocal;
    asm("div.u64 %0, 0xffffffffffffffff, %1;" : "=l"(reciprocal) : "l"(divisor));
    return reciprocal;
#else
    return ~0ULL / divisor;
#endif
}

// For a divisor that a loop keeps. The device's compiler finds the reciprocal once, ahead of the loop.
JW_INLINE jlong jw_div_by_steady(jlong a, jlong b) {
    unsigned long long top = a < 0 ? 0 - jw_unsigned(a) : a, bottom = b < 0 ? 0 - jw_unsigned(b) : b;
    unsigned long long quotient = __umul64hi(top, jw_reciprocal(bottom));
    quotient += top - quotient * bottom >= bottom;
    return jlong((a < 0) != (b < 0) ? 0 - quotient : quotient);
}

JW_INLINE jlong jw_rem_by_steady(jlong a, jlong b) {
    unsigned long long top = a < 0 ? 0 - jw_unsigned(a) : a, bottom = b < 0 ? 0 - jw_unsigned(b) : b;
    unsigned long long rest = top - __umul64hi(top, jw_reciprocal(bottom)) * bottom;
    rest -= rest >= bottom ? bottom : 0;
    return jlong(a < 0 ? 0 - rest : rest);
}

JW_INLINE float jw_rem(float a, float b) {
    return fmodf(a, b);
}

JW_INLINE double jw_rem(double a, double b) {
    return fmod(a, b);
}

static __device__ __noinline__ double jw_divide_rarely(double a, double b) {
    return a / b;
}

// Rounds as a division does, in a third of the time. The compiler has checked that for this divisor.
JW_INLINE double jw_divide_by_constant(double a, double b) {
    double reciprocal = 1 / b, estimate = a * reciprocal;
    bool is_moderate = (unsigned(__double_as_longlong(a) >> 52) & 2047) - 200 < 1600;
    double corrected = fma(fma(-estimate, b, a), reciprocal, estimate),
           quotient = is_moderate ? corrected : estimate;
    if (__builtin_expect(!is_moderate & (a != 0), 0)) quotient = jw_divide_rarely(a, b);
    return quotient;
}

// Shifts use only the low bits of the count.

template <typename T> JW_INLINE T jw_shl(T a, int count) {
    return T(jw_unsigned(a) << (count & (8 * sizeof(T) - 1)));
}

template <typename T> JW_INLINE T jw_shr(T a, int count) {
    return a >> (count & (8 * sizeof(T) - 1));
}

template <typename T> JW_INLINE T jw_ushr(T a, int count) {
    return T(jw_unsigned(a) >> (count & (8 * sizeof(T) - 1)));
}

// -1 if either is a NaN.
template <typename T> JW_INLINE int jw_compare(T a, T b) {
    return a > b ? 1 : a == b ? 0 : -1;
}

// A cast to an integer saturates, and takes a NaN to 0.

template <typename T> JW_INLINE int jw_to_int(T a) {
    return a >= T(2147483648.0) ? ~JW_INT_MIN : a > T(-2147483648.0) ? int(a) : a != a ? 0 : JW_INT_MIN;
}

template <typename T> JW_INLINE jlong jw_to_long(T a) {
    const T limit = T(9223372036854775808.0);
    return a >= limit ? ~JW_LONG_MIN : a > -limit ? jlong(a) : a != a ? 0 : JW_LONG_MIN;
}

// A conversion has a quarter of the speed of an addition, or less. These put the bits under a power of two
// instead.

JW_INLINE double jw_word_to_double(jlong word) {
    return __hiloint2double(0x43300000, int(word)) - 0x1p52;
}

JW_INLINE float jw_byte_to_float(int word, int byte) {
#ifdef JWARP_EMULATOR
    return __int_as_float(0x4b000000 | (word >> 8 * byte & 255)) - 0x1p23f;
#else
    return __int_as_float(__byte_perm(word, 0x4b000000, 0x7650 + byte)) - 0x1p23f;
#endif
}

// In floating point a NaN wins, and -0.0 is less than 0.0.

template <typename T> JW_INLINE T jw_min(T a, T b) {
    return a < b ? a : b;
}

template <typename T> JW_INLINE T jw_max(T a, T b) {
    return a > b ? a : b;
}

// The device's instructions order the zeroes, but NVRTC does not if it can work out fminf or fmaxf itself.
#ifdef JWARP_EMULATOR
#define JW_EXTREME(name, result, a, b) result = f##name##f(a, b)
#else
#define JW_EXTREME(name, result, a, b) asm(#name ".f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b))
#endif

JW_INLINE float jw_min(float a, float b) {
    float least;
    JW_EXTREME(min, least, a, b);
    return a != a ? a : b != b ? b : least;
}

JW_INLINE float jw_max(float a, float b) {
    float most;
    JW_EXTREME(max, most, a, b);
    return a != a ? a : b != b ? b : most;
}

JW_INLINE double jw_min(double a, double b) {
    jlong x = __double_as_longlong(a), y = __double_as_longlong(b), chosen = (a < b) | (a != a) ? x : y;
    return __longlong_as_double(a == b ? x | y : chosen);
}

JW_INLINE double jw_max(double a, double b) {
    jlong x = __double_as_longlong(a), y = __double_as_longlong(b), chosen = (a > b) | (a != a) ? x : y;
    return __longlong_as_double(a == b ? x & y : chosen);
}

JW_INLINE int jw_trailing_zeros(int a) {
    return __clz(__brev(a));
}

JW_INLINE int jw_trailing_zeros(jlong a) {
    return __clzll(__brevll(a));
}

JW_INLINE jlong jw_unsigned_multiply_high(jlong a, jlong b) {
    return __umul64hi(a, b);
}
