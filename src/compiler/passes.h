// The passes over the SSA graph, one file each. compile.c lists them in the order in which they run.
#pragma once

#include "compiler/ir.h"

// fold.c: a simpler value that equals `op(a, b)`, or NULL. `b` is NULL for an operation with one operand.
Value *fold(Graph *graph, Op op, JavaType type, Value *a, Value *b);
// An int result is left for the caller to cut down. False for a division by zero.
bool fold_integers(Op op, JavaType type, int64_t a, int64_t b, int64_t *result);

// dominators.c
void graph_order(Graph *graph); // drops unreachable blocks, and finds dominators
bool dominates(const Block *above, const Block *below);
// On every path to the second.
bool comes_before(const Value *first, const Value *second);
// Marks, by block id, those that can run after it.
void mark_later_blocks(const Block *block, bool *is_late);

// prune_exits.c: code that can only end in an exit becomes that exit.
void prune_exits(Graph *graph);

// simplify.c: removes phis, checks and branches that choose nothing, and values that repeat an earlier one.
void simplify(Graph *graph);

// thread_jumps.c: skips merges whose only use is a branch. Returns whether there were any.
bool thread_jumps(Graph *graph);

// dead_code.c: removes unused values, and records in the slots and regions what is still used or kept.
void remove_dead_code(Graph *graph, HeapShape *shape);

// promote.c: turns fields of fresh objects into values. Returns whether there were any.
bool promote_fields(Graph *graph, const HeapShape *shape);

// storage.c. The first needs the loops, and the roots as the evaluator left them. The second comes once it
// is known which regions need memory.
void choose_storage(Graph *graph, const HeapShape *shape);
void settle_storage(Graph *graph, HeapShape *shape);
bool region_resets_at(const Region *region, const Loop *loop);

// flatten_rows.c: comes between those two.
void flatten_rows(Graph *graph, HeapShape *shape);

// sink.c. The first comes between those two as well, and spares `new int[] {i, j}` its loads. The second
// needs the loops, and the storage settled, and returns whether anything moved.
void forward_literal_elements(Graph *graph, const HeapShape *shape);
bool sink_allocations(Graph *graph, const HeapShape *shape);

// loops.c
bool find_loops(Graph *graph); // false if a loop has two entries
void describe_loops(Graph *graph);
bool loop_contains(const Loop *loop, const Block *block);
bool is_invariant_in(const Value *value, const Loop *loop);
// Of a loop that has a counter.
bool runs_in_each_round(const Block *block, const Loop *loop);
// Likewise: where its header leads if it goes on, or if it ends.
const Block *side_of_loop(const Loop *loop, bool goes_on);
// Not counting exits.
bool leaves_loop(const Block *block, const Loop *loop);
// The constant that `next` adds to the counter, or 0.
int64_t step_of(const Value *counter, const Value *next);
// Whether anything but its header or an exit can end it.
bool ends_early(const Graph *graph, const Loop *loop);

// followers.c: needs the loops described, and they must be again if it returns true.
bool derive_followers(Graph *graph);

// dependences.c: finds what each value and exit depends on.
void find_dependences(Graph *graph);
// The next branch above the block that decides whether it runs, not counting the ends of loops; or NULL.
const Block *deciding_branch(const Block *block, const Block *below);

// lane_aids.c: finds the loads that come once, and before any store to their column.
void find_first_reads(Graph *graph, const HeapShape *shape);

// saved_values.c: finds what each recursive call must put on the stack.
void find_saved_values(Graph *graph);

// pair_sines.c: links each sine with a cosine of the same angle.
void pair_sines(Graph *graph);

// deferred_outputs.c: whether the JVM's terminal may see an element's outputs after its end.
bool can_defer_outputs(const Graph *graph, Reason *obstacle);

// verify.c: NULL, or the rule of SSA form that the graph breaks.
const char *verify(const Graph *graph);

// print.c
void print_graph(const Graph *graph, Buffer *text);
