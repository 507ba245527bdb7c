#include "runtime/launch_size.h"

#include "base/macros.h"
#include "runtime/transfer.h"
#include "runtime/tunables.h"

enum {
    FEWEST_WAVES = 8, // the device is half idle in a launch's last wave
    PATIENCE = 4,     // how much longer than LAUNCH_NANOS a launch may take to have that many
    DOUBT = 8,        // how much slower than its model a kernel may be that has never run
    MOST_UNKNOWN_WAVES = 32,

    // A step costs more if the next must wait for it.
    STEP_BYTES = 8 << 20,
    STEP_BYTES_ABREAST = 1 << 20,
    STEP_BYTES_PER_VALUE = 2 << 10, // each step has the graph analysed again
    // Kernels that take so many times as long as their copies.
    SLOW_KERNEL = 2,
    KERNEL_THAT_DWARFS_COPIES = 40
};

// In a step. Each step ends with a device that is half idle, which matters if kernels take long and the next
// step must wait.
static const double QUICK_WAVES = 0.4, SLOW_WAVES = 4, WAVES_ABREAST = 0.06;

double launch_size(LaunchFacts facts) {
    bool is_timed = facts.timed_nanos > 0;
    if (facts.has_unknown_work && !is_timed && !facts.was_measured) return facts.wave;
    // An earlier call's loops may have ended early, so its time alone is not trusted.
    double untimed = MAX(facts.expected_nanos, facts.modelled_nanos * (facts.was_measured ? 1 : DOUBT));
    double in_time = LAUNCH_NANOS / (is_timed ? facts.timed_nanos : untimed);
    double size = MAX(in_time, MIN(FEWEST_WAVES * facts.wave, PATIENCE * in_time));
    if (facts.has_unknown_work) size = MIN(size, MOST_UNKNOWN_WAVES * facts.wave);
    return MAX(size, facts.wave);
}

int launch_steps(StepFacts facts) {
    if (facts.kernel_nanos > KERNEL_THAT_DWARFS_COPIES * facts.copy_nanos) return 1;
    bool is_slow = facts.kernel_nanos > SLOW_KERNEL * facts.copy_nanos;
    double by_bytes = facts.bytes / ((facts.go_abreast ? STEP_BYTES_ABREAST : STEP_BYTES) +
                                     (double)STEP_BYTES_PER_VALUE * facts.values);
    double by_threads = facts.waves / (facts.go_abreast ? WAVES_ABREAST : is_slow ? SLOW_WAVES : QUICK_WAVES);
    // A step that has to wait for a place may have the device to itself.
    if (facts.go_abreast && is_slow) by_threads = MIN(by_threads, MAX(TRACK_PLACES, facts.waves));
    return (int)MAX(MIN(MIN(by_bytes, by_threads), MIN(facts.elements, MAX_STEPS)), 1);
}
