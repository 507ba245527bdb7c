// How threads find their element, and report what they wrote and what they could not do.
#pragma once

#include "java.cuh"
#include "launch_layout.h"

JW_INLINE bool jw_is_skipped(const jw_launch &launch, jlong element) {
    unsigned low = 0, high = launch.skipped_count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (launch.skipped[middle] == element) return true;
        if (launch.skipped[middle] < element)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

JW_INLINE bool jw_claim(const jw_launch &launch, jlong &element, int &lane) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= launch.threads || launch.log->count > JW_MAX_EXITS) return false;
    element = launch.first + thread / launch.lanes;
    lane = thread % launch.lanes;
    return !jw_is_skipped(launch, element);
}

JW_INLINE void jw_record_exit(const jw_launch &launch, jlong element, int number) {
    unsigned long long at = atomicAdd(&launch.log->count, 1ULL);
    if (at < JW_MAX_EXITS) launch.log->exits[at] = {element, number};
}

// A store marks a byte, which needs no atomic operation; only a bit for each goes to the host.
extern "C" __global__ void jw_pack_marks(const jw_pack pack) {
    unsigned long long at = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x, word = 0;
    if (at >= pack.word_count) return;
    // The product gathers the low bits of eight bytes in its top byte.
    for (int part = 0; part < 8; part++)
        word |= (pack.marks[8 * at + part] * 0x0102040810204080ULL >> 56) << 8 * part;
    pack.words[at] = word;
}
