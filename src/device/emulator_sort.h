// The emulator's sort.
#pragma once

#include "base/java_type.h"

// `scratch` is as large as `keys`.
void emulator_sort(JavaType type, size_t count, void *keys, void *scratch);
