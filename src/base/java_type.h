// Java's types, as the compiler, the runtime and the devices all name them.
#pragma once

#include <stddef.h>
#include <stdint.h>

// name, descriptor letter, bytes, keyword
#define JAVA_TYPES(X)             \
    X(VOID, 'V', 0, "void")       \
    X(BOOLEAN, 'Z', 1, "boolean") \
    X(BYTE, 'B', 1, "byte")       \
    X(CHAR, 'C', 2, "char")       \
    X(SHORT, 'S', 2, "short")     \
    X(INT, 'I', 4, "int")         \
    X(LONG, 'J', 8, "long")       \
    X(FLOAT, 'F', 4, "float")     \
    X(DOUBLE, 'D', 8, "double")   \
    X(REFERENCE, 'L', 8, "Object")

typedef enum {
#define X(name, letter, size, keyword) TYPE_##name,
    JAVA_TYPES(X)
#undef X
} JavaType;

size_t type_size(JavaType type);
const char *type_name(JavaType type);
// The type of a descriptor that starts with this letter; an array is a reference.
JavaType type_of_descriptor(char letter);

// A float's bits are never negative.
int64_t float_to_bits(float value);
int64_t double_to_bits(double value);
float float_from_bits(int64_t bits);
// Of a float or a double.
double real_from_bits(JavaType type, int64_t bits);
double double_from_bits(int64_t bits);
