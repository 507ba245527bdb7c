// Lays out the function that runs a bundle. A value with copies is an array, behind a macro of the value's
// name.
#include "compiler/emit.h"
#include "compiler/passes.h"

static bool varies(const Emitter *emitter, const Value *value) {
    return emitter->bundle->varies[value->id];
}

void emit_bundled_effect(const Emitter *emitter, const Value *effect) {
    Buffer *source = emitter->source;
    bool has_stand_ins = emitter->tuning->bundle.has_tiles;
    if (effect->op == OP_OUTPUT) {
        buffer_printf(source, "copies.put<Work::Output>(copy, ");
        emit_name(source, operand(effect, 0));
        buffer_printf(source, "); ");
        return;
    }
    if (has_stand_ins) buffer_printf(source, "if (copies.is_real(copy)) { ");
    emit_statement(source, emitter->tuning, effect, true);
    if (has_stand_ins) buffer_printf(source, "} ");
}

static void emit_own_value(Emitter *emitter, const Value *value) {
    const HeldEntry *held = held_entry_of(emitter->bundle, value);
    if (!held) {
        emit_placed_value(emitter, value);
    } else if (value == held->load) {
        buffer_printf(emitter->source, "v%d = held%d[copy]; ", value->id, value->id);
    } else {
        buffer_printf(emitter->source, "held%d[copy] = ", held->load->id);
        emit_name(emitter->source, operand(value, 1));
        buffer_printf(emitter->source, "; ");
    }
}

// No copy stores before all have loaded, so that their loads are under way together.
void emit_bundled_values(Emitter *emitter, const Block *block) {
    EACH (value, block->values)
        if (!varies(emitter, *value)) emit_placed_value(emitter, *value);
    bool is_open = false;
    EACH (value, block->values) {
        if (!varies(emitter, *value) || (*value)->op == OP_PHI) continue;
        bool stores = (*value)->op == OP_STORE;
        if (!is_open || stores) buffer_printf(emitter->source, "%sJW_COPIES { ", is_open ? "} " : "");
        emit_own_value(emitter, *value);
        is_open = !stores;
        if (stores) buffer_printf(emitter->source, "} ");
    }
    if (is_open) buffer_printf(emitter->source, "} ");
}

void emit_early(Emitter *emitter, const Value *value, const Loop *loop) {
    if (!value->block || !loop_contains(loop, value->block)) return;
    if (value->op == OP_PHI) {
        emit_early(emitter, value->block->loop->start, loop);
        emit_entering_move(emitter, value);
        return;
    }
    EACH (use, value->operands)
        if (even_place_of(emitter->tuning, value) < 0) emit_early(emitter, *use, loop);
    emit_placed_value(emitter, value);
}

static void begin_if_loop_runs(Emitter *emitter, const Loop *loop) {
    emit_early(emitter, loop->limit, loop);
    buffer_printf(emitter->source, "if (");
    emit_name(emitter->source, loop->start);
    buffer_printf(emitter->source, " < ");
    emit_name(emitter->source, loop->limit);
    buffer_printf(emitter->source, ") JW_COPIES { ");
}

static void fetch_held(Emitter *emitter, const HeldEntry *held) {
    begin_if_loop_runs(emitter, held->loop);
    emit_early(emitter, held->load, held->loop);
    buffer_printf(emitter->source, "held%d[copy] = v%d; } ", held->load->id, held->load->id);
}

static void put_held_back(Emitter *emitter, const HeldEntry *held) {
    Value store = *held->store;
    store.operands.at = (Value *[]){operand(&store, 0), (Value *)held->load};
    begin_if_loop_runs(emitter, held->loop);
    buffer_printf(emitter->source, "v%d = held%d[copy]; ", held->load->id, held->load->id);
    emit_doubt_test(emitter);
    emit_bundled_effect(emitter, &store);
    buffer_printf(emitter->source, "} ");
}

static void emit_fork(Emitter *emitter, const Block *branch) {
    const Fork *fork = emitter->fork = emitter->bundle->forks[branch->id];
    emitter->fork_id = branch->id;
    buffer_printf(emitter->source, "JW_COPIES { ");
    emit_block_end(emitter, branch);
    EACH (block, emitter->program->graph.blocks)
        if (fork->blocks[(*block)->id]) emit_block(emitter, *block);
    emitter->fork = NULL;
    buffer_printf(emitter->source, "    } ");
    if (fork->join)
        emit_goto(emitter, branch, fork->join);
    else
        buffer_printf(emitter->source, "return 0;");
    buffer_printf(emitter->source, "\n");
}

static void emit_shared_block(Emitter *emitter, const Block *block) {
    if (!emitter->bundle->shared[block->id]) return;
    buffer_printf(emitter->source, "b%d:\n", block->id);
    EACH (held, emitter->bundle->held)
        if (block->dominator == held->loop->header && !loop_contains(held->loop, block) &&
            block->predecessors.at[0] == block->dominator)
            put_held_back(emitter, held);
    emit_bundled_values(emitter, block);
    EACH (held, emitter->bundle->held)
        if (block == held->loop->header->dominator) fetch_held(emitter, held);
    (emitter->bundle->forks[block->id] ? emit_fork : emit_block_end)(emitter, block);
}

static void emit_copied_variables(const Emitter *emitter) {
    Buffer *source = emitter->source;
    buffer_printf(source, "#define element %s(copies.element_of(copy))\n#define lane copies.lane_of(copy)\n",
                  c_type(emitter->program->element));
    buffer_printf(source, "    const int copy = 0;\n");
    EACH_VALUE (each, &emitter->program->graph) {
        const Value *value = *each;
        if (varies(emitter, value) && value->type != TYPE_VOID)
            buffer_printf(source, "    %s all%d[Copies::count];\n#define v%d all%d[copy]\n",
                          c_type(value->type), value->id, value->id, value->id);
    }
    EACH (held, emitter->bundle->held)
        buffer_printf(source, "    %s held%d[Copies::count];\n", c_type(held->load->slot->type),
                      held->load->id);
}

void emit_bundle_body(Arena *arena, Emitter emitter) {
    begin_body(&emitter);
    emit_variables(&emitter);
    emit_tiles(arena, &emitter);
    emit_copied_variables(&emitter);
    emit_nested_blocks(&emitter, NULL, emit_shared_block);
    buffer_printf(emitter.source, "}}\n");
}
