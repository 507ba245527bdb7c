// The option `dump`: each kernel's SSA and CUDA C, with the headers that it includes.
#pragma once

#include "compiler/compile.h"

bool dump_kernel(const char *folder, const Program *program, const Buffer *source, Error *error);
