// Reads the big-endian fields of a class file. Past the end it gives zeroes and sets `failed`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
    bool failed;
} ClassReader;

// Returns the bytes as a reader of their own.
static inline ClassReader read_bytes(ClassReader *reader, size_t count) {
    reader->failed |= count > (size_t)(reader->end - reader->at);
    ClassReader part = {reader->at, reader->failed ? reader->at : reader->at + count, reader->failed};
    reader->at = reader->failed ? reader->end : part.end;
    return part;
}

static inline uint64_t read_number(ClassReader *reader, size_t size) {
    ClassReader part = read_bytes(reader, size);
    uint64_t number = 0;
    while (part.at < part.end) number = number << 8 | *part.at++;
    return number;
}

static inline int read_u2(ClassReader *reader) {
    return (int)read_number(reader, 2);
}
