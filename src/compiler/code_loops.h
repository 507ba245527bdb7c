// The loops in a method's bytecode, and what it takes to compile one by itself from a frame that is in it.
#pragma once

#include "compiler/bytecode.h"
#include "compiler/reasons.h"

typedef struct {
    int start, end;
} CodeSpan;

// An assignment of an integer, just before a loop, that gives the same value when it is run again.
typedef struct {
    CodeSpan span;
    int local;
    LIST(int) operands; // the locals that it reads
    bool sets_counter;  // the loop changes the local, and its header reads it
} Initialiser;

typedef struct {
    const JavaMethod *method;
    const CodeBlock *header;
    bool *body;                     // by CodeBlock.order
    bool *changed;                  // by local
    JavaType *inputs;               // by local: its type, if the loop or an initialiser needs its value
    LIST(Initialiser) initialisers; // the last first
} CodeLoop;

typedef LIST(CodeLoop) CodeLoops;

// A loop, with the locals of a frame that was running it. A reference's handle is held as its bits.
typedef struct SampledLoop {
    const CodeLoop *code;
    int64_t *locals;
    bool *is_known; // by local
    LIST(CodeSpan) prologue;
    bool knows_start;
} SampledLoop;

// Outer ones first. There are none if the code cannot be read.
CodeLoops find_code_loops(Arena *arena, JavaMethod *method);
// Chooses the initialisers that rewind the loop, or stand in for locals that could not be read. False if the
// loop still lacks one.
bool complete_sample(Arena *arena, SampledLoop *sample);
bool code_loop_contains(const CodeLoop *loop, int offset);
// Whether an exception handler leads back into the loop; with no loop, whether the method has one at all.
bool code_catches(const JavaMethod *method, const CodeLoop *loop);
// Whether the user's code around the position has such a handler. `loop` is the outermost code, or NULL.
bool may_be_caught(const Position *position, const CodeLoop *loop);
// 0 if it is unknown.
int line_of_offset(const JavaMethod *method, int offset);
