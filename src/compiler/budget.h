// What one compilation may take. Code past a limit is refused.
#pragma once

enum {
    MAX_GRAPH_SIZE = 20000,         // values and blocks, with all calls inlined
    MAX_EVALUATION_STEPS = 4000000, // bytecode instructions, over all evaluations
    MAX_ARENA_BYTES = 64 << 20,     // for the graph, and again for the classes
    MAX_CALL_DEPTH = 64,
    MAX_RECURSION_DEPTH = 6,
    MAX_KERNEL_ARGUMENTS = 480 // of 8 bytes each: CUDA passes 4 KiB
};
