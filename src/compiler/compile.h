// The compiler: from a plan and its live objects to a program, and from a program to CUDA C.
#pragma once

#include "compiler/analysis.h"
#include "compiler/plan.h"

typedef enum {
    ARGUMENT_FIELD,   // an input's value
    ARGUMENT_LENGTH,  // a region's entries: for one live array, its length
    ARGUMENT_COUNT,   // a region's objects
    ARGUMENT_DATA,    // the device address at which a column's entry 0 would lie
    ARGUMENT_PATTERN, // see Listed
    ARGUMENT_MARKS    // like the data, of one byte for each entry, which a store sets to 1
} ArgumentKind;

// The kernel takes a struct jw_launch and then these, in 8 bytes each.
typedef struct {
    ArgumentKind kind;
    const Slot *slot;     // for all but a length or a count
    const Region *region; // for all but a field
} Argument;

// Not changed once compiled, so any number of threads may use it.
typedef struct Program {
    Arena classes, code;
    HeapShape shape; // of a refused program too: with other classes the answer may differ
    bool refused;
    bool is_unguarded;  // its shape is incomplete, so its refusal stands for every call
    bool may_be_mended; // by a class that the JVM initialises
    Reason refusal;
    struct Program *whole; // the refused one, if this leaves the plan's function to the JVM

    JavaType element, output;
    Terminal terminal;
    Graph graph;
    BranchFacts facts;
    LIST(Argument) arguments;
    bool has_keys;         // see plan_has_keys
    bool may_drop;         // an element may give no output
    bool has_many_outputs; // or several
    bool has_tables;       // references pass between the host and the device, or atomics are changed
    bool keeps_objects, draws_random;
    bool can_reside; // its only lasting effect is on primitives, and a replay would have the same
} Program;

// NULL only if memory runs out at once.
Program *compile(const World *world, const Plan *plan, Lessons *lessons);
void program_free(Program *program);
// summary.c: fills in all that follows the graph. False if the program is to be refused.
bool summarise(Program *program, Reason *refusal);
// Whether some path ends at a class that the JVM had not initialised yet.
bool program_awaits_classes(const Program *program);

// emit.c. The source includes the headers of prelude/, and defines the kernels of launch_layout.h.
void emit_kernel(Arena *arena, const Program *program, const Tuning *tuning, Buffer *source);
