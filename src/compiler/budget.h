// What one compilation, and one element, may take. Code past a limit is left to the JVM.
#pragma once

enum {
    MAX_GRAPH_SIZE = 30000,         // values and blocks, with all calls inlined
    MAX_EVALUATION_STEPS = 4000000, // bytecode instructions, over all evaluations
    MAX_ARENA_BYTES = 64 << 20,     // for the graph, and again for the classes
    MAX_LESSONS = 96,               // each starts the compilation again
    MAX_CUTS = 6,                   // calls that become exits because they are too large
    MAX_CALL_DEPTH = 64,
    MAX_UNROLLED_RECURSION = 6,
    MAX_KERNEL_ARGUMENTS = 480,  // of 8 bytes each: CUDA passes 4 KiB
    MAX_FILLING_ARGUMENTS = 440, // if a jw_filling comes before them

    MAX_LOCAL_BYTES = 4096,       // of scratch objects in the kernel's own variables
    MAX_SCRATCH_BYTES = 16 << 20, // of the others, with the stack of recursive calls
    MAX_RECURSION = 2000          // well under what a Java thread's stack holds
};
