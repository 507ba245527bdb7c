// Copies for data that this core will not look at again.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// As memcpy. On x86-64 a large copy goes past the caches: the target need not be read first, and a device
// that fetches it finds no lines to take from a core.
void bulk_copy(void *to, const void *from, size_t size);
bool bulk_copy_passes_caches(size_t size);
