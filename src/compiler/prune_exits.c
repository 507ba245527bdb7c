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
static int relevance(const Graph *graph, int exit) {
    if (!exit) return 0;
    ReasonKind kind = graph->exits.at[exit - 1].kind;
    if (kind == REASON_NOT_READY) return 4;
    return kind == REASON_THROW ? 1 : reason_is_fault(kind) ? 2 : 3;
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
            if (relevance(graph, block->successors[side]->exit) > relevance(graph, block->exit))
                block->exit = block->successors[side]->exit;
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
