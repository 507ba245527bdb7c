// Builds CUDA C into a shared library with the host's C++ compiler.
#pragma once

#include "base/os_library.h"
#include "device/device.h"

enum {
    MAX_COMPILER_WORDS = 16
};

typedef struct {
    const char *command[MAX_COMPILER_WORDS + 1]; // ends with NULL; points into the next two
    Buffer program, words;
    Buffer identity; // changes when the compiler is replaced
} HostCompiler;

// Runs the threads of one block of a kernel, one after another.
typedef void EmulatorEntry(const void *argument, unsigned block, unsigned blocks, unsigned block_threads);

// Takes $CXX, which may have arguments, or else c++ on PATH. It runs nothing.
bool host_compiler_find(HostCompiler *compiler, Error *error);
void host_compiler_free(HostCompiler *compiler);

OsLibrary *emulator_build(const HostCompiler *compiler, const KernelSource *source, Error *error);
// NULL if the library has no such kernel.
EmulatorEntry *emulator_find_entry(OsLibrary *library, const char *kernel);
