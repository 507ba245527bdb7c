#include "runtime/policy.h"

#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/transfer.h"
#include "runtime/tunables.h"

enum {
    WARP = 32,
    CYCLES_TO_START_A_THREAD = 30,
    CALLS_BETWEEN_CHECKS = 16 // of the JVM's speed, while the gain is small
};

// A pause or a busy machine only ever makes the JVM look slower, so a quicker time is believed at once.
void policy_record(JvmSpeed *speed, double units, double nanos, bool revises) {
    double measured = nanos / units;
    bool slower = speed->samples && !revises && measured > speed->nanos_per_unit;
    double most = nanos < SHORT_CALL_NANOS ? SLOWDOWN_BELIEVED * speed->nanos_per_unit : measured;
    speed->nanos_per_unit = slower ? MIN((measured + speed->nanos_per_unit) / 2, most) : measured;
    speed->samples += !revises && speed->samples < 2;
    speed->trusted |= speed->samples > 1 || nanos >= TRUSTED_NANOS;
    speed->unchecked_calls = 0;
}

static const DeviceInfo TYPICAL = {.processors = 64,
                                   .threads_per_processor = 2048,
                                   .float_lanes = 128,
                                   .double_lanes = 64,
                                   .memory = SIZE_MAX};

const DeviceInfo *policy_device(void) {
    return engine_state() == ENGINE_READY ? &fleet_first()->device->info : &TYPICAL;
}

WorkspaceSize policy_room(void) {
    WorkspaceSize least = {engine.options.memory ? engine.options.memory : SIZE_MAX, SIZE_MAX};
    for (int place = 0; place < fleet_size(); place++) {
        WorkspaceSize room = workspace_room(fleet_gpu(place));
        least = (WorkspaceSize){MIN(least.device, room.device), MIN(least.host, room.host)};
    }
    return least;
}

bool policy_has_room(WorkspaceSize size) {
    WorkspaceSize room = policy_room();
    return size.device <= room.device && size.host <= room.host;
}

static double copy_nanos(const Estimate *estimate) {
    return CALL_NANOS + estimate->host + estimate->arrays * ARRAY_NANOS +
           (double)estimate->bytes / transfer_bytes_per_nano();
}

double policy_device_nanos(const Estimate *estimate) {
    return copy_nanos(estimate) + estimate->kernel;
}

Verdict policy_judge(const Estimate *estimate, const JvmSpeed *speed) {
    if (!policy_has_room(estimate->memory)) return VERDICT_TOO_LARGE;
    bool ready = engine_state() == ENGINE_READY;
    if (engine.options.force) return VERDICT_PAYS;

    double device = policy_device_nanos(estimate), gain = estimate->jvm / device;
    if (gain < (ready ? GAIN_NEEDED : GAIN_NEEDED_TO_START))
        return copy_nanos(estimate) > estimate->kernel ? VERDICT_COPIES_COST_MORE : VERDICT_KERNEL_COSTS_MORE;
    bool doubtful =
        !speed->trusted || (gain < GAIN_NEEDED_TO_START && speed->unchecked_calls >= CALLS_BETWEEN_CHECKS);
    if (doubtful && gain < GAIN_NEEDED_WHEN_COLD) return VERDICT_MEASURE_AGAIN;

    if (estimate->memory.host > workspace_host_size(fleet_first()))
        device += (double)estimate->memory.host * PIN_NANOS_PER_BYTE;
    return ready && estimate->jvm >= device * GAIN_NEEDED ? VERDICT_PAYS : VERDICT_PAYS_ONCE_PREPARED;
}

bool policy_risks_trial(double jvm_so_far, double feared_loss) {
    return !engine.options.survey && jvm_so_far >= MAX(TRIAL_NANOS, feared_loss / TRIAL_SHARE);
}

// Half of the cores count as a crowd, but one thread does not if there is a second core.
bool policy_sample_lull(Lull *lull, int64_t now, int64_t processor_nanos, int cores) {
    double crowd = cores / 2.0 + 0.25;
    if ((double)(processor_nanos - lull->processor_nanos) > crowd * (double)(now - lull->sampled))
        lull->last_crowded = now;
    lull->sampled = now;
    lull->processor_nanos = processor_nanos;
    return (double)(now - lull->last_crowded) >= START_PAUSE_NANOS;
}

// Every lane repeats the serial work. That is free until the device is full, and after that it is kept
// below the lane's share of the spread work.
int policy_lanes(Work work, double elements) {
    const DeviceInfo *device = policy_device();
    double to_fill = (double)device->processors * device->threads_per_processor / elements;
    double affordable = work.spread / (work.serial + CYCLES_TO_START_A_THREAD) / 2;
    int iterations = (int)MIN(work.widest_spread, INT32_MAX - MAX_LANES);
    int lanes = (int)MIN(MIN(MAX(to_fill, affordable), iterations), MAX_LANES);
    if (lanes <= WARP) return MAX(lanes, 1);
    int rounds = (iterations + lanes - 1) / lanes, even_share = (iterations + rounds - 1) / rounds;
    return (even_share + WARP - 1) / WARP * WARP;
}

double policy_kernel_cycles(Work work, double elements, int lanes, double most_threads) {
    const DeviceInfo *device = engine.options.pretends_gpu ? &TYPICAL : policy_device();
    int units = work.uses_doubles ? device->double_lanes : device->float_lanes;
    double rounds = elements * lanes / MIN(THREADS_PER_LANE * device->processors * units, most_threads);
    return (work.serial + work.spread / lanes) * MAX(rounds, 1);
}
