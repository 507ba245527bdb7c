// The JVM runs an element that exits from its start, so the device need not work its way to the exit.
// Cutting that work off also keeps the arrays that only it uses from being copied.
#include "compiler/passes.h"

static void mark_predecessors(const Block *block, bool *returns) {
    returns[block->id] = true;
    EACH (predecessor, block->predecessors)
        if (!returns[(*predecessor)->id]) mark_predecessors(*predecessor, returns);
}

// How well an exit explains why a path is lost. A class that is not ready comes first, because the path
// may go on once it is; a fault comes last, because it is seldom the usual way.
typedef enum {
    NO_EXIT,
    THROWN,
    FAULT,
    LASTING,
    PASSING
} Relevance;

static Relevance relevance(const Graph *graph, int exit) {
    if (!exit) return NO_EXIT;
    ReasonKind kind = graph->exits.at[exit - 1].kind;
    if (kind == REASON_NOT_READY) return PASSING;
    return kind == REASON_THROW ? THROWN : reason_is_fault(kind) ? FAULT : LASTING;
}

static void choose_exit(const Graph *graph, Block *block, int other) {
    int loser = other;
    if (relevance(graph, other) > relevance(graph, block->exit)) {
        loser = block->exit;
        block->exit = other;
    }
    if (!loser) return;
    Reason *winner = &graph->exits.at[block->exit - 1];
    if (winner->kind == REASON_NOT_READY && !winner->rival)
        winner->rival = relevance(graph, loser) == LASTING ? loser : graph->exits.at[loser - 1].rival;
}

void prune_exits(Graph *graph) {
    graph_order(graph);
    bool *returns = NEW_ARRAY(graph->arena, bool, graph->blocks.count);
    EACH (block, graph->blocks)
        if ((*block)->end == END_RETURN) mark_predecessors(*block, returns);

    for (int id = graph->blocks.count - 1; id >= 0; id--) {
        Block *block = graph->blocks.at[id];
        if (returns[id]) continue;
        for (int side = 0; side < block_successor_count(block); side++)
            choose_exit(graph, block, block->successors[side]->exit);
    }
    EACH (each, graph->blocks) {
        Block *block = *each;
        if (returns[block->id]) continue;
        if (!block->exit)
            block->exit =
                graph_add_exit(graph, (Reason){.kind = REASON_ENDLESS, .position = block->position});
        block->values.count = 0;
        block->end = END_EXIT;
    }
    graph_order(graph);
}
