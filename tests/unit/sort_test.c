// The conformance suite for sorting, against qsort with the rules of Java's compare methods.
#include "device_fixture.h"

#include <math.h>

static const JavaType types[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE};

static int compare_reals(double a, double b) {
    if (isnan(a) || isnan(b)) return !!isnan(a) - !!isnan(b);
    return a != b ? (a > b) - (a < b) : !!signbit(b) - !!signbit(a);
}

static int compare_as_java(const void *left, const void *right, void *type) {
    union {
        int32_t i;
        int64_t l;
        float f;
        double d;
    } a = {0}, b = {0};
    memcpy(&a, left, type_size(*(JavaType *)type));
    memcpy(&b, right, type_size(*(JavaType *)type));
    switch (*(JavaType *)type) {
    case TYPE_INT: return (a.i > b.i) - (a.i < b.i);
    case TYPE_LONG: return (a.l > b.l) - (a.l < b.l);
    case TYPE_FLOAT: return compare_reals(a.f, b.f);
    default: return compare_reals(a.d, b.d);
    }
}

static int compare_bytes(const void *left, const void *right, void *type) {
    return memcmp(left, right, type_size(*(JavaType *)type));
}

// Random bits, or every other time the edges of the type: zeroes, infinities, NaNs, extremes and their
// neighbours, with either sign.
static void fill(char *keys, JavaType type, size_t count) {
    static const uint32_t narrow_edges[] = {0, 0x7f800000, 0x7fc00000, 0x7fffffff};
    static const uint64_t wide_edges[] = {0, 0x7ff0000000000000, 0x7ff8000000000000, 0x7fffffffffffffff};
    static uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        random ^= random << 13, random ^= random >> 7, random ^= random << 17;
        uint64_t edge = random >> 8 & 3, sign = random >> 10 & 1, step = (random >> 11) % 3 - 1;
        uint32_t narrow = (uint32_t)(i % 2 ? random : (narrow_edges[edge] | sign << 31) + step);
        uint64_t wide = i % 2 ? random : (wide_edges[edge] | sign << 63) + step;
        size_t width = type_size(type);
        memcpy(keys + i * width, width == sizeof narrow ? (void *)&narrow : (void *)&wide, width);
    }
}

static void sort_on_device(JavaType type, size_t count, DeviceAddress keys) {
    DeviceSort sort = {.type = type, .count = count, .keys = keys};
    size_t scratch_size;
    MUST(device->ops->sort_scratch_size(device, type, count, &scratch_size, &error));
    MUST(device->ops->allocate(device, scratch_size, &sort.scratch, &error));
    MUST(device->ops->sort(device, queue, &sort, &error));
    MUST(device->ops->wait(device, queue, &error));
    device->ops->release(device, sort.scratch);
}

static void check_sort_of(JavaType type, size_t count) {
    // The keys on either side are not to be touched.
    size_t width = type_size(type);
    Mirror mirror = mirror_allocate((count + 2) * width);
    char *actual = mirror.host, *expected = test_malloc(mirror.size);
    fill(expected, type, count + 2);
    memcpy(actual, expected, mirror.size);
    mirror_upload(mirror);
    sort_on_device(type, count, mirror.address + width);
    mirror_download(mirror);

    for (size_t i = 1; i < count; i++)
        if (compare_as_java(actual + i * width, actual + (i + 1) * width, &type) > 0)
            fail_msg("%s key %zu of %zu is out of order", type_name(type), i, count);
    // Java leaves the order among NaNs open, but all their bits must still be there.
    qsort_r(actual + width, count, width, compare_bytes, &type);
    qsort_r(expected + width, count, width, compare_bytes, &type);
    assert_true(memcmp(actual, expected, mirror.size) == 0);
    test_free(expected);
    mirror_release(mirror);
}

TEST(sorts_in_javas_order_and_keeps_every_bit) {
    const size_t counts[] = {0, 1, 2, 33, 1000, 4865, 200003};
    for (size_t t = 0; t < COUNT_OF(types); t++)
        for (size_t c = 0; c < COUNT_OF(counts); c++) check_sort_of(types[t], counts[c]);
}

// The keys are made and checked on the device. The count is a prime, so the products are a permutation.
TEST(sorts_the_longest_array) {
    bool has_room = testing_cuda() && device->info.memory > (size_t)20 << 30;
    DeviceModule *module = build_text("struct Argument { int *keys; long long count; int *wrong; };\n"
                                      "#define EACH(i) for (long long i = blockIdx.x * 256 + threadIdx.x; i "
                                      "< a.count; i += gridDim.x * 256)\n"
                                      "extern \"C\" __global__ void make(const Argument a) { EACH(i) "
                                      "a.keys[i] = i * 48271 % a.count - 999; }\n"
                                      "extern \"C\" __global__ void check(const Argument a) { EACH(i) if "
                                      "(a.keys[i] != i - 999) *a.wrong = 1; }");
    Mirror wrong = mirror_allocate(sizeof(int));
    struct {
        DeviceAddress keys;
        uint64_t count;
        DeviceAddress wrong;
    } argument = {.count = has_room ? INT32_MAX : 524287, .wrong = wrong.address};
    MUST(device->ops->allocate(device, argument.count * sizeof(int), &argument.keys, &error));
    MUST(device->ops->clear(device, queue, wrong.address, wrong.size, &error));
    launch_kernel(module, "make", 1024, 256, &argument, sizeof argument);
    sort_on_device(TYPE_INT, argument.count, argument.keys);
    launch_kernel(module, "check", 1024, 256, &argument, sizeof argument);
    mirror_download(wrong);
    assert_int_equal(*(int *)wrong.host, 0);
    device->ops->release(device, argument.keys);
    mirror_release(wrong);
    device->ops->unload(device, module);
}

TEST(refuses_what_java_cannot_ask) {
    size_t size;
    MUST_FAIL(device->ops->sort_scratch_size(device, TYPE_SHORT, 10, &size, &error), "short");
    MUST_FAIL(device->ops->sort_scratch_size(device, TYPE_INT, (size_t)1 << 31, &size, &error), "2147483648");
    MUST_FAIL(device->ops->sort(device, queue, &(DeviceSort){.type = TYPE_CHAR, .count = 2}, &error), "char");
    MUST(device->ops->sort_scratch_size(device, TYPE_DOUBLE, INT32_MAX, &size, &error));
    assert_true(size >= INT32_MAX * sizeof(double));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_in_javas_order_and_keeps_every_bit),
        cmocka_unit_test(sorts_the_longest_array),
        cmocka_unit_test(refuses_what_java_cannot_ask),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
