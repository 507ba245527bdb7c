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
