// What the runtime needs from the JVM. The agent provides it.
#pragma once

#include "compiler/world.h"

// Elements of a primitive array, already known to lie inside it.
typedef struct {
    JavaObject array;
    JavaType type;
    size_t first, count;
} ArrayPart;

typedef struct {
    char class_name[256], method[128];
    int line;
} SourcePlace;

typedef struct {
    const World *world;
    // Lets a thread of jwarp's own use the heap, from now on.
    bool (*adopt_thread)(const char *name);
    void (*read)(ArrayPart part, void *to);
    void (*write)(ArrayPart part, const void *from);
    // Writes the elements whose bit is set, much faster than one by one. False if it wrote none or only some.
    bool (*write_marked)(ArrayPart part, const void *from, const uint64_t *marks);
    // Where the user's code is, on this thread's stack.
    void (*find_caller)(SourcePlace *place);
    // Changes whenever a class is redefined.
    int (*redefinition_count)(void);
} Host;
