// Memory for tables that are read at random.
#pragma once

#include <stddef.h>

// Zeroed; a large one is in large pages if the system has them. NULL if memory runs out.
void *os_allocate_table(size_t size);
void os_free_table(void *table, size_t size);
