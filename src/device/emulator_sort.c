// A radix sort over the same keys as the GPU's, so that both even put NaNs in the same order.
#include "device/emulator_sort.h"

#include "device/sort_key.h"

static uint64_t load(const void *keys, size_t width, size_t index) {
    return width == sizeof(uint32_t) ? ((const uint32_t *)keys)[index] : ((const uint64_t *)keys)[index];
}

static void store(void *keys, size_t width, size_t index, uint64_t key) {
    if (width == sizeof(uint32_t))
        ((uint32_t *)keys)[index] = (uint32_t)key;
    else
        ((uint64_t *)keys)[index] = key;
}

static void sort_by_byte(const void *from, void *to, size_t width, size_t count, size_t byte) {
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) starts[(uint8_t)(load(from, width, i) >> 8 * byte) + 1]++;
    for (size_t digit = 0; digit <= UINT8_MAX; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++) {
        uint64_t key = load(from, width, i);
        store(to, width, starts[(uint8_t)(key >> 8 * byte)]++, key);
    }
}

void emulator_sort(JavaType type, size_t count, void *keys, void *scratch) {
    SortKeyFormat format = sort_key_format(type);
    size_t width = type_size(type);
    for (size_t i = 0; i < count; i++) store(keys, width, i, sort_key_encode(load(keys, width, i), format));
    for (size_t byte = 0; byte < width; byte += 2) {
        sort_by_byte(keys, scratch, width, count, byte);
        sort_by_byte(scratch, keys, width, count, byte + 1);
    }
    for (size_t i = 0; i < count; i++) store(keys, width, i, sort_key_decode(load(keys, width, i), format));
}
