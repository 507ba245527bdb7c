// The partial evaluator: it runs bytecode on SSA values and live objects, and what it cannot decide now
// becomes the graph. Shared by the evaluate_*.c files.
//
// What a loop changes is guessed when its header is reached. A wrong guess is corrected, and the whole
// evaluation is done again; guesses only widen, so that ends.
#pragma once

#include "compiler/bytecode.h"
#include "compiler/ir.h"

// One inlined call. It outlives an evaluation, to carry the guesses to the next.
typedef struct Inlining {
    JavaMethod *method;
    int call_offset;
    const Region *receiver;
    CodeFlow *flow;
    struct LoopGuess **guesses; // by CodeBlock.order
    LIST(struct Inlining *) callees;
} Inlining;

// Paths that meet, each with its own row of values.
typedef struct {
    LIST(Block *) blocks;
    LIST(Value **) rows;
    int width;
} Join;

typedef struct Frame {
    struct Frame *caller;
    Inlining *inlining;
    const Position *call_position;
    int offset;
    // The locals, then the stack up to `top`. A long or double is followed by a NULL.
    Value **words;
    int top;
    struct Entry *entries; // by CodeBlock.order
    Join returns;
} Frame;

typedef struct {
    HeapShape *shape;
    Linker *linker;
    Graph *graph;
    Block *block; // where code goes; NULL while no path leads here
    Frame *frame;
    Inlining outermost;
    const Position *position;
    bool guessed_wrong;
    int steps;
    Reason *refusal;
    jmp_buf *on_refusal;
} Evaluator;

enum {
    EVALUATION_REFUSED = ARENA_EXHAUSTED + 1
};

// evaluate_build.c
_Noreturn void refuse(Evaluator *evaluator, ReasonKind kind, const char *subject);
Value *build(Evaluator *evaluator, Value contents, Value *first, Value *second);
Value *build_op(Evaluator *evaluator, Op op, JavaType type, Value *first, Value *second);
Value *build_int(Evaluator *evaluator, int32_t number);
Value *build_not(Evaluator *evaluator, Value *condition);
// Ends the path. Returns NULL, as the value that the path does not produce.
Value *build_exit(Evaluator *evaluator, ReasonKind kind, const char *subject);
// These return whether the path goes on.
bool build_check(Evaluator *evaluator, Value *condition, ReasonKind kind);
bool build_index_check(Evaluator *evaluator, Value *index, Value *length);
// Goes on where the condition holds, and returns the block where it does not. Either may be NULL.
Block *build_branch(Evaluator *evaluator, Value *condition);
// Ends the path, if there is one, at the join.
void join_add(Evaluator *evaluator, Join *join, Value *const *row, int width);
// Goes on after the join, if a path reached it, with the merged values in `row`.
bool join_finish(Evaluator *evaluator, Join *join, Value **row);

// evaluate_flow.c
void push(Evaluator *evaluator, Value *value);
Value *pop(Evaluator *evaluator);
// `arguments` has one value for each parameter, after the receiver if there is one.
Value *inline_method(Evaluator *evaluator, JavaMethod *method, const Region *receiver, Value **arguments,
                     int count);

// evaluate_numbers.c: each false if the instruction is not of its kind.
bool evaluate_stack_instruction(Evaluator *evaluator, const Instruction *instruction);
bool evaluate_arithmetic(Evaluator *evaluator, const Instruction *instruction);
// Pops the operands of a conditional jump. `negated` says that it jumps if the result is 0.
Value *evaluate_condition(Evaluator *evaluator, int opcode, bool *negated);

// evaluate_objects.c
void evaluate_object_instruction(Evaluator *evaluator, const Instruction *instruction);
// Exits on null, and runs the action once for each region, on a path where the reference is in that region.
typedef Value *RegionAction(Evaluator *evaluator, Region *region, Value *reference, void *context);
Value *for_each_target(Evaluator *evaluator, Value *reference, RegionAction *action, void *context);

// evaluate_calls.c
void evaluate_invoke(Evaluator *evaluator, const Instruction *instruction);
// Calls a public method of the object that is arguments[0].
Value *call_by_name(Evaluator *evaluator, const char *name, const char *descriptor, Value **arguments,
                    int count);

// intrinsics.c
const Intrinsic *find_intrinsic(MemberName method);

static inline JavaClass *current_class(const Evaluator *evaluator) {
    return evaluator->frame->inlining->method->owner;
}
