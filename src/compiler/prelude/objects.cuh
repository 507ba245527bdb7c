// References, the memory of fresh objects, atomics' deltas and random numbers.
#pragma once

#include "threads.cuh"

JW_INLINE jref jw_reference(int region, int row) {
    return jlong(row) << 32 | region;
}

JW_INLINE int jw_region_of(jref reference) {
    return int(reference);
}

// Added to a reference, it leads so many rows further.
JW_INLINE jref jw_rows(int count) {
    return jref(count) << 32;
}

JW_INLINE int jw_row_of(jref reference) {
    return int(reference >> 32);
}

// Taken apart as a pair, or the device's compiler would work out each address from it in 64 bits.
JW_INLINE int jw_row_of_loaded(jref reference) {
    return __double2hiint(__longlong_as_double(reference));
}

// One thread's column. The entries of a warp's threads are interleaved, so that they are fetched together,
// unless the threads go their own ways.
#ifndef JW_INTERLEAVED
#define JW_INTERLEAVED JW_WARP
#endif

template <typename T> struct jw_scratch {
    T *first;

    __device__ __forceinline__ T &operator[](int entry) const {
        return first[entry * JW_INTERLEAVED];
    }
};

template <typename T> JW_INLINE jw_scratch<T> jw_scratch_of(const jw_launch &launch, T *column, int entries) {
    unsigned worker = jw_worker(launch), place = worker % JW_INTERLEAVED;
    return {column + jlong(worker - place) * entries + place};
}

// These three find the start of `length` new entries, and return whether there is room.

JW_INLINE bool jw_take_turn(int row, int rows, int &start, int length, int entries) {
    start = row * (entries / rows);
    return length <= entries / rows;
}

// Both counts are in one word, so that the rows of a table are in the order of their entries.
JW_INLINE bool jw_push(jlong &top, int &row, int rows, int &start, int length, int entries) {
    row = int(top);
    start = int(top >> 32);
    top = jw_add(top, jw_reference(1, length));
    return jw_in_bounds(row, rows) && start >= 0 && length <= entries - start;
}

JW_INLINE bool jw_keep(unsigned long long *shared_top, int &row, int rows, int &start, int length,
                       int entries) {
    jlong top = atomicAdd(shared_top, jw_unsigned(jw_reference(1, length)));
    return jw_push(top, row, rows, start, length, entries);
}

template <int site>
JW_INLINE bool jw_keep_together(const jw_launch &launch, int lane, unsigned long long *shared_top, int &row,
                                int rows, int &start, int length, int entries) {
    jlong top = lane ? 0 : atomicAdd(shared_top, jw_unsigned(jw_reference(1, length)));
    top = jw_from_first_lane<site>(launch, lane, top);
    return jw_push(top, row, rows, start, length, entries);
}

// Warps take turns at several copies of the deltas, so that they do not all wait for one address.
template <typename T> JW_INLINE T *jw_stripe_of(const jw_launch &launch, T *column, int entries) {
    return column + jlong(jw_thread() / JW_WARP & launch.stripe_mask) * entries;
}

JW_INLINE void jw_delta_add(jlong *delta, jlong amount) {
    atomicAdd((unsigned long long *)delta, jw_unsigned(amount));
}

JW_INLINE void jw_delta_add(double *delta, double amount) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
    unsigned long long *word = (unsigned long long *)delta, seen = *word, expected;
    do {
        expected = seen;
        seen = atomicCAS(word, expected,
                         jw_unsigned(__double_as_longlong(__longlong_as_double(expected) + amount)));
    } while (seen != expected);
#else
    atomicAdd(delta, amount);
#endif
}

// An extreme is kept in a form in which greater is better, and zero is the worst.
JW_INLINE void jw_delta_max(jlong *delta, jlong value) {
    atomicMax((unsigned long long *)delta, jw_unsigned(value ^ JW_LONG_MIN));
}

JW_INLINE void jw_delta_min(jlong *delta, jlong value) {
    jw_delta_max(delta, ~value);
}

// SplitMix64. Each element starts at a scrambled place in its sequence.
JW_INLINE jlong jw_scramble(unsigned long long z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
    return z ^ z >> 31;
}

JW_INLINE jlong jw_random(jlong &seed) {
    seed = jw_unsigned(seed) + 0x9e3779b97f4a7c15ULL;
    return jw_scramble(seed);
}

JW_INLINE jlong jw_random_seed(const jw_launch &launch, jlong element) {
    return jw_scramble(jw_add(launch.seed, jw_scramble(element)));
}

// A round's row is filled whether or not the loop would load this entry.
template <typename T> JW_INLINE T jw_load_if_held(const T *column, int index, jw_span held) {
    return jw_in_bounds(jw_sub(index, held.first), held.count) ? column[index] : T(0);
}
