#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(Buffer *buffer, size_t count) {
    if (buffer->failed) return false;
    size_t needed = buffer->size + count + 1;
    if (needed <= buffer->capacity) return true;
    size_t capacity = needed + needed / 2 + 64;
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void *buffer_extend(Buffer *buffer, size_t count) {
    if (!make_room(buffer, count)) return NULL;
    buffer->size += count;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - count;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t count) {
    void *room = buffer_extend(buffer, count);
    if (room && count) memcpy(room, bytes, count);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) buffer->failed = true;
    if (!make_room(buffer, (size_t)length)) return;
    vsnprintf(buffer->data + buffer->size, (size_t)length + 1, format, arguments);
    buffer->size += (size_t)length;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
