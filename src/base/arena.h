// Memory that is freed all at once. Allocation never returns NULL: when memory or the arena's limit
// runs out it jumps to `on_exhausted`, which the owner must set before it allocates.
#pragma once

#include "base/macros.h"

#include <setjmp.h>
#include <stddef.h>

typedef struct {
    struct ArenaChunk *chunks;
    size_t reserved;
    size_t limit; // 0 for none
    jmp_buf *on_exhausted;
} Arena;

enum {
    ARENA_EXHAUSTED = 1 // what setjmp then returns
};

// Zeroed, and aligned for any type.
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))

// A growable array in an arena. All zeroes is the empty list.
#define LIST(Type) \
    struct {       \
        Type *at;  \
        int count; \
    }

// Returns `items`, or a larger copy when a list of `count` is full.
void *arena_grow(Arena *arena, void *items, int count, size_t item_size);

#define PUSH(arena, list, ...)                                                               \
    do {                                                                                     \
        __typeof__(*(list).at) pushed_ = __VA_ARGS__;                                        \
        (list).at = arena_grow(arena, (list).at, (list).count, sizeof(__typeof__(pushed_))); \
        (list).at[(list).count++] = pushed_;                                                 \
    } while (0)

// Points `item` at each item of a list in turn. The list must not grow meanwhile.
#define EACH(item, list)                                                                              \
    for (__typeof__(&*(list).at) item = (list).at; (list).count && (item) < (list).at + (list).count; \
         (item)++)
