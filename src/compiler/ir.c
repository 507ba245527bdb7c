#include "compiler/ir.h"

#include <string.h>

const OpInfo OP_INFO[] = {
#define X(name, operands, traits, cycles) {#name, operands, traits, cycles},
    OPERATIONS(X)
#undef X
};

Block *block_new(Graph *graph) {
    Block *block = NEW(graph->arena, Block);
    block->id = graph->blocks.count;
    PUSH(graph->arena, graph->blocks, block);
    return block;
}

int block_successor_count(const Block *block) {
    return block->end == END_BRANCH ? 2 : block->end == END_JUMP;
}

int block_predecessor_index(const Block *block, const Block *predecessor) {
    for (int index = 0; index < block->predecessors.count; index++)
        if (block->predecessors.at[index] == predecessor) return index;
    return -1;
}

int block_phi_count(const Block *block) {
    int count = 0;
    while (count < block->values.count && block->values.at[count]->op == OP_PHI) count++;
    return count;
}

Block *common_dominator(Block *a, Block *b) {
    while (a && b && a != b) {
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

void block_jump(Graph *graph, Block *from, Block *to) {
    if (!to->predecessors.count) to->dominator = from;
    from->end = END_JUMP;
    from->successors[0] = to;
    PUSH(graph->arena, to->predecessors, from);
}

void block_branch(Graph *graph, Block *from, Value *condition) {
    from->end = END_BRANCH;
    from->condition = condition;
    for (int side = 0; side < 2; side++) {
        from->successors[side] = block_new(graph);
        from->successors[side]->dominator = from;
        PUSH(graph->arena, from->successors[side]->predecessors, from);
    }
}

static Value *value_new(Graph *graph, const Value *contents) {
    Value *value = arena_copy(graph->arena, contents, sizeof *contents);
    value->id = graph->value_count++;
    return value;
}

Value *value_append(Graph *graph, Block *block, Value contents) {
    return value_insert(graph, block, block->values.count, contents);
}

Value *value_place(Graph *graph, Value *value, Block *block, int position) {
    value->block = block;
    PUSH(graph->arena, block->values, value);
    Value **place = block->values.at + position;
    memmove(place + 1, place, (size_t)(block->values.count - 1 - position) * sizeof *place);
    return *place = value;
}

Value *value_insert(Graph *graph, Block *block, int position, Value contents) {
    return value_place(graph, value_new(graph, &contents), block, position);
}

int value_position(const Value *value) {
    int position = 0;
    while (value->block->values.at[position] != value) position++;
    return position;
}

void value_add_operand(Graph *graph, Value *value, Value *operand) {
    PUSH(graph->arena, value->operands, operand);
}

Value *value_floating(Graph *graph, Value contents) {
    EACH (known, graph->floating) {
        const Value *other = *known;
        if (other->op == contents.op && other->type == contents.type && other->bits == contents.bits &&
            other->slot == contents.slot && other->region == contents.region)
            return *known;
    }
    Value *value = value_new(graph, &contents);
    value->per_element = value->op == OP_ELEMENT;
    PUSH(graph->arena, graph->floating, value);
    return value;
}

Value *value_constant(Graph *graph, JavaType type, int64_t bits) {
    return value_floating(
        graph, (Value){.op = OP_CONSTANT, .type = type, .bits = type == TYPE_INT ? (int32_t)bits : bits});
}

Value *value_reference(Graph *graph, Region *region) {
    Value *value = value_constant(graph, TYPE_REFERENCE, region ? region->id : 0);
    if (!value->targets.regions.count) value->targets = targets_of(graph->arena, region);
    return value;
}

Value *value_zero(Graph *graph, JavaType type) {
    return type == TYPE_REFERENCE ? value_reference(graph, NULL)
                                  : value_constant(graph, computing_type(type), 0);
}

Value *value_current(Value *value) {
    while (value->replacement) value = value->replacement;
    return value;
}

bool value_is_integer(const Value *value) {
    return value->type == TYPE_INT || value->type == TYPE_LONG;
}

bool value_is_constant(const Value *value, int64_t bits) {
    return value->op == OP_CONSTANT && value->bits == bits;
}

bool value_is_repeatable(const Value *value) {
    return !(OP_INFO[value->op].traits & UNIQUE) &&
           !(value->op == OP_LOAD && (value->slot->written || value->slot->owner->kind == REGION_FRESH));
}

JavaType computing_type(JavaType type) {
    return type == TYPE_BOOLEAN || type == TYPE_BYTE || type == TYPE_CHAR || type == TYPE_SHORT ? TYPE_INT
                                                                                                : type;
}

int graph_add_exit(Graph *graph, Reason reason) {
    PUSH(graph->arena, graph->exits, reason);
    return graph->exits.count;
}

void graph_apply_replacements(Graph *graph) {
    EACH (each, graph->blocks) {
        Block *block = *each;
        int kept = 0;
        EACH (value, block->values) {
            if ((*value)->replacement) continue;
            EACH (use, (*value)->operands) *use = value_current(*use);
            block->values.at[kept++] = *value;
        }
        block->values.count = kept;
        if (block->end == END_BRANCH) block->condition = value_current(block->condition);
    }
}
