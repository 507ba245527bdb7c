// The kernels that jwarp generates. They check their own accesses, so they run as they are.
#pragma once

#include "device/emulator_compiler.h"

// emulator_shim.cuh has the same members.
typedef struct EmulatorBlock {
    const void *argument;
    unsigned number, blocks, threads, started;
    void (*await)(struct EmulatorBlock *); // returns once all threads have come
} EmulatorBlock;

// Runs the block's threads that have not started, one after another.
typedef void EmulatorEntry(EmulatorBlock *block);

OsLibrary *emulator_build_generated(const HostCompiler *compiler, const KernelSource *source, Error *error);
// NULL if the library has no such kernel.
EmulatorEntry *emulator_find_entry(OsLibrary *library, const char *kernel);
