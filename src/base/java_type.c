#include "base/java_type.h"

#include "base/macros.h"

static const struct {
    char letter;
    size_t size;
    const char *keyword;
} TYPES[] = {
#define X(name, letter, size, keyword) {letter, size, keyword},
    JAVA_TYPES(X)
#undef X
};

size_t type_size(JavaType type) {
    return TYPES[type].size;
}

const char *type_name(JavaType type) {
    return TYPES[type].keyword;
}

JavaType type_of_descriptor(char letter) {
    for (size_t type = 0; type < COUNT_OF(TYPES); type++)
        if (TYPES[type].letter == letter) return (JavaType)type;
    return TYPE_REFERENCE;
}

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

typedef union {
    double value;
    int64_t bits;
} DoubleBits;

int64_t float_to_bits(float value) {
    return (FloatBits){.value = value}.bits;
}

int64_t double_to_bits(double value) {
    return (DoubleBits){.value = value}.bits;
}

float float_from_bits(int64_t bits) {
    return (FloatBits){.bits = (uint32_t)bits}.value;
}

double double_from_bits(int64_t bits) {
    return (DoubleBits){.bits = bits}.value;
}

double real_from_bits(JavaType type, int64_t bits) {
    return type == TYPE_FLOAT ? float_from_bits(bits) : double_from_bits(bits);
}
