// Math.log, log10 and log1p. With x = 2^e m and m between 0.705 and 1.41, a table gives a number c near 1/m
// that has only eight bits. Then r = m c - 1 is exact, |r| < 0.006, and
//
//     log x = e log 2 - log c + log(1 + r)
//
// needs no division.
#pragma once

#include "math_core.cuh"

// -log c for each of 128 ranges of m. Around m = 1, c is 1. The head is a multiple of 2^-42, as is the head
// of log 2, so that their sum is exact. The tail's lowest byte holds c, to save a load: it is bits 45 to 52
// of c XOR 1.0, the only ones in which they differ.
static __device__ const struct jw_pair jw_logarithms[128] = {
    {-0x1.62c82f2b9cp-2, -0x1.e54bdbd7c8b35p-44},
    {-0x1.5d1bdbf581p-2, 0x1.8d6bdc9c7c234p-44},
    {-0x1.5767717456p-2, 0x1.64ead9524d833p-44},
    {-0x1.51aad872ep-2, 0x1.f4bd8db0a7d32p-44},
    {-0x1.4be5f95778p-2, 0x1.d7c92cd9ad831p-44},
    {-0x1.4618bc21c6p-2, 0x1.3d82f484c853p-46},
    {-0x1.404308686ap-2, -0x1.f8ef43049f82fp-44},
    {-0x1.3a64c55694p-2, -0x1.7a71cbcd7362ep-44},
    {-0x1.347dd9a988p-2, 0x1.5594dd4c5812dp-45},
    {-0x1.2e8e2bae12p-2, 0x1.67b1e99b72c2cp-45},
    {-0x1.2e8e2bae12p-2, 0x1.67b1e99b72c2cp-45},
    {-0x1.2895a13de8p-2, -0x1.a8d7ad24c142bp-44},
    {-0x1.22941fbcf8p-2, 0x1.a6976f5eb092ap-44},
    {-0x1.1c898c169ap-2, 0x1.81410e5c62b29p-44},
    {-0x1.1675cababap-2, -0x1.8380e731f5628p-44},
    {-0x1.1058bf9ae5p-2, 0x1.4ab9d817d5327p-44},
    {-0x1.0a324e2739p-2, -0x1.c6bee7ef40326p-47},
    {-0x1.0402594b4dp-2, -0x1.036b89ef42d25p-48},
    {-0x1.0402594b4dp-2, -0x1.036b89ef42d25p-48},
    {-0x1.fb9186d5e4p-3, 0x1.d572aab993d24p-47},
    {-0x1.ef0adcbdc6p-3, 0x1.b26b79c86af23p-45},
    {-0x1.e27076e2bp-3, 0x1.a342c2af00022p-44},
    {-0x1.d5c216b4fcp-3, 0x1.1ba91bbca6821p-45},
    {-0x1.d5c216b4fcp-3, 0x1.1ba91bbca6821p-45},
    {-0x1.c8ff7c79aap-3, 0x1.7794f689f842p-45},
    {-0x1.bc286742d8p-3, -0x1.9ac53f39d121fp-44},
    {-0x1.af3c94e80cp-3, 0x1.a4e633fcd901ep-52},
    {-0x1.af3c94e80cp-3, 0x1.a4e633fcd901ep-52},
    {-0x1.a23bc1fe2cp-3, 0x1.539cd91dc9f1dp-44},
    {-0x1.9525a9cf46p-3, 0x1.297137d9f161cp-44},
    {-0x1.87fa06520cp-3, -0x1.221204012031bp-44},
    {-0x1.87fa06520cp-3, -0x1.221204012031bp-44},
    {-0x1.7ab890210ep-3, 0x1.bdb9072534a1ap-45},
    {-0x1.6d60fe719ep-3, 0x1.bc6e557134719p-44},
    {-0x1.5ff3070a7ap-3, 0x1.8586f183bec18p-44},
    {-0x1.5ff3070a7ap-3, 0x1.8586f183bec18p-44},
    {-0x1.526e5e3a1cp-3, 0x1.790ba37fc5217p-44},
    {-0x1.44d2b6ccb8p-3, 0x1.70cc161357816p-46},
    {-0x1.44d2b6ccb8p-3, 0x1.70cc161357816p-46},
    {-0x1.371fc201e8p-3, -0x1.ee8779b2d8b15p-44},
    {-0x1.29552f82p-3, 0x1.5b967f4471e14p-44},
    {-0x1.29552f82p-3, 0x1.5b967f4471e14p-44},
    {-0x1.1b72ad52f6p-3, -0x1.e80a41811a413p-45},
    {-0x1.0d77e7cd08p-3, -0x1.cb2cd2ee2f512p-44},
    {-0x1.0d77e7cd08p-3, -0x1.cb2cd2ee2f512p-44},
    {-0x1.fec9131dcp-4, 0x1.54555d1ae6611p-44},
    {-0x1.e27076e2bp-4, 0x1.a342c2af0001p-45},
    {-0x1.e27076e2bp-4, 0x1.a342c2af0001p-45},
    {-0x1.c5e548f5bcp-4, -0x1.d0c57585fbe0fp-46},
    {-0x1.a926d3a4acp-4, -0x1.563650bd22b0ep-44},
    {-0x1.a926d3a4acp-4, -0x1.563650bd22b0ep-44},
    {-0x1.8c345d6318p-4, -0x1.b20f5acb42a0dp-44},
    {-0x1.8c345d6318p-4, -0x1.b20f5acb42a0dp-44},
    {-0x1.6f0d28ae58p-4, 0x1.4b4641b66460cp-44},
    {-0x1.51b073f06p-4, -0x1.83f69278e680bp-44},
    {-0x1.51b073f06p-4, -0x1.83f69278e680bp-44},
    {-0x1.341d7961bcp-4, -0x1.1d0929983760ap-44},
    {-0x1.341d7961bcp-4, -0x1.1d0929983760ap-44},
    {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46},
    {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46},
    {-0x1.f0a30c0118p-5, 0x1.d599e83368f08p-45},
    {-0x1.b42dd71198p-5, 0x1.c827ae5d67007p-46},
    {-0x1.b42dd71198p-5, 0x1.c827ae5d67007p-46},
    {-0x1.77458f633p-5, 0x1.181dce586af06p-44},
    {-0x1.77458f633p-5, 0x1.181dce586af06p-44},
    {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9005p-44},
    {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9005p-44},
    {-0x1.f829b0e78p-6, -0x1.980267c7e0a04p-45},
    {-0x1.f829b0e78p-6, -0x1.980267c7e0a04p-45},
    {-0x1.7b91b07d6p-6, 0x1.3b955b602ad03p-44},
    {-0x1.7b91b07d6p-6, 0x1.3b955b602ad03p-44},
    {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a702p-50},
    {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a702p-50},
    {-0x1.fe02a6b1p-8, -0x1.9e23f0dda4101p-46},
    {-0x0p+0, 0x0p+0},
    {-0x0p+0, 0x0p+0},
    {0x1.010157588p-7, 0x1.bce251998b5fep-44},
    {0x1.020565893p-6, 0x1.611d27c8e84fcp-44},
    {0x1.8492528c9p-6, -0x1.aa0ba325a0cfap-45},
    {0x1.0415d89e78p-5, -0x1.dddc7f461c5f8p-44},
    {0x1.466aed42ep-5, -0x1.c167375bdfdf6p-45},
    {0x1.67c94f2d48p-5, 0x1.dac20827ccaf5p-44},
    {0x1.aaef2d0fbp-5, 0x1.0fc1a353bb4f3p-45},
    {0x1.eea31c0068p-5, 0x1.c3dd83606d9f1p-44},
    {0x1.1973bd1464p-4, 0x1.566d154f931efp-44},
    {0x1.3bdf5a7d2p-4, -0x1.19bd0ad1259edp-44},
    {0x1.4d3115d208p-4, -0x1.53a2582f4e2ecp-48},
    {0x1.700d30aeacp-4, 0x1.c1e8da99dedeap-49},
    {0x1.9335e5d594p-4, 0x1.3115c3abd48e8p-45},
    {0x1.a4e7640b1cp-4, -0x1.e42b6b94408e7p-47},
    {0x1.c885801bc4p-4, 0x1.646d1c65aade5p-45},
    {0x1.da72763844p-4, 0x1.a89401fa717e4p-46},
    {0x1.fe89139dbcp-4, 0x1.56594d82f7be2p-44},
    {0x1.1178e8227ep-3, 0x1.1ef78ce2d08ep-45},
    {0x1.1aa2b7e24p-3, -0x1.1ac38dde3b3dfp-44},
    {0x1.2d1610c868p-3, 0x1.39d6ccb81b5ddp-47},
    {0x1.365fcb015ap-3, -0x1.fd3a0afb969dcp-44},
    {0x1.4913d8333cp-3, -0x1.53e43558125dap-44},
    {0x1.527e5e4a1cp-3, -0x1.4e60b8d4b41d9p-44},
    {0x1.5bf406b544p-3, -0x1.27023eb6898d8p-46},
    {0x1.6f0128b756p-3, 0x1.577390d31efd6p-44},
    {0x1.7898d85444p-3, 0x1.8e67be3dbafd5p-44},
    {0x1.8beafeb39p-3, -0x1.73d54aae92dd3p-47},
    {0x1.95a5adcf7p-3, 0x1.7f22858a0ffd2p-47},
    {0x1.9f6c40708ap-3, -0x1.337d94bcd3fd1p-44},
    {0x1.b31d8575bcp-3, 0x1.c794e562a64cfp-44},
    {0x1.bd087383bep-3, -0x1.d4bc4595413cep-45},
    {0x1.c6ffbc6fp-3, 0x1.ee138d3a69dcdp-44},
    {0x1.d1037f2656p-3, -0x1.84a7e75b6f7ccp-47},
    {0x1.e530effe72p-3, -0x1.fdbdbb13f7ccap-44},
    {0x1.ef5ade4ddp-3, -0x1.a211565bb8ec9p-51},
    {0x1.f991c6cb3cp-3, -0x1.90d04cd7cc8c8p-44},
    {0x1.01eae5626cp-2, 0x1.a43dcfade86c7p-44},
    {0x1.0c42d67616p-2, 0x1.7188b163cebc5p-45},
    {0x1.1178e8227ep-2, 0x1.1ef78ce2d08c4p-44},
    {0x1.16b5ccbadp-2, -0x1.23299042d75c3p-44},
    {0x1.1bf99635a7p-2, -0x1.1ac89575c21c2p-44},
    {0x1.214456d0ecp-2, -0x1.caf0428b729c1p-44},
    {0x1.269621134ep-2, -0x1.1b61f105226cp-44},
    {0x1.2bef07cdc9p-2, 0x1.a9cfa4a5005bfp-45},
    {0x1.36b6776be1p-2, 0x1.16ecdb0f178bdp-46},
    {0x1.3c25277333p-2, 0x1.83b54b606bdbcp-46},
    {0x1.419b423d5fp-2, -0x1.ce379226de4bbp-44},
    {0x1.4718dc271cp-2, 0x1.06c18fb4c15bap-44},
    {0x1.4c9e09e173p-2, -0x1.e20891b0ad9b9p-45},
    {0x1.522ae0738ap-2, 0x1.ebe708164c7b8p-45},
    {0x1.57bf753c8dp-2, 0x1.fadedee5d41b7p-46},
    {0x1.5d5bddf596p-2, -0x1.a0b2a08a466b6p-47},
};

// log(1 + r) = r + r^2 P(r)
static __device__ const double jw_log_coefficients[] = {
    -0x1.0000000000006p-1, 0x1.555555555555fp-2,  -0x1.fffffffb0b06bp-3,
    0x1.999999955c5a8p-3,  -0x1.55597d04784ebp-3, 0x1.2495edd106c35p-3,
};

// x = e^base (1 + r), and 1 + r = x * inverse * 2^-exponent.
struct jw_log_argument {
    struct jw_pair base;
    double r, inverse;
    int exponent;
};

static __device__ inline int jw_is_positive_normal(double x) {
    return (unsigned)__double2hiint(x) - 0x00100000U < 0x7fe00000U;
}

// Reduces x * 2^exponent, for a positive normal x.
static __device__ inline struct jw_log_argument jw_reduce_log(double x, int exponent) {
    int offset = __double2hiint(x) - 0x3fe69000;
    struct jw_pair entry = jw_logarithms[offset >> 13 & 127];
    struct jw_log_argument argument;
    argument.inverse = __hiloint2double(0x3ff00000 ^ (__double2loint(entry.tail) & 0xff) << 13, 0);
    argument.r = fma(jw_add_exponent(x, -(offset >> 20)), argument.inverse, -1.0);
    argument.exponent = exponent + (offset >> 20);
    double doublings = argument.exponent;
    argument.base = jw_pair_of(fma(doublings, 0x1.62e42fefa38p-1, entry.head),
                               fma(doublings, 0x1.ef35793c7673p-45, entry.tail));
    return argument;
}

// The logarithm to about 60 bits.
static __device__ inline struct jw_pair jw_unrounded_log(struct jw_log_argument argument) {
    double r = argument.r;
    struct jw_pair sum = jw_ordered_sum(argument.base.head, r);
    return jw_pair_of(sum.head,
                      fma(r * r, JW_POLYNOMIAL(r, jw_log_coefficients), sum.tail + argument.base.tail));
}

// The logarithm of zero, infinity, NaN or a negative number.
static __device__ inline double jw_special_log(double x) {
    if (x == 0) return -JW_INFINITY;
    return x > 0 ? x : JW_NAN;
}

static __device__ inline double jw_log_in_base(double x, int is_decimal) {
    int exponent = 0;
    if (!jw_is_positive_normal(x)) {
        if (!(x > 0 && x < 1)) return jw_special_log(x);
        x *= 0x1p54;
        exponent = -54;
    }
    struct jw_pair natural = jw_unrounded_log(jw_reduce_log(x, exponent));
    if (!is_decimal) return natural.head + natural.tail;
    const struct jw_pair log10_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
    return fma(natural.head, log10_e.head, fma(natural.tail, log10_e.head, natural.head * log10_e.tail));
}

static __device__ inline double jw_log(double x) {
    return jw_log_in_base(x, 0);
}

static __device__ inline double jw_log10(double x) {
    return jw_log_in_base(x, 1);
}

static __device__ inline double jw_log1p(double x) {
    double sum = 1.0 + x;
    if (!jw_is_positive_normal(sum)) return jw_special_log(sum);
    struct jw_log_argument argument = jw_reduce_log(sum, 0);
    if (jw_is_below(x, 0x1p-9)) {
        argument.r = x; // the base is zero here
    } else if (jw_is_below(x, 0x1p53)) {
        // Add the rounding error of the sum, divided by the sum.
        double error = (x - (sum - 1.0)) * jw_add_exponent(argument.inverse, -argument.exponent);
        argument.base.tail += fma(-argument.r, error, error);
    }
    struct jw_pair result = jw_unrounded_log(argument);
    return copysign(result.head + result.tail, x);
}
