// Which elements and lanes a thread has.
#pragma once

#include "java.cuh"
#include "launch_layout.h"

#ifdef JWARP_EMULATOR
// It runs a block's threads one after another.
#define JW_SHARED static __thread
#define JW_AWAIT_EARLIER_THREADS()
#define JW_UNROLL
#define JW_UNROLL_PARTLY
#define JW_UNROLL_HASTILY
#else
#define JW_SHARED __shared__
#define JW_AWAIT_EARLIER_THREADS() __syncthreads()
#define JW_UNROLL _Pragma("unroll")
#define JW_UNROLL_PARTLY _Pragma("unroll 4")
#define JW_UNROLL_HASTILY _Pragma("unroll 8")
#endif

JW_INLINE unsigned jw_block(const jw_launch &launch) {
    return launch.runs_backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
}

// The thread's number among those that work; past all of them if it is idle in a thin warp.
JW_INLINE unsigned jw_worker(const jw_launch &launch) {
    unsigned thread = jw_block(launch) * blockDim.x + threadIdx.x, place = thread % JW_WARP;
    return place < launch.warp_width ? thread / JW_WARP * launch.warp_width + place : ~0U;
}

JW_INLINE bool jw_has_work(const jw_launch &launch) {
    return jw_worker(launch) < launch.threads &&
           (!launch.log || launch.log->status.exit_count <= JW_MAX_EXITS);
}

// Returns whether the thread has one.
JW_INLINE bool jw_find_lane(const jw_launch &launch, unsigned &index, int &lane) {
    index = jw_worker(launch);
    lane = 0;
    if (launch.warps) {
        unsigned column = index / (JW_WARP * JW_TILE);
        lane = column % launch.warps * JW_WARP + index % JW_WARP;
        index = column / launch.warps * JW_TILE + index / JW_WARP % JW_TILE;
    } else if (launch.lanes > 1) {
        lane = index % launch.lanes;
        index /= launch.lanes;
    }
    return jw_has_work(launch) && index < launch.count && lane < launch.lanes;
}

// In a spread loop that counts up by one, the lane whose number is a round's takes it, whatever the start.
// That keeps a warp's loads and stores aligned.
template <typename T> JW_INLINE T jw_first_round(const jw_launch &launch, int lane, T start) {
    int ahead = lane - int(start % launch.lanes);
    return jw_add<T>(start, ahead < 0               ? ahead + launch.lanes
                            : ahead >= launch.lanes ? ahead - launch.lanes
                                                    : ahead);
}

JW_INLINE bool jw_collides(const jw_launch &launch, int stored, int read_by_all) {
    return launch.lanes > 1 && stored == read_by_all;
}

// For the rest of these, an element's lanes are one warp, or it has just one.

JW_INLINE void jw_await_lanes(const jw_launch &launch) {
#ifndef JWARP_EMULATOR
    if (launch.lanes > 1) __syncwarp();
#endif
}

// What the first lane has. No lane goes on before that one has come.
template <int site, typename T> JW_INLINE T jw_from_first_lane(const jw_launch &launch, int lane, T own) {
#ifdef JWARP_EMULATOR
    JW_SHARED T first;
    return lane ? first : first = own;
#else
    return launch.lanes > 1 ? T(__shfl_sync(~0U, own, 0)) : own;
#endif
}

// No lane stores before all have read.
template <int site, typename T>
JW_INLINE T jw_read_together(const jw_launch &launch, int lane, const T &entry) {
#ifdef JWARP_EMULATOR
    return jw_from_first_lane<site>(launch, lane, entry);
#else
    T value = static_cast<const volatile T &>(entry);
    jw_await_lanes(launch);
    return value;
#endif
}

#ifdef JWARP_EMULATOR
#define JW_CLEAR_TOGETHER(at, count) for (int at = 0; !lane && at < (count); at++)
#else
#define JW_CLEAR_TOGETHER(at, count) for (unsigned at = lane; at < unsigned(count); at += launch.lanes)
#endif

// A bundle's elements and lanes. Where there are too few, the first stands in for the rest.
template <int elements, int lanes, int spacing> struct jw_copies {
    static const int count = elements * lanes;
    const jw_launch &launch;
    unsigned first_index;
    int first_lane;

    __device__ __forceinline__ bool find() {
        if (!jw_find_lane(launch, first_index, first_lane)) return false;
        first_index = first_index / spacing * spacing * elements + first_index % spacing;
        return first_index < launch.bundled_count;
    }

    __device__ __forceinline__ jlong element_of(int copy) const {
        unsigned index = first_index + copy / lanes * spacing;
        return launch.first + (index < launch.bundled_count ? index : first_index);
    }

    __device__ __forceinline__ int lane_of(int copy) const {
        int lane = first_lane + copy % lanes * launch.lanes;
        return lane < launch.bundled_lanes ? lane : first_lane;
    }
};

#define JW_COPIES JW_UNROLL for (int copy = 0; copy < Copies::count; copy++)
