// Growable bytes or text. Running out of memory sets `failed` and makes later appends do nothing,
// so that a writer checks once, at the end.
#pragma once

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char *data; // NULL until the first append, then always followed by a NUL
    size_t size, capacity;
    bool failed;
} Buffer;

void buffer_append(Buffer *buffer, const void *bytes, size_t count);
// Adds bytes that are not set yet, and returns them; NULL if memory has run out.
void *buffer_extend(Buffer *buffer, size_t count);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);
// The contents as a string; never NULL.
const char *buffer_text(const Buffer *buffer);
// Leaves the buffer empty and usable.
void buffer_free(Buffer *buffer);
