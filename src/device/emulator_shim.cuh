// What CUDA C has built in, for a host C++ compiler. It offers no overload that CUDA lacks, so that a kernel
// that builds here builds on a GPU, and it includes nothing, since it is parsed for every kernel.
#define JWARP_EMULATOR 1

// The compiler ignores this attribute; the build finds the kernels by it.
#define __global__ inline __attribute__((jwarp_kernel))
#define __device__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))

// For what takes a pointer: a fault in it is blamed on the line that it was inlined into.
#define JWARP_INLINE inline __attribute__((always_inline))

typedef __SIZE_TYPE__ size_t;

struct uint3 {
    unsigned x, y, z;
};
// The files of a whole program share them.
#ifdef JWARP_PROGRAM
__attribute__((weak))
#else
static
#endif
__thread uint3 threadIdx,
    blockIdx, blockDim, gridDim;

namespace jwarp_emulator {

template <class To, class From> inline To same_bits(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

// Replaces a value by change(value) atomically and returns the old one.
template <class T, class Change> JWARP_INLINE T update(T *address, Change change) {
    T old, changed;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    do changed = change(old);
    while (!__atomic_compare_exchange(address, &old, &changed, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return old;
}

// An EmulatorBlock.
struct Block {
    const void *argument;
    unsigned number, blocks, threads, started;
    void (*await)(Block *);
};

static __thread Block *current_block;

static inline void await_block() {
    uint3 own = threadIdx;
    current_block->await(current_block);
    threadIdx = own;
}

template <class Argument> static inline void run_threads(void (*kernel)(Argument), Block *block) {
    static_assert(sizeof(Argument) <= 4096, "a kernel's argument has at most 4 KiB");
    current_block = block;
    gridDim = {block->blocks, 1, 1};
    blockDim = {block->threads, 1, 1};
    blockIdx = {block->number, 0, 0};
    while (block->started < block->threads) {
        threadIdx = {block->started++, 0, 0};
        kernel(*static_cast<const Argument *>(block->argument));
    }
}

} // namespace jwarp_emulator

// Defines an EmulatorEntry: C cannot pass a struct of unknown type by value.
#define JWARP_ENTRY(entry, kernel)                                                               \
    extern "C" __attribute__((visibility("default"))) void entry(jwarp_emulator::Block *block) { \
        jwarp_emulator::run_threads(::kernel, block);                                            \
    }

#define JWARP_ATOMICS_OF_ANY_INTEGER(T)                                                           \
    JWARP_INLINE T atomicMin(T *address, T value) {                                               \
        return jwarp_emulator::update(address, [=](T old) { return value < old ? value : old; }); \
    }                                                                                             \
    JWARP_INLINE T atomicMax(T *address, T value) {                                               \
        return jwarp_emulator::update(address, [=](T old) { return value > old ? value : old; }); \
    }                                                                                             \
    JWARP_INLINE T atomicOr(T *address, T value) {                                                \
        return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);                               \
    }                                                                                             \
    JWARP_INLINE T atomicAnd(T *address, T value) {                                               \
        return __atomic_fetch_and(address, value, __ATOMIC_RELAXED);                              \
    }
#define JWARP_ATOMICS(T)                                                                                   \
    JWARP_ATOMICS_OF_ANY_INTEGER(T)                                                                        \
    JWARP_INLINE T atomicAdd(T *address, T value) {                                                        \
        return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);                                       \
    }                                                                                                      \
    JWARP_INLINE T atomicExch(T *address, T value) {                                                       \
        return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);                                      \
    }                                                                                                      \
    JWARP_INLINE T atomicCAS(T *address, T expected, T value) {                                            \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected;                                                                                   \
    }
JWARP_ATOMICS(int)
JWARP_ATOMICS(unsigned)
JWARP_ATOMICS(unsigned long long)
JWARP_ATOMICS_OF_ANY_INTEGER(long long)

JWARP_INLINE double atomicAdd(double *address, double value) {
    return jwarp_emulator::update(address, [=](double old) { return old + value; });
}

inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

template <class T> JWARP_INLINE T __ldg(const T *address) {
    return *address;
}

inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
inline int __clz(int x) {
    return x ? __builtin_clz(x) : 32;
}
inline int __clzll(long long x) {
    return x ? __builtin_clzll(x) : 64;
}
inline int __ffs(int x) {
    return __builtin_ffs(x);
}
inline int __ffsll(long long x) {
    return __builtin_ffsll(x);
}
inline unsigned long long __brevll(unsigned long long x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) {
    return __brevll(x) >> 32;
}

inline int __mulhi(int x, int y) {
    return (long long)x * y >> 32;
}
inline unsigned __umulhi(unsigned x, unsigned y) {
    return (unsigned long long)x * y >> 32;
}
inline long long __mul64hi(long long x, long long y) {
    return (__int128)x * y >> 64;
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return (unsigned __int128)x * y >> 64;
}

#define JWARP_SAME_BITS(name, To, From)          \
    inline To name(From x) {                     \
        return jwarp_emulator::same_bits<To>(x); \
    }
JWARP_SAME_BITS(__double_as_longlong, long long, double)
JWARP_SAME_BITS(__longlong_as_double, double, long long)
JWARP_SAME_BITS(__float_as_int, int, float)
JWARP_SAME_BITS(__int_as_float, float, int)
JWARP_SAME_BITS(__float_as_uint, unsigned, float)
JWARP_SAME_BITS(__uint_as_float, float, unsigned)

inline int __double2hiint(double x) {
    return __double_as_longlong(x) >> 32;
}
inline int __double2loint(double x) {
    return __double_as_longlong(x);
}
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

#undef JWARP_ATOMICS_OF_ANY_INTEGER
#undef JWARP_ATOMICS
#undef JWARP_SAME_BITS

#ifndef JWARP_PROGRAM
// Only functions with one right answer: for the others the host's library and CUDA's would differ.
// They are static so that they cannot be taken for the C library's.
#define JWARP_UNARY(name, T, builtin) \
    static inline T name(T x) {       \
        return builtin(x);            \
    }
#define JWARP_BINARY(name, T, builtin) \
    static inline T name(T x, T y) {   \
        return builtin(x, y);          \
    }
#define JWARP_TERNARY(name, T, builtin)   \
    static inline T name(T x, T y, T z) { \
        return builtin(x, y, z);          \
    }
// Unlike C's, CUDA's fmin and fmax put -0 below +0 and pass over signalling NaNs too.
#define JWARP_MINIMUM(name, T, builtin)                                     \
    static inline T name(T x, T y) {                                        \
        return y != y || x < y || (x == y && __builtin_signbit(x)) ? x : y; \
    }
#define JWARP_MAXIMUM(name, T, builtin)                                     \
    static inline T name(T x, T y) {                                        \
        return y != y || x > y || (x == y && __builtin_signbit(y)) ? x : y; \
    }
#define JWARP_MATHS(DEFINE, name)            \
    DEFINE(name, double, __builtin_##name)   \
    DEFINE(name, float, __builtin_##name##f) \
    DEFINE(name##f, float, __builtin_##name##f)
JWARP_MATHS(JWARP_UNARY, sqrt)
JWARP_MATHS(JWARP_UNARY, fabs)
JWARP_MATHS(JWARP_UNARY, floor)
JWARP_MATHS(JWARP_UNARY, ceil)
JWARP_MATHS(JWARP_UNARY, rint)
JWARP_MATHS(JWARP_UNARY, trunc)
JWARP_MATHS(JWARP_BINARY, fmod)
JWARP_MATHS(JWARP_BINARY, remainder)
JWARP_MATHS(JWARP_BINARY, copysign)
JWARP_MATHS(JWARP_TERNARY, fma)
JWARP_MATHS(JWARP_MINIMUM, fmin)
JWARP_MATHS(JWARP_MAXIMUM, fmax)

#undef JWARP_UNARY
#undef JWARP_BINARY
#undef JWARP_TERNARY
#undef JWARP_MINIMUM
#undef JWARP_MAXIMUM
#undef JWARP_MATHS
#endif
