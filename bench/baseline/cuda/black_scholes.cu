// BlackScholes: a thread per option.
#include "baseline.cuh"

#include <math_constants.h>

static __device__ double normal(double x) {
    double k = 1 / (1 + 0.2316419 * fabs(x));
    double tail =
        exp(-x * x / 2) / sqrt(2 * CUDART_PI) * k *
        (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    return x > 0 ? 1 - tail : tail;
}

// JCuda looks it up by name.
extern "C" __global__ void black_scholes(int count, const double *__restrict__ spot,
                                         const double *__restrict__ strike, const double *__restrict__ years,
                                         double *call, double *put) {
    constexpr double rate = 0.02, volatility = 0.3;
    int i = thread_x();
    if (i >= count) return;
    double spread = volatility * sqrt(years[i]);
    double d1 = (log(spot[i] / strike[i]) + (rate + volatility * volatility / 2) * years[i]) / spread;
    double discounted = strike[i] * exp(-rate * years[i]);
    call[i] = spot[i] * normal(d1) - discounted * normal(d1 - spread);
    put[i] = discounted * normal(spread - d1) - spot[i] * normal(-d1);
}

namespace {

struct BlackScholes : Baseline {
    DeviceArray<double> spot, strike, years, call, put;

    BlackScholes(const JavaObject &workload)
        : spot(workload, "spot"), strike(workload, "strike"), years(workload, "years"),
          call(workload, "call"), put(workload, "put") {
    }

    void run(const JavaObject &workload) override {
        for (auto *input : {&spot, &strike, &years}) input->upload(workload);
        time_kernels([&] {
            black_scholes<<<blocks_for(spot.count, 256), 256>>>(spot.count, spot, strike, years, call, put);
        });
        for (auto *output : {&call, &put}) output->download(workload);
    }
};
REGISTER_BASELINE(BlackScholes);

} // namespace
