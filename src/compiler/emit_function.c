// Lays blocks out as CUDA C, with the lines of the Java source.
#include "compiler/analysis.h"
#include "compiler/emit.h"
#include "compiler/passes.h"

#include <inttypes.h>

static bool belongs(const Emitter *emitter, const Block *block) {
    return block->function &&
           (emitter->root ? block->function == emitter->root : block->function->is_recursive);
}

bool emit_if_fixed(const Emitter *emitter, const Value *value) {
    Range fixed = emitter->tuning->fixed[value->id];
    if (!range_is_point(fixed)) return false;
    emit_name(emitter->source, value);
    buffer_printf(emitter->source, " = ");
    emit_constant(emitter->source, value->type, fixed.low);
    buffer_printf(emitter->source, "; ");
    return true;
}

static void end_line(Emitter *emitter) {
    if (emitter->position) buffer_printf(emitter->source, "\n");
    emitter->position = NULL;
}

// All the statements of one Java line go on one line, so that `#line` is right for each.
static void start_line(Emitter *emitter, const Position *position) {
    static const Position NOWHERE;
    const Position *place = position ? position_in_users_code(position) : &NOWHERE, *open = emitter->position;
    if (open && open->method == place->method && open->line == place->line) return;
    Buffer *source = emitter->source;
    if (source->size && source->data[source->size - 1] != '\n') buffer_printf(source, "\n");
    emitter->position = place;
    if (place->line > 0 && place->method->owner->source_file) {
        buffer_printf(emitter->source, "#line %d \"", place->line);
        emit_file_name(emitter->source, place->method->owner->source_file);
        buffer_printf(emitter->source, "\"\n");
    }
    buffer_printf(emitter->source, "    ");
}

// A lane starts its own number of steps in, and steps over the other lanes' iterations.
static void emit_phi_operand(Emitter *emitter, const Value *phi, int edge) {
    const Loop *loop = phi->block->loop;
    if (emitter->tuning->tables.of[operand(phi, edge)->id].is_late) {
        emit_table_entry(emitter, operand(phi, edge));
        return;
    }
    if (!loop || loop->counter != phi || !emitter->tuning->spread[loop->id]) {
        emit_name(emitter->source, operand(phi, edge));
        return;
    }
    bool enters = phi->block->predecessors.at[edge]->id < phi->block->id;
    if (enters && loop->step == 1 && !emitter->tuning->has_one_round && !value_is_constant(loop->start, 0)) {
        buffer_printf(emitter->source, "jw_first_round<%s>(launch, lane, ", c_type(phi->type));
        emit_name(emitter->source, loop->start);
        buffer_printf(emitter->source, ")");
        return;
    }
    buffer_printf(emitter->source, "jw_add<%s>(", c_type(phi->type));
    emit_name(emitter->source, enters ? loop->start : phi);
    buffer_printf(emitter->source, ", %s * %" PRId64 ")", enters ? "lane" : "launch.lanes", loop->step);
}

void emit_entering_move(Emitter *emitter, const Value *phi) {
    buffer_printf(emitter->source, "v%d = ", phi->id);
    emit_phi_operand(emitter, phi, !loop_contains(phi->block->loop, phi->block->predecessors.at[1]));
    buffer_printf(emitter->source, "; ");
}

static bool has_copies(const Emitter *emitter, const Value *value) {
    return emitter->bundle && emitter->bundle->varies[value->id];
}

static bool reads_own_phis(const Block *block, int edge) {
    EACH (phi, block->values)
        if ((*phi)->op == OP_PHI && operand(*phi, edge)->op == OP_PHI && operand(*phi, edge)->block == block)
            return true;
    return false;
}

// Phis take their values at once, so if one feeds another they all go through temporaries.
static void emit_some_phi_moves(Emitter *emitter, const Block *to, int edge, bool with_copies) {
    Buffer *source = emitter->source;
    bool indirect = reads_own_phis(to, edge);
    if (indirect) buffer_printf(source, "{ ");
    EACH (phi, to->values) {
        if ((*phi)->op != OP_PHI || has_copies(emitter, *phi) != with_copies) continue;
        buffer_printf(source, indirect ? "auto next%d = " : "v%d = ", (*phi)->id);
        emit_phi_operand(emitter, *phi, edge);
        buffer_printf(source, "; ");
    }
    if (!indirect) return;
    EACH (phi, to->values)
        if ((*phi)->op == OP_PHI && has_copies(emitter, *phi) == with_copies)
            buffer_printf(source, "v%d = next%d; ", (*phi)->id, (*phi)->id);
    buffer_printf(source, "} ");
}

// Those with copies come first, since they may read the others.
static void emit_phi_moves(Emitter *emitter, const Block *from, const Block *to) {
    int edge = block_predecessor_index(to, from);
    bool any_copies = false;
    EACH (phi, to->values) any_copies |= (*phi)->op == OP_PHI && has_copies(emitter, *phi);
    if (any_copies) {
        buffer_printf(emitter->source, emitter->fork ? "{ " : "JW_COPIES { ");
        emit_some_phi_moves(emitter, to, edge, true);
        buffer_printf(emitter->source, "} ");
    }
    emit_some_phi_moves(emitter, to, edge, false);
}

static bool is_hasty_and_innermost(const Emitter *emitter, const Loop *loop) {
    bool has_haste = false;
    EACH_VALUE (value, &emitter->program->graph) {
        if (!loop_contains(loop, (*value)->block)) continue;
        if ((*value)->block->loop != loop) return false;
        has_haste |= emitter->tuning->hasty[(*value)->id];
    }
    return has_haste;
}

static bool is_tiled(const Emitter *emitter, const Loop *loop) {
    return emitter->bundle && loop && loop == emitter->tuning->tiles.loop;
}

// Only a loop that is a statement can be told to unroll. A bundle has few threads, as has a kernel in haste,
// so each must load ahead.
static bool is_statement(const Emitter *emitter, const Loop *loop) {
    const Tuning *tuning = emitter->tuning;
    if (tuning->unrolled[loop->id] || is_tiled(emitter, loop)) return true;
    if (tuning->spread[loop->id] || !loop->counter) return false;
    if (emitter->is_hasty) return is_hasty_and_innermost(emitter, loop);
    if (!emitter->bundle || !emitter->bundle->shared[loop->header->id]) return false;
    EACH (block, emitter->program->graph.blocks)
        if (loop_contains(loop, *block) &&
            (emitter->bundle->forks[(*block)->id] ||
             ((*block)->loop != loop && !loop_has_one_round(tuning, (*block)->loop))))
            return false;
    return true;
}

void emit_goto(const Emitter *emitter, const Block *from, const Block *to) {
    const Loop *loop = to->loop;
    if (emitter->fork && to == emitter->fork->join)
        buffer_printf(emitter->source, "continue;");
    else if (emitter->fork)
        buffer_printf(emitter->source, "goto b%d_%d;", to->id, emitter->fork_id);
    else if (loop && loop->header == to && is_statement(emitter, loop))
        buffer_printf(emitter->source, "goto %s%d;", loop_contains(loop, from) ? "again" : "enter", to->id);
    else
        buffer_printf(emitter->source, "goto b%d;", to->id);
}

static const Block *only_successor(const Emitter *emitter, const Block *block) {
    const Block *next[2] = {one_round_shortcut(emitter->tuning, block)};
    if (is_tiled(emitter, block->loop) && block == block->loop->header)
        return side_of_loop(block->loop, true);
    if (emitter->bundle) return bundle_successors(emitter->tuning, block, next) == 1 ? next[0] : NULL;
    return !next[0] && block->end == END_JUMP ? block->successors[0] : next[0];
}

void emit_doubt_test(const Emitter *emitter) {
    if (emitter->is_hasty) buffer_printf(emitter->source, "if (doubt) return 0; ");
}

static bool may_end_early(const Emitter *emitter, const Loop *loop) {
    const Tuning *tuning = emitter->tuning;
    EACH (each, emitter->program->graph.blocks) {
        const Block *block = *each;
        if (!loop_contains(loop, block)) continue;
        EACH (value, block->values)
            if ((*value)->exit && !tuning->trusted[(*value)->id]) return true;
        if (block == loop->header || block->end != END_BRANCH || value_is_fixed(tuning, block->condition))
            continue;
        if (!loop_contains(loop, block->successors[0]) || !loop_contains(loop, block->successors[1]))
            return true;
    }
    return false;
}

// A wrong value could keep a loop going. One that only its counter ends has its ends when it is entered.
static bool decides_rounds(const Emitter *emitter, const Block *from, const Block *to) {
    const Loop *loop = to->loop;
    if (!emitter->is_hasty || !loop || loop->header != to || emitter->tuning->unrolled[loop->id] ||
        is_tiled(emitter, loop))
        return false;
    return loop_contains(loop, from) ? !loop->counter || may_end_early(emitter, loop) : loop->counter != NULL;
}

// The blocks on the way are written out once more.
static bool emit_if_shortcut(Emitter *emitter, const Block *from) {
    Shortcut path = find_shortcut(from);
    if (!path.end || emitter->bundle) return false;
    for (int at = 1; at < path.count; at++) {
        emit_phi_moves(emitter, path.blocks[at - 1], path.blocks[at]);
        EACH (value, path.blocks[at]->values) emit_placed_value(emitter, *value);
    }
    emit_goto(emitter, path.blocks[path.count - 1], path.end);
    return true;
}

void emit_block_end(Emitter *emitter, const Block *block) {
    Buffer *source = emitter->source;
    start_line(emitter, block->position);
    const Block *next = only_successor(emitter, block);
    if (emit_if_shortcut(emitter, block)) {
        end_line(emitter);
        return;
    }
    if (next) {
        if (decides_rounds(emitter, block, next)) emit_doubt_test(emitter);
        if (!one_round_shortcut(emitter->tuning, block)) emit_phi_moves(emitter, block, next);
        emit_goto(emitter, block, next);
    } else if (block->end == END_BRANCH) {
        buffer_printf(source, "if (");
        emit_name(source, block->condition);
        buffer_printf(source, ") ");
        emit_goto(emitter, block, block->successors[0]);
        buffer_printf(source, " else ");
        emit_goto(emitter, block, block->successors[1]);
    } else if (emitter->fork) {
        buffer_printf(source, "continue;");
    } else if (block->end == END_RETURN && block->function->is_recursive) {
        emit_recursive_return(source, emitter->program, block->function);
    } else {
        buffer_printf(source, "return %d;", block->end == END_EXIT ? block->exit : 0);
    }
    end_line(emitter);
}

bool emit_if_known(const Emitter *emitter, const Value *value) {
    int place = emitter->bundle ? even_place_of(emitter->tuning, value) : -1;
    if (place < 0 && !emitter->tuning->tables.of[value->id].is_stored) return emit_if_fixed(emitter, value);
    buffer_printf(emitter->source, "v%d = ", value->id);
    if (place < 0)
        emit_table_entry(emitter, value);
    else
        buffer_printf(emitter->source, "launch.even_limits[%d]", place);
    buffer_printf(emitter->source, "; ");
    return true;
}

static void emit_guards(const Emitter *emitter, const Value *store) {
    const Graph *graph = &emitter->program->graph;
    EACH_VALUE (load, graph) {
        if ((*load)->op != OP_LOAD || (*load)->slot != store->slot || !emitter->tuning->used[(*load)->id] ||
            !guards_index(graph, emitter->tuning->spread, store, operand(*load, 0)))
            continue;
        buffer_printf(emitter->source, "if (jw_collides(launch, ");
        emit_name(emitter->source, operand(store, 0));
        buffer_printf(emitter->source, ", ");
        emit_name(emitter->source, operand(*load, 0));
        buffer_printf(emitter->source, ")) return %d; ", graph->lane_exit);
    }
}

static void emit_first_read(const Emitter *emitter, const Value *load) {
    buffer_printf(emitter->source, "v%d = jw_read_together<%d>(launch, lane, ", load->id, load->id);
    emit_element(emitter->source, ARGUMENT_DATA, load);
    buffer_printf(emitter->source, "); ");
}

void emit_placed_value(Emitter *emitter, const Value *value) {
    const Tuning *tuning = emitter->tuning;
    Tabulation tabulation = tuning->tables.of[value->id];
    if (value->op == OP_PHI || !tuning->used[value->id] || (emitter->bundle && value->exit) ||
        tabulation.is_late)
        return;
    start_line(emitter, value->position);
    if (has_lasting_effect(value)) emit_doubt_test(emitter);
    if (tuning->aids.guards && value->op == OP_STORE) emit_guards(emitter, value);
    if (emit_if_known(emitter, value) || (emitter->bundle && emit_if_tiled(emitter, value))) return;
    if (emitter->bundle && (value->op == OP_STORE || value->op == OP_OUTPUT))
        emit_bundled_effect(emitter, value);
    else if (tuning->aids.waits && value->is_first_read)
        emit_first_read(emitter, value);
    else if (emitter->is_hasty && tuning->hasty[value->id])
        emit_hasty_statement(emitter->source, value);
    else
        emit_statement(emitter->source, tuning, value, tuning->trusted[value->id]);
}

void emit_block(Emitter *emitter, const Block *block) {
    buffer_printf(emitter->source, emitter->fork ? "b%d_%d:\n" : "b%d:\n", block->id, emitter->fork_id);
    EACH (value, block->values) emit_placed_value(emitter, *value);
    emit_block_end(emitter, block);
}

void emit_variables(const Emitter *emitter) {
    Buffer *source = emitter->source;
    enum {
        PER_LINE = 16
    };
    for (JavaType type = TYPE_INT; type <= TYPE_REFERENCE; type++) {
        int count = 0;
        EACH_VALUE (value, &emitter->program->graph) {
            if ((*value)->type != type || !belongs(emitter, (*value)->block) || has_copies(emitter, *value))
                continue;
            if (count++ % PER_LINE)
                buffer_printf(source, ", v%d", (*value)->id);
            else
                buffer_printf(source, "%s    %s v%d", count > 1 ? ";\n" : "", c_type(type), (*value)->id);
        }
        if (count) buffer_printf(source, ";\n");
    }
}

// The outermost unrolled loop around the block and inside `within`.
static const Loop *unrolled_loop_of(const Emitter *emitter, const Block *block, const Loop *within) {
    const Loop *found = NULL;
    for (const Loop *loop = block->loop; loop != within; loop = loop->parent)
        if (is_statement(emitter, loop)) found = loop;
    return found;
}

void emit_nested_blocks(Emitter *emitter, const Loop *loop, void (*emit)(Emitter *, const Block *)) {
    EACH (each, emitter->program->graph.blocks) {
        const Block *block = *each;
        if (!belongs(emitter, block) || (loop && !loop_contains(loop, block))) continue;
        const Loop *inner = unrolled_loop_of(emitter, block, loop);
        if (!inner) emit(emitter, block);
        if (!inner || inner->header != block) continue;
        buffer_printf(emitter->source, "enter%d: ; ", block->id);
        if (is_tiled(emitter, inner))
            begin_tiled_loop(emitter);
        else
            buffer_printf(emitter->source, "%s for (;;) {\n",
                          emitter->tuning->unrolled[inner->id] ? "JW_UNROLL"
                          : emitter->is_hasty                  ? "JW_UNROLL_HASTILY"
                                                               : "JW_UNROLL_PARTLY");
        emit_nested_blocks(emitter, inner, emit);
        buffer_printf(emitter->source, "again%d: ; }\n", block->id);
        if (is_tiled(emitter, inner)) end_tiled_loop(emitter);
    }
}

// Threads that have parted within the recursion meet again when it returns.
static void emit_recursion(Emitter emitter) {
    emitter.root = NULL;
    buffer_printf(emitter.source,
                  "    auto recurse = [&](int function) -> int {\n    int stack_top = 0, depth = 0;\n");
    emit_variables(&emitter);
    EACH (function, emitter.program->graph.functions)
        if ((*function)->is_recursive)
            buffer_printf(emitter.source, "    if (function == %d) goto b%d;\n", (*function)->id,
                          (*function)->entry->id);
    emit_nested_blocks(&emitter, NULL, emit_block);
    buffer_printf(emitter.source, "    };\n");
}

void begin_body(Emitter *emitter) {
    buffer_printf(emitter->source, " {\n    ");
    EACH (input, emitter->program->graph.floating) emit_if_fixed(emitter, *input);
    buffer_printf(emitter->source, "{\n");
}

void emit_body(Emitter emitter) {
    Buffer *source = emitter.source;
    begin_body(&emitter);
    if (!emitter.root->id) emit_fresh_variables(source, emitter.program, emitter.tuning);
    if (!emitter.root->id && emitter.program->shape.stack) emit_recursion(emitter);
    emit_variables(&emitter);
    emit_nested_blocks(&emitter, NULL, emit_block);
    buffer_printf(source, "}}\n");
}
