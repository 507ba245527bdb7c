// What each terminal does with the outputs.
#pragma once

#include "threads.cuh"

template <typename T> struct jw_output {
    bool is_present;
    T value;

    __device__ __forceinline__ void put(const jw_launch &, T latest) {
        is_present = true;
        value = latest;
    }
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

template <typename Work> JW_INLINE typename Work::Yield jw_evaluate(const Work &in, jlong index, int lane) {
    typename Work::Yield output = {};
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
    unsigned index;
    int lane;
    if (jw_find_lane(in.launch, index, lane)) jw_evaluate(in, index, lane);
}

template <typename Copies, typename Work> JW_INLINE void jw_each_bundle(const Work &in) {
    Copies copies = {in.launch};
    if (copies.find()) Work::run(in, copies);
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
    jlong at = in.launch.offset + jw_worker(in.launch);
    unsigned long long *found = &in.launch.log->status.found, mine = ~jw_unsigned(at);
    if (jw_has_work(in.launch) && *(volatile unsigned long long *)found < mine &&
        jw_store_output(in, jw_worker(in.launch), 0))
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

template <typename Way, typename Work>
JW_INLINE void jw_add_total(const Work &in, jw_total_for<Work> &total, const jw_total_for<Work> &later) {
    if (!later.count) return;
    Way::add(in, total, later);
    total.count += later.count;
}

template <typename Way, typename Work>
JW_INLINE void jw_add_output(const Work &in, jw_total_for<Work> &total,
                             jw_output<typename Work::Output> output) {
    auto value = jw_widen(output.value);
    jw_add_total<Way>(in, total, {output.is_present, value, 0, value, value});
}

// Several outputs of one element, folded as they come. The JVM gives none of these: it takes the whole call.
template <typename T, typename Way, typename Work> struct jw_outputs : jw_output<T> {
    jw_total_of<decltype(jw_widen(T()))> total;

    // The launch is the first member of the work.
    __device__ __forceinline__ void put(const jw_launch &launch, T latest) {
        jw_add_output<Way>(reinterpret_cast<const Work &>(launch), total, jw_output<T>{true, latest});
    }
};

template <typename Way, typename Work, typename T>
JW_INLINE void jw_add_output(const Work &in, jw_total_for<Work> &total,
                             const jw_outputs<T, Way, Work> &outputs) {
    jw_add_total<Way>(in, total, outputs.total);
}

template <typename Way, typename Work, typename Yield, int batch>
JW_INLINE void jw_add_batch(Way, const Work &in, jw_total_for<Work> &total, const Yield (&outputs)[batch]) {
    JW_UNROLL for (int at = 0; at < batch; at++) jw_add_output<Way>(in, total, outputs[at]);
}

template <typename Work, typename T, int batch>
JW_INLINE void jw_add_batch(jw_counting, const Work &, jw_total_for<Work> &total,
                            const jw_output<T> (&outputs)[batch]) {
    unsigned count = 0;
    JW_UNROLL for (int at = 0; at < batch; at++) count += outputs[at].is_present;
    total.count += count;
}

// Returns whether this thread has the block's total. Each waits only for earlier ones, and the order is kept.
template <typename Way, typename Work>
JW_INLINE bool jw_total_block(const Work &in, jw_total_for<Work> &total) {
    JW_SHARED jw_total_for<Work> totals[JW_BLOCK];
    totals[threadIdx.x] = total;
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        JW_AWAIT_EARLIER_THREADS();
        if (~threadIdx.x & (2 * distance - 1)) continue;
        jw_total_for<Work> earlier = totals[threadIdx.x - distance];
        if (earlier.count) jw_add_total<Way>(in, earlier, total);
        if (earlier.count) totals[threadIdx.x] = total = earlier;
    }
    return threadIdx.x == blockDim.x - 1;
}

// Each block leaves a total, after that of the earlier launches.
// In a run the elements differ by constants, so that a product with one follows from the last by an addition.
template <typename Way, int batch, bool in_runs, typename Work> JW_INLINE void jw_fold(const Work &in) {
    const jw_launch &launch = in.launch;
    jw_total_for<Work> total = {};
    jlong index = jlong(jw_worker(launch)) * launch.thread_step, step = in_runs ? 1 : launch.element_step,
          end = jw_has_work(launch) ? jw_min(launch.count, index + launch.span * step) : 0;
    // Without a log no element exits, or has been given to the JVM.
    for (; batch > 1 && !launch.log && index + (batch - 1) * step < end; index += batch * step) {
        typename Work::Yield outputs[batch] = {};
        JW_UNROLL for (int at = 0; at < batch; at++)
            Work::run(in, launch.first + index + at * step, 0, outputs[at]);
        jw_add_batch(Way(), in, total, outputs);
    }
    for (; index < end; index += step) jw_add_output<Way>(in, total, jw_evaluate(in, index, 0));
    if (jw_total_block<Way>(in, total))
        static_cast<jw_total_for<Work> *>(launch.outputs)[1 + blockIdx.x] = total;
}

// One block merges `count` totals, and the first launch's have no earlier one. The sum goes to the host too.
template <typename Way, typename Work> JW_INLINE void jw_merge_totals(const Work &in) {
    const jw_launch &launch = in.launch;
    jw_total_for<Work> *totals = static_cast<jw_total_for<Work> *>(launch.outputs), total = {};
    jlong span = (launch.count - 1) / blockDim.x + 1, end = jw_min(launch.count, (threadIdx.x + 1) * span);
    for (jlong at = jw_max(threadIdx.x * span, jlong(!launch.offset)); at < end; at++)
        if (total.count)
            jw_add_total<Way>(in, total, totals[at]);
        else
            total = totals[at];
    if (jw_total_block<Way>(in, total))
        totals[0] = *static_cast<jw_total_for<Work> *>(launch.host_total) = total;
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
