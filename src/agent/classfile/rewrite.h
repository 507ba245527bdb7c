// Makes methods of a class call a stub. No patch adds a branch, a member or a local, so the stack maps stay
// valid and the result is also a legal retransformation.
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef enum {
    PATCH_CALLS,   // the method's calls of `callee` go to the stub, with the receiver as its first argument
    PATCH_SORT,    // the method takes an array and three ints, and first sets its second int to the stub's
                   // answer
    PATCH_RECEIVER // the method first passes `this` to the stub
} PatchKind;

typedef struct {
    PatchKind kind;
    const char *method, *descriptor;
    const char *callee;
    const char *stub_name, *stub_descriptor;
} Patch;

// Fails, saying what it did not find, unless every patch applies.
bool rewrite_class(const uint8_t *bytes, size_t size, const char *stub_class, const Patch *patches,
                   int patch_count, Buffer *rewritten, Error *error);
