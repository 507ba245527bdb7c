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

template <typename Work> JW_INLINE void jw_each(const Work &in) {
    if (jw_has_work(in.launch)) jw_evaluate(in, jw_thread() / in.launch.lanes, jw_thread() % in.launch.lanes);
}

// Returns whether the thread's element has an output.
template <typename Work> JW_INLINE bool jw_store_output(const Work &in, jlong at) {
    auto output = jw_evaluate(in, at - in.launch.offset, jw_thread() % in.launch.lanes);
    if (output.is_present) static_cast<typename Work::Output *>(in.launch.outputs)[at] = output.value;
    return output.is_present;
}

template <typename Work> JW_INLINE void jw_collect(const Work &in) {
    jlong at = in.launch.offset + jw_thread() / in.launch.lanes;
    if (jw_has_work(in.launch) && jw_store_output(in, at) && in.launch.output_marks)
        in.launch.output_marks[at] = 1;
}

template <typename Work> JW_INLINE void jw_find(const Work &in) {
    jlong at = in.launch.offset + jw_thread();
    unsigned long long *found = &in.launch.log->status.found, mine = ~jw_unsigned(at);
    if (jw_has_work(in.launch) && *(volatile unsigned long long *)found < mine && jw_store_output(in, at))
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

// Thread 0 goes on from the total of the earlier launches.
template <typename Way, typename Work> JW_INLINE void jw_fold(const Work &in) {
    typedef jw_total_of<decltype(jw_widen(typename Work::Output()))> Total;
    const jw_launch &launch = in.launch;
    if (!jw_has_work(launch)) return;
    Total *totals = static_cast<Total *>(launch.outputs), total = {};
    jlong own = launch.merge_step ? jlong(jw_thread()) * launch.merge_step * JW_MERGED : jw_thread();
    if (launch.merge_step || own == 0) total = totals[own];
    if (launch.merge_step) {
        for (jlong at = own + launch.merge_step, left = JW_MERGED - 1; left && at < launch.count;
             at += launch.merge_step, left--) {
            Total later = totals[at];
            if (later.count) Way::add(in, total, later);
            total.count += later.count;
        }
    } else {
        jlong index = own * launch.thread_step,
              end = jw_min(launch.count, index + jlong(launch.span) * launch.element_step);
        for (; index < end; index += launch.element_step) {
            auto output = jw_evaluate(in, index, 0);
            auto value = jw_widen(output.value);
            if (output.is_present) Way::add(in, total, Total{1, value, 0, value, value});
            total.count += output.is_present;
        }
    }
    totals[own] = total;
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
