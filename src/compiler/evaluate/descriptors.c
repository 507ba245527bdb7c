// Walks the descriptors of methods.
#include "compiler/evaluate/evaluator.h"

#include <string.h>

const char *descriptor_next(const char *type) {
    type += strspn(type, "[");
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

int parameter_count(const char *descriptor) {
    int count = 0;
    for (const char *at = descriptor + 1; *at != ')'; at = descriptor_next(at)) count++;
    return count;
}

const char *parameter_at(const char *descriptor, int index) {
    const char *at = descriptor + 1;
    while (index--) at = descriptor_next(at);
    return at;
}

const char *result_of(const char *descriptor) {
    return parameter_at(descriptor, parameter_count(descriptor)) + 1;
}

const char *erased_descriptor(JavaType type) {
    static const char LETTERS[][2] = {
#define X(name, letter, size, keyword) {letter},
        JAVA_TYPES(X)
#undef X
    };
    return type == TYPE_REFERENCE ? OBJECT : LETTERS[type];
}
