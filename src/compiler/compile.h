// The compiler: from a plan and its live objects to a program, and from a program to CUDA C.
#pragma once

#include "compiler/analysis.h"
#include "compiler/plan.h"

typedef enum {
    ARGUMENT_FIELD,  // a primitive's value
    ARGUMENT_LENGTH, // of an array
    ARGUMENT_DATA,   // the device address at which an array's element 0 would lie
    ARGUMENT_MARKS   // likewise, of one byte for each element, which a store sets to 1
} ArgumentKind;

// The kernel takes a struct jw_launch and then these, in 8 bytes each.
typedef struct {
    ArgumentKind kind;
    const Slot *slot;     // for all but a length
    const Region *region; // for all but a field
} Argument;

// Not changed once compiled, so any number of threads may use it.
typedef struct {
    Arena classes, code;
    HeapShape shape; // of a refused program too: with other classes the answer may differ
    bool refused;
    Reason refusal;
    JavaType element;
    Graph graph;
    BranchFacts facts;
    LIST(Argument) arguments;
} Program;

// NULL only if memory runs out at once.
Program *compile(const World *world, const Plan *plan);
void program_free(Program *program);
// Whether some path ends at a class that the JVM had not initialised yet.
bool program_awaits_classes(const Program *program);

// What one kernel of a program relies on, beyond the program's guards.
typedef struct {
    const bool *trusted; // by value id: a check that is left out, or arithmetic that does not wrap around
    const bool *spread;  // by loop id
} Tuning;

// emit.c. The source includes the headers of prelude/, and defines the kernels jw_run and jw_pack_marks.
void emit_kernel(const Program *program, Tuning tuning, Buffer *source);
