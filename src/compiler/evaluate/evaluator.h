// The partial evaluator: it runs bytecode on SSA values and live objects, and what it cannot decide now
// becomes the graph. Shared by the files of this folder.
//
// What a loop changes, and what a slot or a parameter may point to, is guessed when it is first needed.
// A wrong guess is corrected, and the whole evaluation is done again; guesses only widen, so that ends.
//
// Once a path has ended, `block` is NULL. Everything that builds then does nothing, accepts NULL for a
// value and returns NULL.
#pragma once

#include "compiler/code_loops.h"
#include "compiler/descriptors.h"
#include "compiler/ir.h"

// One inlined call. It outlives an evaluation, to carry the guesses to the next.
typedef struct Inlining {
    JavaMethod *method;
    int call_offset;
    uint64_t path; // names it, for lessons
    int last_evaluation;
    struct LoopGuess **guesses; // by CodeBlock.order
    LIST(struct Inlining *) callees;
    LIST(struct AllocationSite) allocations;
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
    Value *const *arguments;
    int size_at_call; // of the graph
    int offset;
    // The locals, then the stack up to `top`. A long or double is followed by a NULL.
    Value **words;
    int top;
    struct Entry *entries; // by CodeBlock.order
    Join returns;
    const CodeLoop *only; // if it runs just this loop, and returns on leaving it
} Frame;

// Keeps a value among the roots of the loops that are built meanwhile, while no frame holds it.
typedef struct Held {
    Value *value;
    struct Held *next;
} Held;

typedef struct {
    HeapShape *shape;
    Linker *linker;
    Graph *graph;
    Block *block; // where code goes
    Block *hub;   // where the next function joins the graph
    Frame *frame;
    Inlining *outermost; // stands for the caller while there is no frame
    Held *held;
    LIST(struct Recursion *) recursions;
    const JavaMethod *unrolled; // a recursive method that has been inlined into itself
    const Position *position;
    int evaluation; // counts from 1
    bool guessed_wrong;
    Reason *refusal;
} Evaluator;

typedef struct {
    const char *name, *descriptor;
    Value **arguments; // the receiver first, if there is one
    int count;
    JavaMethod *method; // the declared one, and then the selected one; NULL for a call by name
    bool dispatches;
} Call;

// plan.c
void evaluate_plan(Evaluator *evaluator);
bool has_many_outputs(const HeapShape *shape);
// Of what the kernel hands over for an element.
JavaType output_type(const HeapShape *shape);
// 0 once a search has its output.
Value *wants_output(Evaluator *evaluator);
Value *call_outlet(Evaluator *evaluator, Call *call);
Value *call_outlet_is_settled(Evaluator *evaluator, Call *call);
Value *call_element_number(Evaluator *evaluator, Call *call);

// build.c
_Noreturn void refuse(Evaluator *evaluator, ReasonKind kind, const char *subject);
int graph_size(const Graph *graph);
Value *build(Evaluator *evaluator, Value contents, Value *first, Value *second);
Value *build_list(Evaluator *evaluator, Value contents, Value *const *operands, int count);
Value *build_op(Evaluator *evaluator, Op op, JavaType type, Value *first, Value *second);
Value *build_int(Evaluator *evaluator, int32_t number);
Value *build_long(Evaluator *evaluator, int64_t number);
Value *build_not(Evaluator *evaluator, Value *condition);
Value *build_is_null(Evaluator *evaluator, Value *reference);
Value *build_conversion(Evaluator *evaluator, Value *value, JavaType type);
// Cuts an int down to a boolean, byte, char or short. Other types leave the value as it is.
Value *build_narrowing(Evaluator *evaluator, Value *value, JavaType type);
int new_exit(Evaluator *evaluator, ReasonKind kind, const char *subject);
// Ends the path.
Value *build_exit(Evaluator *evaluator, ReasonKind kind, const char *subject);
void build_check(Evaluator *evaluator, Value *condition, ReasonKind kind, const char *subject);
// Exits unless a <= b, as for a bad index.
void build_order_check(Evaluator *evaluator, Value *a, Value *b);
void build_index_check(Evaluator *evaluator, Value *index, Value *length);
// Goes on where the condition holds, and returns the block where it does not. Either may be NULL.
Block *build_branch(Evaluator *evaluator, Value *condition);
// Ends the path at the join.
void join_add(Evaluator *evaluator, Join *join, Value *const *row, int width);
// Goes on where the condition holds. Where it does not, the path ends at a join that has no values.
void join_unless(Evaluator *evaluator, Join *join, Value *condition);
// Goes on after the join, if a path reached it, with the merged values in `row`.
bool join_finish(Evaluator *evaluator, Join *join, Value **row);
// Adds the current path, with one value or NULL, and goes on after the join.
Value *join_last(Evaluator *evaluator, Join *join, Value *value);

// built_loop.c: loops that have no bytecode. What changes in them is kept in variables.
typedef struct {
    Block *header;
    Join exits;
    Value *counter, *index;
} BuiltLoop;

void loop_begin(Evaluator *evaluator, BuiltLoop *loop);
// Counts from `from` up to just below `to`, and returns the count.
Value *loop_begin_counting(Evaluator *evaluator, BuiltLoop *loop, Value *from, Value *to);
void loop_end(Evaluator *evaluator, BuiltLoop *loop);
// Notes in the current block, a loop's header, which references the code holds.
void note_roots(Evaluator *evaluator);

// flow.c
void push(Evaluator *evaluator, Value *value);
Value *pop(Evaluator *evaluator);
Value *inline_method(Evaluator *evaluator, const Call *call);
void inline_loop(Evaluator *evaluator, JavaMethod *method, const SampledLoop *sample, Value *const *locals);

// sampled_loop.c
void evaluate_sampled_loop(Evaluator *evaluator, const SampledLoop *sample);
void keep_value(Evaluator *evaluator, Value *value);
// Stands in for the call if a sampled sequential stream gathers a value with it, which a parallel stream
// would do in its own way. False for any other call.
bool gather_sampled_value(Evaluator *evaluator, const Call *call);

// numbers.c: each false if the instruction is not of its kind.
bool evaluate_stack_instruction(Evaluator *evaluator, const Instruction *instruction);
bool evaluate_arithmetic(Evaluator *evaluator, const Instruction *instruction);
// Pops the operands of a conditional jump. `negated` says that it jumps if the result is 0.
Value *evaluate_condition(Evaluator *evaluator, int opcode, bool *negated);

// objects.c
void evaluate_object_instruction(Evaluator *evaluator, const Instruction *instruction);

// dispatch.c. These exit on null, and run the action for each group of regions that are of one sort or
// class, or for each region, on a path where the reference is known to lead there.
typedef const void *RegionSorter(Evaluator *evaluator, Region *region, void *context);
typedef Value *RegionAction(Evaluator *evaluator, Region *region, Value *reference, void *context);
Value *for_each_group(Evaluator *evaluator, Value *reference, RegionSorter *sort, RegionAction *action,
                      void *context);
Value *for_each_class(Evaluator *evaluator, Value *reference, RegionAction *action, void *context);
Value *for_each_target(Evaluator *evaluator, Value *reference, RegionAction *action, void *context);
Value *build_reference(Evaluator *evaluator, Region *region, Value *row);
Value *build_row(Evaluator *evaluator, Value *reference);
// `type` is NULL if the JVM has not loaded the class `name` yet.
Value *build_cast(Evaluator *evaluator, Value *reference, JavaClass *type, const char *name);
Value *build_instance_test(Evaluator *evaluator, Value *reference, JavaClass *type, const char *name);
bool is_all_fresh(const Value *reference);

// fields.c
Value *read_input(Evaluator *evaluator, Slot *slot);
Value *read_literal(Evaluator *evaluator, JavaObject literal);
Value *load_slot(Evaluator *evaluator, Slot *slot, Value *index);
// `is_final` says that this object's entry is stored only once.
void store_slot(Evaluator *evaluator, Slot *slot, Value *index, Value *value, bool is_final);
// `holder` is NULL for a static field.
Value *read_field(Evaluator *evaluator, Value *holder, JavaField *field);
void write_field(Evaluator *evaluator, Value *holder, JavaField *field, Value *value);
// For the JDK's own classes, which may differ from what is expected.
Value *read_named_field(Evaluator *evaluator, Value *holder, const char *name, JavaType type);
Value *read_named_static(Evaluator *evaluator, const char *owner_descriptor, const char *name);

// arrays.c
Slot *array_slot(Evaluator *evaluator, Region *array, SlotKind kind);
Value *array_length(Evaluator *evaluator, Value *array);
// Checks an index, and returns its entry in the region's elements.
Value *element_entry(Evaluator *evaluator, Region *region, Value *array, Value *index);
Value *load_element(Evaluator *evaluator, Value *array, Value *index);
void store_element(Evaluator *evaluator, Value *array, Value *index, Value *value);

// allocation.c
struct AllocationSite {
    int offset;
    Region *region;
};

// The region of what the current instruction allocates.
Region *fresh_region(Evaluator *evaluator, JavaClass *type);
Value *allocate_in(Evaluator *evaluator, Region *region, Value *length);
// `type` is NULL if the JVM has not loaded the class `name` yet.
Value *new_object(Evaluator *evaluator, JavaClass *type, const char *name);
Value *new_array(Evaluator *evaluator, JavaClass *type, const char *name, Value *const *lengths, int count);
Value *new_primitive_array(Evaluator *evaluator, JavaType element, Value *length);
Slot *variable_slot(Evaluator *evaluator, Region *owner, int ordinal, JavaType type);
Value *variable_new(Evaluator *evaluator, Value *initial);
Value *variable_get(Evaluator *evaluator, Value *variable);
void variable_set(Evaluator *evaluator, Value *variable, Value *value);

// calls.c
void evaluate_invoke(Evaluator *evaluator, const Instruction *instruction);
// Calls the method with this index in the constant pool of `from`, as the instruction `opcode` would.
Value *call_member(Evaluator *evaluator, JavaClass *from, int index, int opcode, Value **arguments,
                   int count);
// Calls a public method of the object that is arguments[0].
Value *call_by_name(Evaluator *evaluator, const char *name, const char *descriptor, Value **arguments,
                    int count);
Value *call_static(Evaluator *evaluator, MemberName name, Value **arguments, int count);

// recursion.c
Function *begin_function(Evaluator *evaluator, JavaType result);
Value *add_parameter(Evaluator *evaluator, Function *function, JavaType type, Targets targets);
void end_function(Evaluator *evaluator, Value *result);
// Inlines the call, unless that would not end.
Value *call_bytecode(Evaluator *evaluator, const Call *call);
void evaluate_recursive_functions(Evaluator *evaluator);
uint64_t method_subject(uint64_t within, const JavaMethod *method);

// lambdas.c
Value *evaluate_dynamic_call(Evaluator *evaluator, int index, const Call *call);
bool lambda_is_marked_as(const struct Lambda *lambda, const JavaClass *type);
// Whether the call, which would otherwise run `selected`, runs the lambda's body.
bool lambda_implements(const struct Lambda *lambda, const Call *call, const JavaMethod *selected);
Value *call_lambda(Evaluator *evaluator, Region *region, const Call *call);
Value *build_box(Evaluator *evaluator, Value *value, JavaType type);

// library.c: the JDK's methods that are evaluated by the handlers below, not from their bytecode.
typedef Value *Handler(Evaluator *evaluator, Call *call);
Handler *find_handler(MemberName method);
// Exits, and returns true, if the class or its method is of no use on a device. `name` may be NULL.
bool exit_if_outside(Evaluator *evaluator, const char *owner, const char *name);

// array_methods.c
Handler call_clone, call_arraycopy, call_typed_copy, call_sort;
void copy_elements(Evaluator *evaluator, Value *from, Value *from_index, Value *to, Value *to_index,
                   Value *count);
void sort_elements(Evaluator *evaluator, Value *array, JavaType type, Value *from, Value *to);

// atomics.c
Handler call_atomic, call_unsafe_on_atomic;

// raw_memory.c
Handler call_unsafe_access, call_segment_access;

// inner_stream.c
Handler call_stream_method, call_array_stream, call_collection_stream;

static inline JavaClass *current_class(const Evaluator *evaluator) {
    return evaluator->frame->inlining->method->owner;
}

// The one region that a narrowed reference leads to, or the first of its group.
static inline Region *region_of(const Value *reference) {
    return reference->targets.regions.at[0];
}
