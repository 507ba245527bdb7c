// Train: a thread per scenario, with the speeds in shared memory: both arrays as locals would outgrow
// the L2 cache.
#include "baseline.cuh"

namespace {

constexpr int wagons = 100, block_size = 32;

__global__ void simulate(int scenarios, double *peak_force) {
    // An odd length keeps the threads' rows in different banks.
    __shared__ double speeds[block_size][wagons + 1];
    int s = thread_x();
    if (s >= scenarios) return;
    double brake = 2e4 + 300 * (s % 128), stiffness = 1e7 + 2e4 * (s / 128);
    double position[wagons] = {}, *speed = speeds[threadIdx.x], peak = 0;
    for (int w = 0; w < wagons; w++) speed[w] = 20;
    for (int step = 0; step < 1000; step++) {
        double ahead = 0;
        for (int w = 0; w < wagons; w++) {
            double behind =
                w + 1 < wagons ? stiffness * (position[w] - position[w + 1]) + 2e5 * (speed[w] - speed[w + 1])
                               : 0;
            double braking = step > 5 * w && speed[w] > 0 ? brake : 0;
            speed[w] += 0.01 * (ahead - behind - braking) / 9e4;
            // No later wagon reads this position, so one pass over the arrays will do.
            position[w] += 0.01 * speed[w];
            peak = fmax(peak, fabs(behind));
            ahead = behind;
        }
    }
    peak_force[s] = peak;
}

struct Train : Baseline {
    DeviceArray<double> peak_force;

    Train(const JavaObject &workload) : peak_force("peakForce", workload.int_field("scenarios")) {
    }

    void run(const JavaObject &workload) override {
        int scenarios = peak_force.count;
        time_kernels(
            [&] { simulate<<<blocks_for(scenarios, block_size), block_size>>>(scenarios, peak_force); });
        workload.set_array_field("peakForce", "[D", workload.env->NewDoubleArray(scenarios));
        peak_force.download(workload);
    }
};
REGISTER_BASELINE(Train);

} // namespace
