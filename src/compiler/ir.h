// The SSA form of one element's work: a graph of basic blocks, with every call inlined.
#pragma once

#include "base/buffer.h"
#include "compiler/reasons.h"
#include "compiler/region.h"

enum {
    FLOATING = 1,    // belongs to no block: it is the same throughout an element
    EFFECT = 2,      // stays even if nothing uses it
    COMMUTATIVE = 4, // for integers
};

// name, operands (-1: any number), traits, rough cycles on a CPU core.
// Arithmetic is Java's. Comparisons give the int 0 or 1; COMPARE gives -1, 0 or 1, and -1 for a NaN.
// CHECK exits unless its operand is 1, CHECK_INDEX unless 0 <= index < length.
#define OPERATIONS(X)           \
    X(CONSTANT, 0, FLOATING, 0) \
    X(ELEMENT, 0, FLOATING, 0)  \
    X(INPUT, 0, FLOATING, 0)    \
    X(LENGTH, 0, FLOATING, 0)   \
    X(PHI, -1, 0, 0)            \
    X(ADD, 2, COMMUTATIVE, 1)   \
    X(SUB, 2, 0, 1)             \
    X(MUL, 2, COMMUTATIVE, 1)   \
    X(DIV, 2, 0, 12)            \
    X(REM, 2, 0, 16)            \
    X(NEG, 1, 0, 1)             \
    X(SHL, 2, 0, 1)             \
    X(SHR, 2, 0, 1)             \
    X(USHR, 2, 0, 1)            \
    X(AND, 2, COMMUTATIVE, 1)   \
    X(OR, 2, COMMUTATIVE, 1)    \
    X(XOR, 2, COMMUTATIVE, 1)   \
    X(MIN, 2, COMMUTATIVE, 2)   \
    X(MAX, 2, COMMUTATIVE, 2)   \
    X(EQ, 2, COMMUTATIVE, 1)    \
    X(LT, 2, 0, 1)              \
    X(LE, 2, 0, 1)              \
    X(COMPARE, 2, 0, 2)         \
    X(CONVERT, 1, 0, 1)         \
    X(CALL, -1, 0, 0)           \
    X(LOAD, 1, 0, 1)            \
    X(STORE, 2, EFFECT, 1)      \
    X(CHECK, 1, EFFECT, 0)      \
    X(CHECK_INDEX, 2, EFFECT, 0)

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

struct Value {
    int id;
    Op op;
    JavaType type; // int, long, float, double, reference or void
    LIST(Value *) operands;
    Block *block;
    const Position *position;

    int64_t bits;               // CONSTANT, held as in JavaConstant
    Slot *slot;                 // INPUT, LOAD, STORE
    Region *region;             // LENGTH
    const Intrinsic *intrinsic; // CALL
    int exit;                   // CHECK, CHECK_INDEX: see Graph.exits
    Targets targets;            // any reference

    Value *replacement; // set by a pass, until graph_apply_replacements
    Value *twin;        // links a sine and a cosine that are computed together
    Loop *varies_in;    // the innermost loop around it in which it changes
    bool per_element;   // computed from the element's number
    bool from_memory;   // computed from an array's contents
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
    LIST(Value *) values; // phis first; a phi has one operand for each predecessor
    LIST(Block *) predecessors;
    BlockEnd end;
    Value *condition;
    Block *successors[2];
    int exit;
    const Position *position; // of its end

    Block *dominator;
    int dominance_first, dominance_last; // its subtree, in a numbering of the dominator tree
    Loop *loop;                          // the innermost one
};

struct Loop {
    int id;
    Block *header;
    Loop *parent;
    // Set if the header's test is `counter < limit`, or <=, or their mirror images for a negative step.
    Value *counter, *start, *limit;
    int64_t step;
};

typedef struct {
    Arena *arena;
    LIST(Block *) blocks;   // after graph_order: the reachable ones, in reverse postorder, with id as index
    LIST(Value *) floating; // each distinct one once
    LIST(Loop *) loops;     // outer ones first
    LIST(Reason) exits;     // an exit's number is its index plus one
    int value_count;
} Graph;

Block *block_new(Graph *graph);
int block_successor_count(const Block *block);
int block_predecessor_index(const Block *block, const Block *predecessor);
void block_jump(Graph *graph, Block *from, Block *to);
// Makes the two successors.
void block_branch(Graph *graph, Block *from, Value *condition);

// Adds a copy of `contents` to the block. Operands may follow with value_add_operand.
Value *value_append(Graph *graph, Block *block, Value contents);
void value_add_operand(Graph *graph, Value *value, Value *operand);
Value *value_floating(Graph *graph, Value contents);
Value *value_constant(Graph *graph, JavaType type, int64_t bits);
// NULL gives null.
Value *value_reference(Graph *graph, Region *region);
// Follows replacements.
Value *value_current(Value *value);
bool value_is_integer(const Value *value);
bool value_is_constant(const Value *value, int64_t bits);
// Whether two of these with the same operands always agree.
bool value_is_repeatable(const Value *value);

// The type in which the JVM computes values of this one.
JavaType computing_type(JavaType type);

// Removes every value that has a replacement, and redirects its uses.
void graph_apply_replacements(Graph *graph);

static inline Value *operand(const Value *value, int index) {
    return value->operands.at[index];
}

#define EACH_VALUE(value, graph)                                                        \
    for (int value##_block = 0; value##_block < (graph)->blocks.count; value##_block++) \
        EACH (value, (graph)->blocks.at[value##_block]->values)
