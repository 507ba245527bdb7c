// Writes the big-endian fields of a class file.
#pragma once

#include "agent/classfile/reader.h"
#include "base/buffer.h"

static inline void write_number(Buffer *out, uint64_t number, size_t size) {
    while (size--) buffer_append(out, &(uint8_t){(uint8_t)(number >> 8 * size)}, 1);
}

static inline void write_u2(Buffer *out, int number) {
    write_number(out, (uint64_t)number, 2);
}

static inline void write_rest(Buffer *out, ClassReader bytes) {
    buffer_append(out, bytes.at, (size_t)(bytes.end - bytes.at));
}

static inline int copy_u2(ClassReader *in, Buffer *out) {
    int number = read_u2(in);
    write_u2(out, number);
    return number;
}

// Leaves room for an attribute's length, which end_attribute fills in.
static inline size_t begin_attribute(Buffer *out) {
    write_number(out, 0, 4);
    return out->size;
}

static inline void end_attribute(Buffer *out, size_t start) {
    for (size_t byte = 0; byte < 4 && !out->failed; byte++)
        out->data[start - 1 - byte] = (char)((out->size - start) >> 8 * byte);
}
