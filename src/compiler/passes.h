// The passes over the SSA graph, one file each. compile.c lists them in the order in which they run.
#pragma once

#include "compiler/ir.h"

// fold.c: a simpler value that equals `op(a, b)`, or NULL. `b` is NULL for an operation with one operand.
Value *fold(Graph *graph, Op op, JavaType type, Value *a, Value *b);

// dominators.c
void graph_order(Graph *graph); // drops unreachable blocks, and finds dominators
bool dominates(const Block *above, const Block *below);

// prune_exits.c: code that can only end in an exit becomes that exit.
void prune_exits(Graph *graph);

// simplify.c: removes phis that choose nothing, and values that repeat one that dominates them.
void simplify(Graph *graph);

// dead_code.c: removes unused values, and records in the slots and regions what is still used.
void remove_dead_code(Graph *graph, HeapShape *shape);

// loops.c: finds loops, their counters, and what each value depends on. False if a loop has two entries.
bool find_loops(Graph *graph);
bool loop_contains(const Loop *loop, const Block *block);
bool is_invariant_in(const Value *value, const Loop *loop);

// pair_sines.c: links each sine with a cosine of the same angle.
void pair_sines(Graph *graph);

// verify.c: NULL, or the rule of SSA form that the graph breaks.
const char *verify(const Graph *graph);

// print.c
void print_graph(const Graph *graph, Buffer *text);
