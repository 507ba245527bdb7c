// A block that runs a loop in step, and loads what its threads would each read into shared memory once.
#pragma once

#include "terminals.cuh"

#ifdef JWARP_EMULATOR
#define JW_AWAIT_BLOCK() jwarp_emulator::await_block()
#else
#define JW_AWAIT_BLOCK() __syncthreads()
#endif

// A thread's copies, in a block that has neighbouring elements and neighbouring lanes of them. A copy that
// lies past the end stands in for the last, so that every thread can help to load; it stores nothing.
template <int elements, int lanes> struct jw_team {
    static const int count = elements * lanes, threads = JW_TEAM_THREADS(lanes),
                     element_rows = JW_TEAM_ELEMENTS(elements, lanes), lane_rows = JW_TEAM_LANES(lanes);
    const jw_launch &launch;
    unsigned first_index;
    int first_lane;

    __device__ __forceinline__ bool find() {
        unsigned columns = (launch.lanes - 1) / lane_rows + 1, block = jw_block(launch);
        first_index = block / columns * element_rows;
        first_lane = block % columns * lane_rows;
        return true;
    }

    __device__ __forceinline__ int element_row(int copy) const {
        return lanes > 1 ? threadIdx.x / JW_WARP * elements + copy / lanes : copy * threads + threadIdx.x;
    }

    __device__ __forceinline__ int lane_row(int copy) const {
        return lanes > 1 ? copy % lanes * JW_WARP + threadIdx.x % JW_WARP : 0;
    }

    __device__ __forceinline__ jlong element_in(int row) const {
        return launch.first + jw_min(int(first_index) + row, int(launch.count) - 1);
    }

    __device__ __forceinline__ int lane_in(int row) const {
        return jw_min(first_lane + row, launch.lanes - 1);
    }

    __device__ __forceinline__ jlong element_of(int copy) const {
        return element_in(element_row(copy));
    }

    __device__ __forceinline__ int lane_of(int copy) const {
        return lane_in(lane_row(copy));
    }

    __device__ __forceinline__ bool is_real(int copy) const {
        return first_index + element_row(copy) < unsigned(launch.count) &&
               first_lane + lane_row(copy) < launch.lanes;
    }

    template <typename T> __device__ __forceinline__ void put(int copy, T output) const {
        if (is_real(copy))
            static_cast<T *>(launch.outputs)[launch.offset + first_index + element_row(copy)] = output;
    }
};

// What one load gives in `depth` rounds, for each of `rows` elements or lanes. If a warp reads one row, it
// gets several rounds at a time; otherwise its rows lie side by side. The padding spreads a column over the
// banks.
template <typename T, int depth, int rows, bool warp_reads_one_row> struct alignas(16) jw_tile {
    T entries[JW_TILE_ENTRIES(sizeof(T), depth, rows, warp_reads_one_row)];

    __device__ __forceinline__ T &at(int row, int round) {
        return warp_reads_one_row ? entries[row * (depth + 16 / sizeof(T)) + round]
                                  : entries[round * (rows + 1) + row];
    }

    // Neighbouring threads load neighbouring entries. The last round stands in for those past it, so that no
    // load waits behind a branch.
    template <int threads, bool runs_along_rows, typename Load>
    __device__ __forceinline__ void fill(int rounds, Load load) {
        JW_UNROLL for (int first = 0; first < rows * depth; first += threads) {
            unsigned place = first + threadIdx.x;
            int row = runs_along_rows ? place / depth : place % rows,
                round = runs_along_rows ? place % depth : place / rows;
            if (rows * depth % threads == 0 || place < rows * depth)
                at(row, round) = load(row, jw_min(round, rounds - 1));
        }
    }
};

// `end` is the first value that the counter must not take.
template <int depth, int step> JW_INLINE int jw_rounds_in_tile(int counter, jlong end) {
    const jlong stride = step > 0 ? step : -step, left = step > 0 ? end - counter : counter - end;
    return left >= depth * stride ? depth : left > 0 ? int((left - 1) / stride) + 1 : 0;
}
