// The SSA form of one element's work: a graph of basic blocks, with all calls inlined but recursive ones.
#pragma once

#include "base/buffer.h"
#include "compiler/reasons.h"
#include "compiler/region.h"

enum {
    FLOATING = 1,    // belongs to no block: it is the same throughout an element
    EFFECT = 2,      // stays even if nothing uses it
    COMMUTATIVE = 4, // for integers
    UNIQUE = 8,      // two with the same operands may differ
};

// name, operands (-1: any number), traits, rough cycles on a CPU core.
// Arithmetic is Java's. Comparisons give the int 0 or 1; COMPARE gives -1, 0 or 1, and -1 for a NaN.
//
// CHECK        exits unless its operand is 1; CHECK_INDEX unless 0 <= index < length
// EITHER       0 or 1, for the branches that join the functions into one graph
// UNKNOWN      the value of a shared atomic, which the finished code must not need
// REFERENCE    to a row of its region; REGION_OF and ROW_OF take one apart
// NARROW       its operand, with fewer targets. This and STREAM do not outlast the evaluation
// NEW          a zeroed row of its region, given a length and the references that it must differ from
// START        where the elements of a NEW array are
// INVOKE       takes its exit if the stack is full, and the one after that if it is too deep
// MARK         how full its region's stack is; RELEASE drops what came after
// RESULT       of a function; OUTPUT is a value for the terminal
// LAST_OUTPUT  of this element, or null; as an int, whether it has had one
// KEEP         holds on to what a sampled loop computes; such code is never emitted
#define OPERATIONS(X)                     \
    X(CONSTANT, 0, FLOATING, 0)           \
    X(ELEMENT, 0, FLOATING, 0)            \
    X(INPUT, 0, FLOATING, 0)              \
    X(LENGTH, 0, FLOATING, 0)             \
    X(EITHER, 0, FLOATING, 0)             \
    X(PHI, -1, UNIQUE, 0)                 \
    X(ADD, 2, COMMUTATIVE, 1)             \
    X(SUB, 2, 0, 1)                       \
    X(MUL, 2, COMMUTATIVE, 1)             \
    X(DIV, 2, 0, 12)                      \
    X(REM, 2, 0, 16)                      \
    X(NEG, 1, 0, 1)                       \
    X(SHL, 2, 0, 1)                       \
    X(SHR, 2, 0, 1)                       \
    X(USHR, 2, 0, 1)                      \
    X(AND, 2, COMMUTATIVE, 1)             \
    X(OR, 2, COMMUTATIVE, 1)              \
    X(XOR, 2, COMMUTATIVE, 1)             \
    X(MIN, 2, COMMUTATIVE, 2)             \
    X(MAX, 2, COMMUTATIVE, 2)             \
    X(EQ, 2, COMMUTATIVE, 1)              \
    X(LT, 2, 0, 1)                        \
    X(LE, 2, 0, 1)                        \
    X(COMPARE, 2, 0, 2)                   \
    X(CONVERT, 1, 0, 1)                   \
    X(CALL, -1, 0, 0)                     \
    X(RANDOM, 0, UNIQUE, 6)               \
    X(UNKNOWN, 0, UNIQUE, 0)              \
    X(REFERENCE, 1, 0, 0)                 \
    X(REGION_OF, 1, 0, 0)                 \
    X(ROW_OF, 1, 0, 0)                    \
    X(NARROW, 1, 0, 0)                    \
    X(STREAM, -1, UNIQUE, 0)              \
    X(NEW, -1, UNIQUE, 12)                \
    X(START, 1, 0, 0)                     \
    X(MARK, 0, UNIQUE, 0)                 \
    X(RELEASE, 1, EFFECT | UNIQUE, 0)     \
    X(LOAD, 1, 0, 1)                      \
    X(STORE, 2, EFFECT | UNIQUE, 1)       \
    X(ACCUMULATE, 2, EFFECT | UNIQUE, 20) \
    X(CHECK, 1, EFFECT, 0)                \
    X(CHECK_INDEX, 2, EFFECT, 0)          \
    X(PARAMETER, 0, UNIQUE, 0)            \
    X(INVOKE, -1, EFFECT | UNIQUE, 8)     \
    X(RESULT, 1, EFFECT | UNIQUE, 0)      \
    X(KEEP, 1, EFFECT | UNIQUE, 0)        \
    X(LAST_OUTPUT, 0, UNIQUE, 0)          \
    X(OUTPUT, 1, EFFECT | UNIQUE, 1)

typedef enum {
#define X(name, operands, traits, cycles) OP_##name,
    OPERATIONS(X)
#undef X
} Op;

typedef struct {
    const char *name;
    int operands, traits, cycles;
} OpInfo;

extern const OpInfo OP_INFO[];

// A method that becomes one operation or one call of a device function.
typedef struct {
    const char *owner, *name, *descriptor;
    Op op;
    const char *function, *header; // for OP_CALL
    int cycles;
} Intrinsic;

typedef struct Block Block;
typedef struct Loop Loop;
typedef struct Value Value;

typedef LIST(Value *) Values;

// The element's work, the operator of a reduction, or a recursive method.
typedef struct {
    int id;
    Block *entry;
    LIST(JavaType) parameters;
    JavaType result;
    bool is_recursive;
} Function;

// A field that the evaluator knows without loading it.
typedef struct {
    const Slot *slot;
    Value *value; // NULL once there have been two
    Block *block;
} KnownField;

struct Value {
    int id;
    Op op;
    JavaType type; // int, long, float, double, reference or void
    Values operands;
    Block *block;
    const Position *position;

    int64_t bits;               // CONSTANT, held as in JavaConstant; a PARAMETER's number
    Slot *slot;                 // INPUT, LOAD, STORE, ACCUMULATE; INVOKE's stack; a variable's NEW
    Region *region;             // LENGTH, REFERENCE, NEW, MARK, RELEASE
    const Intrinsic *intrinsic; // CALL
    int exit;                   // a check's, or where NEW and INVOKE find no room: see Graph.exits
    Targets targets;            // of any reference, or of the one that is stored or output
    union {
        LIST(KnownField) known; // NEW
        struct {
            Function *callee;
            Values saved; // what the caller needs afterwards
            bool is_tail; // the caller is the callee, and only returns the result
        };                // INVOKE
        struct InnerStream *stream;
    };

    Value *replacement; // set by a pass, until graph_apply_replacements
    Value *next_numbered;
    Value *twin;        // links a sine and a cosine that are computed together
    Loop *varies_in;    // the innermost loop around it in which it changes
    bool per_element;   // depends on the element's number
    bool from_memory;   // computed from an array's contents
    bool by_chance;     // depends on a random number
    bool is_first_read; // see find_first_reads
};

typedef enum {
    END_OPEN,
    END_JUMP,
    END_BRANCH, // to successors[0] if the condition is 1; each successor has no other predecessor
    END_RETURN,
    END_EXIT // gives the element to the JVM
} BlockEnd;

struct Block {
    int id;
    Values values; // phis first; a phi has one operand for each predecessor
    LIST(Block *) predecessors;
    BlockEnd end;
    Value *condition;
    Block *successors[2];
    int exit;
    const Position *position; // of its end
    Function *function;       // NULL for the blocks that only join the functions
    Values roots;             // at a loop's header: the references that the code still holds

    Block *dominator;
    int dominance_first, dominance_last; // its subtree, in a numbering of the dominator tree
    Loop *loop;                          // the innermost one
};

struct Loop {
    int id;
    Block *header;
    Loop *parent;
    // Set if the header's test is `counter < limit`, or <=, or their mirror images for a negative step, or an
    // iterator's.
    Value *counter, *start, *limit;
    int64_t step;
    bool includes_limit;
    bool is_spreadable; // the counter is all that one round hands to the next, and only stores come out
};

typedef struct {
    Arena *arena;
    LIST(Block *) blocks; // after graph_order: the reachable ones, in reverse postorder, with id as index
    Values floating;      // each distinct one once
    LIST(Function *) functions;
    LIST(Loop *) loops; // outer ones first
    LIST(Reason) exits; // an exit's number is its index plus one
    int lane_exit;      // for a store to a place that other lanes take for unchanged
    int value_count;
    const Block *sampled_header; // of the plan's loop, if it has one
} Graph;

Block *block_new(Graph *graph);
int block_successor_count(const Block *block);
int block_predecessor_index(const Block *block, const Block *predecessor);
int block_phi_count(const Block *block);
// Also while the graph is being evaluated: a block comes after its dominator.
Block *common_dominator(Block *a, Block *b);
void block_jump(Graph *graph, Block *from, Block *to);
// Makes the two successors.
void block_branch(Graph *graph, Block *from, Value *condition);

// Adds a copy of `contents` to the block. Operands may follow with value_add_operand.
Value *value_append(Graph *graph, Block *block, Value contents);
Value *value_insert(Graph *graph, Block *block, int position, Value contents);
// For a value that is in no block's list.
Value *value_place(Graph *graph, Value *value, Block *block, int position);
int value_position(const Value *value);
void value_add_operand(Graph *graph, Value *value, Value *operand);
Value *value_floating(Graph *graph, Value contents);
Value *value_constant(Graph *graph, JavaType type, int64_t bits);
// To a single object. NULL gives null.
Value *value_reference(Graph *graph, Region *region);
Value *value_zero(Graph *graph, JavaType type);
// Follows replacements.
Value *value_current(Value *value);
bool value_is_integer(const Value *value);
bool value_is_constant(const Value *value, int64_t bits);
// Whether two of these with the same operands always agree.
bool value_is_repeatable(const Value *value);

// The type in which the JVM computes values of this one.
JavaType computing_type(JavaType type);

// Returns the exit's number.
int graph_add_exit(Graph *graph, Reason reason);
// Removes every value that has a replacement, and redirects its uses.
void graph_apply_replacements(Graph *graph);

static inline Value *operand(const Value *value, int index) {
    return value->operands.at[index];
}

#define EACH_VALUE(value, graph)                                                        \
    for (int value##_block = 0; value##_block < (graph)->blocks.count; value##_block++) \
        EACH (value, (graph)->blocks.at[value##_block]->values)
