// The sizes of steps, of launches and of their blocks.
#include "runtime/grid.h"
#include "runtime/launch_size.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    WAVE = 100000
};

static void expect_waves(double waves, LaunchFacts facts) {
    facts.wave = WAVE;
    assert_float_equal(launch_size(facts) / WAVE, waves, 0.01);
}

static void a_launch_takes_a_quarter_of_a_second(void **state) {
    (void)state;
    expect_waves(250, (LaunchFacts){.modelled_nanos = 1000, .timed_nanos = 10});
    expect_waves(250, (LaunchFacts){.expected_nanos = 10, .modelled_nanos = 1, .was_measured = true});
}

static void a_missing_or_low_estimate_is_not_believed(void **state) {
    (void)state;
    expect_waves(250.0 / 8, (LaunchFacts){.modelled_nanos = 10});
    expect_waves(250, (LaunchFacts){.expected_nanos = 0.01, .modelled_nanos = 10, .was_measured = true});
}

static void slow_elements_get_up_to_a_second_but_at_least_a_wave(void **state) {
    (void)state;
    expect_waves(8, (LaunchFacts){.timed_nanos = 1000});
    expect_waves(2, (LaunchFacts){.timed_nanos = 5000});
    expect_waves(1, (LaunchFacts){.timed_nanos = 1e9});
}

static void unknown_work_starts_small_and_stays_bounded(void **state) {
    (void)state;
    expect_waves(1, (LaunchFacts){.modelled_nanos = 0.01, .has_unknown_work = true});
    expect_waves(32, (LaunchFacts){.timed_nanos = 0.01, .has_unknown_work = true});
    expect_waves(32, (LaunchFacts){.modelled_nanos = 0.01, .was_measured = true, .has_unknown_work = true});
}

static int steps_of(double waves, double megabytes, double kernel_over_copies, bool go_abreast) {
    double bytes = megabytes * 1e6, copy_nanos = bytes / 50;
    return launch_steps(
        (StepFacts){waves * WAVE, waves, bytes, copy_nanos, kernel_over_copies * copy_nanos, 70, go_abreast});
}

static void a_call_is_whole_if_its_copies_take_no_time_beside_its_kernel(void **state) {
    (void)state;
    assert_int_equal(steps_of(100, 500, 500, true), 1);
    assert_int_equal(steps_of(100, 500, 500, false), 1);
    assert_int_equal(steps_of(100, 500, 10, true), 16);
    assert_int_equal(steps_of(100, 500, 0, false), 16);
}

static void slow_steps_run_all_at_once_or_each_fills_the_device(void **state) {
    (void)state;
    assert_int_equal(steps_of(0.8, 12, 10, true), 8);
    assert_int_equal(steps_of(10, 500, 10, true), 10);
    assert_int_equal(steps_of(0.8, 12, 1, true), 10);
    assert_int_equal(steps_of(10, 500, 10, false), 2);
}

static void a_block_is_no_larger_than_its_kernels_registers_allow(void **state) {
    (void)state;
    const size_t threads = 10000001;
    for (int most = JW_WARP; most <= 1024; most += JW_WARP) {
        DeviceLaunch launch = grid_launch((DeviceKernel){.max_block_threads = most}, threads, NULL, 0);
        assert_in_range(launch.block.x, JW_WARP, most);
        assert_in_range((size_t)launch.blocks.x * launch.block.x, threads, threads + launch.block.x - 1);
    }
}

static unsigned block_for(DeviceKernel kernel) {
    kernel.max_block_threads = JW_BLOCK;
    return grid_launch(kernel, 10000001, NULL, 0).block.x;
}

// What an H100 holds of kernels with 32, 50, 96 and 168 registers.
static void blocks_are_smaller_if_a_processor_then_holds_many_more_threads(void **state) {
    (void)state;
    assert_int_equal(block_for((DeviceKernel){.resident_threads = {1024, 2048, 2048, 2048}}), 256);
    assert_int_equal(block_for((DeviceKernel){.resident_threads = {1024, 1152, 1152, 1024}}), 256);
    assert_int_equal(block_for((DeviceKernel){.resident_threads = {640, 640, 640, 512}}), 128);
    assert_int_equal(block_for((DeviceKernel){.resident_threads = {384, 384, 384, 256}}), 128);
    assert_int_equal(block_for((DeviceKernel){0}), 256);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_takes_a_quarter_of_a_second),
        cmocka_unit_test(a_missing_or_low_estimate_is_not_believed),
        cmocka_unit_test(slow_elements_get_up_to_a_second_but_at_least_a_wave),
        cmocka_unit_test(unknown_work_starts_small_and_stays_bounded),
        cmocka_unit_test(a_call_is_whole_if_its_copies_take_no_time_beside_its_kernel),
        cmocka_unit_test(slow_steps_run_all_at_once_or_each_fills_the_device),
        cmocka_unit_test(a_block_is_no_larger_than_its_kernels_registers_allow),
        cmocka_unit_test(blocks_are_smaller_if_a_processor_then_holds_many_more_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
