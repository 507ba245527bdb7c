// Makes methods of a class call a stub. No patch adds a branch, a member or a local, so the stack maps stay
// valid and the result is also a legal retransformation.
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef struct {
    const char *method, *descriptor;
    // The method's calls of this instance method become calls of the stub, with the receiver as its first
    // argument. If NULL, the method, which is static and takes an array and three ints, first sets its second
    // int to the stub's answer for the four.
    const char *callee;
    const char *stub_name, *stub_descriptor;
} Patch;

// Fails, saying what it did not find, unless every patch applies.
bool rewrite_class(const uint8_t *bytes, size_t size, const char *stub_class, const Patch *patches,
                   int patch_count, Buffer *rewritten, Error *error);
