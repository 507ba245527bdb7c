// Puts the blocks in reverse postorder and finds their dominators, by iterating to a fixed point.
#include "compiler/passes.h"

// A block's second successor is visited first, so that the first comes first in the final order.
static void visit(Block *block, bool *reached, Block **order, int *unplaced) {
    reached[block->id] = true;
    for (int side = block_successor_count(block) - 1; side >= 0; side--)
        if (!reached[block->successors[side]->id]) visit(block->successors[side], reached, order, unplaced);
    order[--*unplaced] = block;
}

static void forget_unreached_predecessors(Block *block, const bool *reached) {
    int kept = 0;
    for (int index = 0; index < block->predecessors.count; index++) {
        if (!reached[block->predecessors.at[index]->id]) continue;
        EACH (phi, block->values)
            if ((*phi)->op == OP_PHI) (*phi)->operands.at[kept] = operand(*phi, index);
        block->predecessors.at[kept++] = block->predecessors.at[index];
    }
    block->predecessors.count = kept;
    EACH (phi, block->values)
        if ((*phi)->op == OP_PHI) (*phi)->operands.count = kept;
}

static void find_dominators(Graph *graph) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int id = 1; id < graph->blocks.count; id++) {
            Block *block = graph->blocks.at[id], *dominator = NULL;
            EACH (predecessor, block->predecessors)
                if ((*predecessor)->dominator || (*predecessor)->id == 0)
                    dominator = dominator ? common_dominator(dominator, *predecessor) : *predecessor;
            changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

// Gives each subtree of the dominator tree a run of consecutive numbers.
static void number_dominator_tree(Graph *graph) {
    int *descendants = NEW_ARRAY(graph->arena, int, graph->blocks.count);
    for (int id = graph->blocks.count - 1; id > 0; id--)
        descendants[graph->blocks.at[id]->dominator->id] += descendants[id] + 1;
    EACH (each, graph->blocks) {
        Block *block = *each;
        block->dominance_first = block->dominance_last =
            block->dominator ? block->dominator->dominance_last + 1 : 0;
        if (block->dominator) block->dominator->dominance_last += descendants[block->id] + 1;
    }
}

void graph_order(Graph *graph) {
    int count = graph->blocks.count, unplaced = count;
    bool *reached = NEW_ARRAY(graph->arena, bool, count);
    Block **order = NEW_ARRAY(graph->arena, Block *, count);
    visit(graph->blocks.at[0], reached, order, &unplaced);
    for (int at = unplaced; at < count; at++) forget_unreached_predecessors(order[at], reached);
    graph->blocks.count = count - unplaced;
    for (int id = 0; id < graph->blocks.count; id++) {
        Block *block = graph->blocks.at[id] = order[unplaced + id];
        block->id = id;
        block->dominator = NULL;
    }
    find_dominators(graph);
    number_dominator_tree(graph);
    EACH (block, graph->blocks)
        if (!(*block)->function && (*block)->dominator) (*block)->function = (*block)->dominator->function;
}

bool dominates(const Block *above, const Block *below) {
    return above->dominance_first <= below->dominance_first &&
           below->dominance_first <= above->dominance_last;
}

bool comes_before(const Value *first, const Value *second) {
    return first->block == second->block ? value_position(first) < value_position(second)
                                         : dominates(first->block, second->block);
}

void mark_later_blocks(const Block *block, bool *is_late) {
    for (int side = 0; side < block_successor_count(block); side++) {
        const Block *next = block->successors[side];
        if (is_late[next->id]) continue;
        is_late[next->id] = true;
        mark_later_blocks(next, is_late);
    }
}
