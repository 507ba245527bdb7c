// Files that the build puts into the binary. A table of them ends with a row whose name is NULL.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;  // without its folder
    const char *bytes; // followed by a NUL
    size_t size;
} EmbeddedFile;
