// The cost model, on an emulator whose link has been slowed down.
#include "runtime/policy.h"

#include "runtime/fleet.h"
#include "runtime/transfer.h"

#include "engine_fixture.h"

static const JvmSpeed KNOWN = {.nanos_per_unit = 1, .samples = 2, .trusted = true};

static int start_slow_device(void **state) {
    (void)state;
    return start_engine("device=emulator,slow-link=100,memory=64m");
}

static Verdict judge(double jvm_millis, double kernel_millis, size_t megabytes) {
    return policy_judge(&(Estimate){.jvm = jvm_millis * 1e6,
                                    .kernel = kernel_millis * 1e6,
                                    .bytes = megabytes << 20,
                                    .memory.device = megabytes << 20},
                        &KNOWN);
}

static void the_link_is_measured(void **state) {
    (void)state;
    assert_true(transfer_bytes_per_nano() <= 0.1);
    assert_int_equal(judge(400, 1, 50), VERDICT_COPIES_COST_MORE);
    assert_int_equal(judge(400, 1, 0), VERDICT_PAYS);
}

static void a_slow_kernel_or_too_little_memory_keeps_the_call(void **state) {
    (void)state;
    assert_int_equal(judge(400, 350, 0), VERDICT_KERNEL_COSTS_MORE);
    assert_int_equal(judge(1e9, 1, 65), VERDICT_TOO_LARGE);
}

static void doubles_go_by_their_own_lanes(void **state) {
    (void)state;
    fleet_first()->device->info.float_lanes = 64;
    double with_floats = policy_kernel_cycles((Work){.serial = 100}, 1e9, 1, 1e9);
    double with_doubles = policy_kernel_cycles((Work){.serial = 100, .uses_doubles = true}, 1e9, 1, 1e9);
    assert_float_equal(with_doubles / with_floats, 64, 1e-3);
}

static void a_quicker_jvm_is_believed_at_once_and_a_slower_one_by_halves(void **state) {
    (void)state;
    JvmSpeed speed = {0};
    policy_record(&speed, 1000, 8000, false);
    assert_false(speed.trusted);
    policy_record(&speed, 10, 20, false);
    assert_float_equal(speed.nanos_per_unit, 2, 1e-6);
    policy_record(&speed, 1e8, 6e8, false);
    assert_float_equal(speed.nanos_per_unit, 4, 1e-6);
    policy_record(&speed, 1000, 1e6, false);
    assert_true(speed.nanos_per_unit < 5);
    assert_true(speed.trusted);
}

static void a_trial_waits_until_its_loss_would_be_small(void **state) {
    (void)state;
    assert_false(policy_risks_trial(0.5e9, 0));
    assert_true(policy_risks_trial(2e9, 0.05e9));
    assert_false(policy_risks_trial(2e9, 0.2e9));
    assert_true(policy_risks_trial(10e9, 0.2e9));
}

// Returns how many milliseconds the wait lasts, if the program uses `busy` cores until then and one
// afterwards.
static int wait_millis(int cores, int busy, int busy_millis) {
    Lull lull = {0};
    int64_t used = 0, step = 50, million = 1000000;
    for (int64_t now = step;; now += step) {
        used += step * (now <= busy_millis ? busy : 1);
        if (policy_sample_lull(&lull, now * million, used * million, cores)) return (int)now;
    }
}

static void a_lull_begins_when_half_the_cores_are_spare(void **state) {
    (void)state;
    assert_int_equal(wait_millis(16, 4, 5000), 250);
    assert_int_equal(wait_millis(16, 12, 400), 650);
    assert_int_equal(wait_millis(2, 2, 400), 650);
    assert_int_equal(wait_millis(16, 12, 5000), 5250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_link_is_measured),
        cmocka_unit_test(a_slow_kernel_or_too_little_memory_keeps_the_call),
        cmocka_unit_test(doubles_go_by_their_own_lanes),
        cmocka_unit_test(a_quicker_jvm_is_believed_at_once_and_a_slower_one_by_halves),
        cmocka_unit_test(a_trial_waits_until_its_loss_would_be_small),
        cmocka_unit_test(a_lull_begins_when_half_the_cores_are_spare),
    };
    return cmocka_run_group_tests(tests, start_slow_device, NULL);
}
