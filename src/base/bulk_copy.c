#include "base/bulk_copy.h"

#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>

enum {
    SMALLEST_STREAM = 32 << 10,
    LINE = 64,
    AHEAD = 6 << 10 // the processor's own prefetching stops at the end of each page
};

// Returns how many bytes are left at the end.
static size_t stream_lines(char *to, const char *from, size_t size) {
    for (; size >= LINE; to += LINE, from += LINE, size -= LINE) {
        if (size > AHEAD) _mm_prefetch(from + AHEAD, _MM_HINT_T1);
        const __m128i *source = (const __m128i *)from;
        __m128i *target = (__m128i *)to;
        _mm_stream_si128(target, _mm_loadu_si128(source));
        _mm_stream_si128(target + 1, _mm_loadu_si128(source + 1));
        _mm_stream_si128(target + 2, _mm_loadu_si128(source + 2));
        _mm_stream_si128(target + 3, _mm_loadu_si128(source + 3));
    }
    _mm_sfence();
    return size;
}

bool bulk_copy_passes_caches(size_t size) {
    return size >= SMALLEST_STREAM;
}

void bulk_copy(void *to, const void *from, size_t size) {
    size_t head = bulk_copy_passes_caches(size) ? (LINE - (uintptr_t)to % LINE) % LINE : size;
    memcpy(to, from, head);
    if (head == size) return;
    size_t done = size - stream_lines((char *)to + head, (const char *)from + head, size - head);
    memcpy((char *)to + done, (const char *)from + done, size - done);
}
#else
bool bulk_copy_passes_caches(size_t size) {
    (void)size;
    return false;
}

void bulk_copy(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}
#endif
