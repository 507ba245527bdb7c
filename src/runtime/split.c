#include "runtime/split.h"

#include "runtime/claims.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/stream_call.h"
#include "runtime/together.h"
#include "runtime/tunables.h"

#include <stdlib.h>

enum {
    CALLS_UNSPLIT = 32 // after a share has had to be run again
};

// A confined segment can be held only by its own thread.
static bool reads_segments(const Program *program) {
    EACH (slot, program->shape.slots)
        if ((*slot)->memory.scope) return true;
    return false;
}

static bool may_split(StreamCall *call, const Decision *decision) {
    Variant *variant = decision->assessment.variant;
    if (decision->resides || decision->is_stale || call->given.count || call->launches || call->growths ||
        call->is_unsplit || call->plan.terminal == TERMINAL_FIND || reads_segments(variant->program) ||
        (decision->estimate.kernel < SPLIT_KERNEL_NANOS && !engine.options.force))
        return false;
    os_lock(&call->site->site.mutex);
    call->is_unsplit = variant->calls_unsplit > 0;
    variant->calls_unsplit -= call->is_unsplit;
    os_unlock(&call->site->site.mutex);
    return !call->is_unsplit;
}

static bool deal_out(Split *split, Range slab, int count) {
    *split = (Split){.shares = calloc((size_t)count + 1, sizeof(Share))};
    if (!split->shares) return false;
    uint64_t size = ((uint64_t)slab.high - (uint64_t)slab.low + 1) / (uint64_t)count;
    for (int64_t low = slab.low; split->count < count; low += (int64_t)size)
        split->shares[split->count++].elements = (Range){low, low + (int64_t)(size - 1)};
    split->shares[count - 1].elements.high = slab.high;
    return true;
}

// Returns whether the call's kernel can take each share at once.
static bool assess_shares(Split *split, StreamCall *call, Portion rest, Depth depth) {
    for (Share *share = split->shares; share < split->shares + split->count; share++) {
        Assessment *assessment = &share->decision.assessment;
        assessment_release(assessment);
        if (!assess(assessment, call->site, (Portion){rest.plan, share->elements, INT64_MAX, false}, depth) ||
            assessment->variant != call->variant || !assessment->kernel || assessment->is_blocked ||
            assessment->binding.values.elements.high != share->elements.high)
            return false;
        os_lock(&call->site->site.mutex);
        assessment_judge(assessment, call->site, &share->decision.estimate);
        os_unlock(&call->site->site.mutex);
    }
    return true;
}

// Only the kernels get shorter: all copies go through the same cores, and what all shares read goes to each.
static double saving_of(const Split *split, const Estimate *whole) {
    double copies = 0, longest_kernel = 0;
    for (const Share *share = split->shares; share < split->shares + split->count; share++) {
        const Estimate *estimate = &share->decision.estimate;
        copies += SHARE_NANOS + policy_device_nanos(estimate) - estimate->kernel;
        longest_kernel = MAX(longest_kernel, estimate->kernel);
    }
    return policy_device_nanos(whole) - GAIN_NEEDED * (copies + longest_kernel);
}

static bool plan_split(Split *split, StreamCall *call, const Decision *decision, Portion rest) {
    Range slab = decision->assessment.binding.values.elements;
    int count = engine.options.force ? fleet_size() : fleet_size() - claims_count();
    bool only_wishes = count == 1 && fleet_may_grow();
    count = (int)MIN(count + only_wishes, range_size(slab));
    if (count < 2 || !deal_out(split, slab, count)) return false;
    if (!engine.options.force) {
        double saving =
            assess_shares(split, call, rest, ASSESS_QUICKLY) ? saving_of(split, &decision->estimate) : 0;
        fleet_note_missed(saving);
        if (saving <= 0 || only_wishes) return false;
    }
    return assess_shares(split, call, rest, ASSESS_THOROUGHLY);
}

static void run_one(int index, void *context) {
    StreamCall *call = context;
    run_share(call, &call->split.shares[index], engine.options.force ? fleet_gpu(index) : NULL);
}

bool split_slab(StreamCall *call, const Decision *decision, Portion rest) {
    Split *split = &call->split;
    if ((fleet_size() == 1 && !fleet_may_grow()) || !may_split(call, decision)) return false;
    split_release(split);
    if (!plan_split(split, call, decision, rest)) {
        split_release(split);
        return false;
    }
    together_run(split->count, run_one, call);
    os_lock(&call->site->site.mutex);
    for (const Share *share = split->shares; share < split->shares + split->count; share++) {
        call->is_unsplit |= !share->is_committed;
        if (share->result.status == LAUNCH_EXITED) call->variant->calls_unsplit = CALLS_UNSPLIT;
    }
    os_unlock(&call->site->site.mutex);
    int64_t last = split->shares[split->count - 1].elements.high;
    if (last < call->remaining.high)
        split->shares[split->count++].elements = (Range){last + 1, call->remaining.high};
    call->remaining = split->shares->elements;
    call->is_cold = false;
    return true;
}

const Share *split_take_committed(Split *split) {
    if (!split->count || !split->shares[split->current].is_committed) return NULL;
    split->shares[split->current].is_committed = false;
    return &split->shares[split->current];
}

bool split_advance(Split *split, Range *elements) {
    if (split->current + 1 >= split->count) return false;
    *elements = split->shares[++split->current].elements;
    return true;
}

void split_release(Split *split) {
    for (int index = 0; index < split->count; index++) {
        Share *share = &split->shares[index];
        if (share->is_committed) engine.host->world->release(share->result.outputs);
        assessment_release(&share->decision.assessment);
    }
    free(split->shares);
    *split = (Split){0};
}
