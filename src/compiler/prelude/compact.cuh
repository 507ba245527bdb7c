// Closes the gaps that a filter leaves among the outputs, keeping their order. A thread has one word of
// marks.
#pragma once

#include "java.cuh"
#include "launch_layout.h"

extern "C" __global__ void jw_count_outputs(const jw_compaction job) {
    unsigned word = jw_thread(), count = word < job.word_count ? __popcll(job.words[word]) : 0;
    if (!count) return;
    atomicAdd(&job.groups[word / JW_WORDS_PER_GROUP], count);
    atomicAdd(&job.large_groups[word / JW_WORDS_PER_GROUP / JW_WORDS_PER_GROUP], count);
}

extern "C" __global__ void jw_compact(const jw_compaction job) {
    unsigned word = jw_thread(), group = word / JW_WORDS_PER_GROUP, large_group = group / JW_WORDS_PER_GROUP,
             to = 0;
    bool is_last = word == job.word_count - 1;
    if (word >= job.word_count || (!job.words[word] && !is_last)) return;
    for (unsigned before = 0; before < large_group; before++) to += job.large_groups[before];
    for (unsigned before = large_group * JW_WORDS_PER_GROUP; before < group; before++)
        to += job.groups[before];
    for (unsigned before = group * JW_WORDS_PER_GROUP; before < word; before++)
        to += __popcll(job.words[before]);
    for (unsigned long long marks = job.words[word]; marks; marks &= marks - 1, to++) {
        unsigned from = 64 * word + __ffsll(marks) - 1;
        if (job.output_size == sizeof(int))
            static_cast<int *>(job.to)[to] = static_cast<const int *>(job.from)[from];
        else
            static_cast<jlong *>(job.to)[to] = static_cast<const jlong *>(job.from)[from];
    }
    if (is_last) job.status->collected = to;
}
