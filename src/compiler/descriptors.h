// Walks the descriptors of methods. A type is named by a pointer to its start within one.
#pragma once

#include "base/java_type.h"

#include <stdbool.h>

#define OBJECT "Ljava/lang/Object;"

const char *descriptor_next(const char *type);
int parameter_count(const char *descriptor);
const char *parameter_at(const char *descriptor, int index);
const char *result_of(const char *descriptor);
// Such as I, or Ljava/lang/Object;.
const char *erased_descriptor(JavaType type);
// Whether it names one of the stream interfaces.
bool is_stream_class(const char *class_name);
