#include "runtime/sortedness.h"

#include "runtime/engine.h"

enum {
    SAMPLES = 16,
    SAMPLE_KEYS = 8
};

typedef union {
    int32_t ints[SAMPLE_KEYS];
    int64_t longs[SAMPLE_KEYS];
    float floats[SAMPLE_KEYS];
    double doubles[SAMPLE_KEYS];
} Sample;

static bool is_less(const Sample *sample, JavaType type, int a, int b) {
    switch (type) {
    case TYPE_INT: return sample->ints[a] < sample->ints[b];
    case TYPE_LONG: return sample->longs[a] < sample->longs[b];
    case TYPE_FLOAT: return sample->floats[a] < sample->floats[b];
    default: return sample->doubles[a] < sample->doubles[b];
    }
}

bool looks_sorted(ArrayPart keys) {
    for (size_t index = 0; index < SAMPLES; index++) {
        Sample sample;
        engine.host->read(
            (ArrayPart){keys.array, keys.type, keys.first + keys.count / SAMPLES * index, SAMPLE_KEYS, NULL},
            &sample);
        bool rises = false, falls = false;
        for (int key = 1; key < SAMPLE_KEYS; key++) {
            rises |= is_less(&sample, keys.type, key - 1, key);
            falls |= is_less(&sample, keys.type, key, key - 1);
        }
        if (rises && falls) return false;
    }
    return true;
}
