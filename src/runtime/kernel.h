// A program, tuned and built for the device.
#pragma once

#include "compiler/compile.h"
#include "device/device.h"

typedef struct {
    Range *fixed; // these are its Tuning
    bool *trusted, *spread, has_one_round;
    int generation; // how many of the program's kernels came before
    DeviceKernel run, merge, pack_marks, count_outputs, compact;
} Kernel;

// Trusts what holds in this call and held for the previous kernel, if any. A kernel is never unloaded,
// because another thread may be about to launch it.
Kernel *kernel_build(const Program *program, const Ranges *ranges, const bool *spread, const Kernel *previous,
                     Error *error);
// Whether all that it trusts holds in this call.
bool kernel_fits(const Kernel *kernel, const Ranges *ranges);
