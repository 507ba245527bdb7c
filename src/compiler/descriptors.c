#include "compiler/descriptors.h"

#include "base/macros.h"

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

bool is_stream_class(const char *class_name) {
    static const char *const STREAMS[] = {"IntStream", "LongStream", "DoubleStream", "Stream", "BaseStream"};
    static const char PACKAGE[] = "java.util.stream.";
    for (size_t index = 0; index < COUNT_OF(STREAMS) && !strncmp(class_name, PACKAGE, strlen(PACKAGE));
         index++)
        if (strcmp(class_name + strlen(PACKAGE), STREAMS[index]) == 0) return true;
    return false;
}
