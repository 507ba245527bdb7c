// How threads find their elements, and what each terminal does with the outputs.
#pragma once

#include "java.cuh"
#include "launch_layout.h"

template <typename T> struct jw_output {
    bool is_present;
    T value;
};

JW_INLINE const jw_given *jw_find_given(const jw_launch &launch, jlong element) {
    unsigned low = 0, high = launch.given_count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (launch.given[middle].element == element) return &launch.given[middle];
        if (launch.given[middle].element < element)
            low = middle + 1;
        else
            high = middle;
    }
    return nullptr;
}

JW_INLINE bool jw_has_work(const jw_launch &launch) {
    return jw_thread() < launch.threads && launch.log->status.exit_count <= JW_MAX_EXITS;
}

template <typename Work>
JW_INLINE jw_output<typename Work::Output> jw_evaluate(const Work &in, jlong index, int lane) {
    jw_output<typename Work::Output> output = {};
    jlong element = in.launch.first + index;
    if (const jw_given *given = jw_find_given(in.launch, element)) {
        output.is_present = given->is_present;
        jw_from_word(output.value, given->word);
    } else if (int exit = Work::run(in, element, lane, output)) {
        unsigned long long at = atomicAdd(&in.launch.log->status.exit_count, 1ULL);
        if (at < JW_MAX_EXITS) in.launch.log->exits[at] = {element, exit};
        output.is_present = false;
    }
    return output;
}

// Returns whether the thread has one.
JW_INLINE bool jw_find_lane(const jw_launch &launch, unsigned &index, int &lane) {
    index = jw_thread();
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

template <typename Work> JW_INLINE void jw_each(const Work &in) {
    unsigned index;
    int lane;
    if (jw_find_lane(in.launch, index, lane)) jw_evaluate(in, index, lane);
}

// Returns whether the element has an output.
template <typename Work> JW_INLINE bool jw_store_output(const Work &in, unsigned index, int lane) {
    auto output = jw_evaluate(in, index, lane);
    if (output.is_present)
        static_cast<typename Work::Output *>(in.launch.outputs)[in.launch.offset + index] = output.value;
    return output.is_present;
}

template <typename Work> JW_INLINE void jw_collect(const Work &in) {
    unsigned index;
    int lane;
    if (jw_find_lane(in.launch, index, lane) && jw_store_output(in, index, lane) && in.launch.output_marks)
        in.launch.output_marks[in.launch.offset + index] = 1;
}

template <typename Work> JW_INLINE void jw_find(const Work &in) {
    jlong at = in.launch.offset + jw_thread();
    unsigned long long *found = &in.launch.log->status.found, mine = ~jw_unsigned(at);
    if (jw_has_work(in.launch) && *(volatile unsigned long long *)found < mine &&
        jw_store_output(in, jw_thread(), 0))
        atomicMax(found, mine);
}

// A jw_total, with ints widened.
template <typename T> struct jw_total_of {
    jlong count;
    T value, error, least, most;
};

JW_INLINE jlong jw_widen(jlong value) {
    return value;
}

JW_INLINE jlong jw_widen(int value) {
    return value;
}

JW_INLINE double jw_widen(double value) {
    return value;
}

// Each way to fold adds a later total, which is not empty, to an earlier one.

struct jw_counting {
    template <typename Work, typename Total> JW_INLINE void add(const Work &, Total &, const Total &) {
    }
};

struct jw_summing {
    template <typename Work>
    JW_INLINE void add(const Work &, jw_total_of<jlong> &total, const jw_total_of<jlong> &later) {
        total.value = jw_add(total.value, later.value);
    }

    // Finds the rounding error of the addition exactly.
    template <typename Work>
    JW_INLINE void add(const Work &, jw_total_of<double> &total, const jw_total_of<double> &later) {
        double sum = total.value + later.value, taken = sum - total.value;
        total.error += (total.value - (sum - taken)) + (later.value - taken) + later.error;
        total.value = sum;
    }
};

struct jw_summarising {
    template <typename Work, typename Total>
    JW_INLINE void add(const Work &in, Total &total, const Total &later) {
        jw_summing::add(in, total, later);
        total.least = total.count ? jw_min(total.least, later.least) : later.least;
        total.most = total.count ? jw_max(total.most, later.most) : later.most;
    }
};

struct jw_reducing {
    template <typename Work, typename Total>
    JW_INLINE void add(const Work &in, Total &total, const Total &later) {
        typedef typename Work::Output Output;
        Output earlier = Output(total.value), result = Output(later.value);
        if (!total.count) jw_from_word(earlier, in.launch.identity);
        if (int exit = total.count || in.launch.has_identity ? Work::combine(in, earlier, result, result) : 0)
            in.launch.log->status.operator_exit = exit;
        total.value = result;
    }
};

template <typename Work> using jw_total_for = jw_total_of<decltype(jw_widen(typename Work::Output()))>;

// Thread 0 goes on from the total of the earlier launches.
template <typename Way, typename Work> JW_INLINE void jw_fold(const Work &in) {
    const jw_launch &launch = in.launch;
    if (!jw_has_work(launch)) return;
    jw_total_for<Work> *totals = static_cast<jw_total_for<Work> *>(launch.outputs), total = {};
    if (jw_thread() == 0) total = totals[0];
    jlong index = jlong(jw_thread()) * launch.thread_step,
          end = jw_min(launch.count, index + jlong(launch.span) * launch.element_step);
    for (; index < end; index += launch.element_step) {
        auto output = jw_evaluate(in, index, 0);
        auto value = jw_widen(output.value);
        if (output.is_present) Way::add(in, total, jw_total_for<Work>{1, value, 0, value, value});
        total.count += output.is_present;
    }
    totals[jw_thread()] = total;
}

// All loads come first, so that they wait for memory together.
template <typename Way, typename Work> JW_INLINE void jw_merge_totals(const Work &in) {
    const jw_launch &launch = in.launch;
    if (!jw_has_work(launch)) return;
    jw_total_for<Work> *totals = static_cast<jw_total_for<Work> *>(launch.outputs), parts[JW_MERGED];
    jlong own = jlong(jw_thread()) * launch.merge_step * JW_MERGED;
    for (int part = 0; part < JW_MERGED; part++)
        parts[part] = totals[jw_min(own + jlong(part) * launch.merge_step, launch.count - 1)];
    for (int part = 1; part < JW_MERGED && own + jlong(part) * launch.merge_step < launch.count; part++) {
        if (parts[part].count) Way::add(in, parts[0], parts[part]);
        parts[0].count += parts[part].count;
    }
    totals[own] = parts[0];
}

// A store marks a byte, which needs no atomic operation; only a bit for each goes to the host.
extern "C" __global__ void jw_pack_marks(const jw_pack pack) {
    unsigned long long at = jw_thread(), word = 0;
    if (at >= pack.word_count) return;
    // The product gathers the low bits of eight bytes in its top byte.
    for (int part = 0; part < 8; part++)
        word |= (pack.marks[8 * at + part] * 0x0102040810204080ULL >> 56) << 8 * part;
    pack.words[at] = word;
}
