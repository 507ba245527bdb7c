// A program, tuned and built for the GPUs. Only the background thread builds, loads and frees kernels.
#pragma once

#include "compiler/compile.h"
#include "runtime/gpu.h"
#include "runtime/options.h"

typedef struct {
    DeviceModule *module;
    DeviceKernel run, run_bundles, fill_rounds, merge, pack_marks, count_outputs, compact;
} LoadedKernel;

typedef struct Kernel {
    Tuning tuning;
    LoadedKernel loaded[MAX_GPUS]; // on each GPU that has started, by its place
    struct Kernel *previous;       // of the same program
    int generation;                // how many of the program's kernels came before
    Terminal terminal;
    char *source;        // kept while a further GPU may start
    struct Kernel *next; // of all
} Kernel;

// The call that a kernel is tuned to.
typedef struct {
    const Ranges *ranges;
    const bool *spread;
    LaneAids aids;
    Work work;
    bool is_thin; // its warps are
    int few_blocks;
} KernelWish;

// Trusts what holds in this call and held for the previous kernel, if any. That one stays loaded,
// because another thread may be about to launch it. `source` gets its CUDA C.
Kernel *kernel_build(const Program *program, KernelWish wish, Kernel *previous, Buffer *source, Error *error);
// For a GPU that is about to join the others.
bool kernel_load_all(Gpu *gpu, Error *error);
// Unloads it and all before it; takes NULL. Like building, this needs no claim on the device.
void kernel_free(Kernel *kernel);
// Whether all that it trusts holds in this call. If it has one round for each lane, `lanes` gets their
// number.
bool kernel_fits(const Kernel *kernel, const Ranges *ranges, int *lanes);
