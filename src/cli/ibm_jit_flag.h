// IBM's -Xjit:enableGPU, which HotSpot would reject.
#pragma once

#include "base/buffer.h"

// Whether this is an -Xjit flag that has enableGPU among its parts.
bool is_ibm_jit_flag(const char *argument);

// Moves the parts about the GPU from `flag` to the agent's string. What is left is for the JVM to judge;
// `flag` becomes empty if nothing is.
bool translate_ibm_jit_flag(char *flag, Buffer *options, Error *error);
