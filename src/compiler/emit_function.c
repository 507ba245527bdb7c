// Lays blocks out as CUDA C, with the lines of the Java source.
#include "compiler/emit.h"
#include "compiler/passes.h"

#include <inttypes.h>

typedef struct {
    const Program *program;
    const Function *root; // NULL for all the recursive ones
    Tuning tuning;
    Buffer *source;
    const Position *position; // of the open line, if there is one
} Emitter;

static bool belongs(const Emitter *emitter, const Block *block) {
    return block->function &&
           (emitter->root ? block->function == emitter->root : block->function->is_recursive);
}

// Returns whether the value is one that this kernel takes for a constant.
static bool emit_if_fixed(const Emitter *emitter, const Value *value) {
    Range fixed = emitter->tuning.fixed[value->id];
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
    end_line(emitter);
    emitter->position = place;
    if (place->line > 0 && place->method->owner->source_file) {
        buffer_printf(emitter->source, "#line %d \"", place->line);
        emit_safely(emitter->source, place->method->owner->source_file, "._-");
        buffer_printf(emitter->source, "\"\n");
    }
    buffer_printf(emitter->source, "    ");
}

// A lane starts its own number of steps in, and steps over the other lanes' iterations.
static void emit_phi_operand(Emitter *emitter, const Value *phi, int edge) {
    const Loop *loop = phi->block->loop;
    if (!loop || loop->counter != phi || !emitter->tuning.spread[loop->id]) {
        emit_name(emitter->source, operand(phi, edge));
        return;
    }
    bool enters = phi->block->predecessors.at[edge]->id < phi->block->id;
    buffer_printf(emitter->source, "jw_add<%s>(", c_type(phi->type));
    emit_name(emitter->source, enters ? loop->start : phi);
    buffer_printf(emitter->source, ", %s * %" PRId64 ")", enters ? "lane" : "launch.lanes", loop->step);
}

static bool reads_own_phis(const Block *block, int edge) {
    EACH (phi, block->values)
        if ((*phi)->op == OP_PHI && operand(*phi, edge)->op == OP_PHI && operand(*phi, edge)->block == block)
            return true;
    return false;
}

// Phis take their values at once, so if one feeds another they all go through temporaries.
static void emit_phi_moves(Emitter *emitter, const Block *from, const Block *to) {
    Buffer *source = emitter->source;
    int edge = block_predecessor_index(to, from);
    bool indirect = reads_own_phis(to, edge);
    if (indirect) buffer_printf(source, "{ ");
    EACH (phi, to->values) {
        if ((*phi)->op != OP_PHI) break;
        buffer_printf(source, indirect ? "auto next%d = " : "v%d = ", (*phi)->id);
        emit_phi_operand(emitter, *phi, edge);
        buffer_printf(source, "; ");
    }
    if (!indirect) return;
    EACH (phi, to->values)
        if ((*phi)->op == OP_PHI) buffer_printf(source, "v%d = next%d; ", (*phi)->id, (*phi)->id);
    buffer_printf(source, "} ");
}

// Where the block leads if that is not what the graph says: a loop of one round is never tested or repeated.
static const Block *shortcut_from(const Emitter *emitter, const Block *block) {
    const Loop *loop = emitter->tuning.has_one_round ? spread_loop_of(emitter->tuning.spread, block) : NULL;
    if (!loop || (block != loop->header && (block->end != END_JUMP || block->successors[0] != loop->header)))
        return NULL;
    Block *const *sides = loop->header->successors;
    return sides[loop_contains(loop, sides[1]) == (block == loop->header)];
}

static void emit_block(Emitter *emitter, const Block *block) {
    Buffer *source = emitter->source;
    buffer_printf(source, "b%d:\n", block->id);
    EACH (value, block->values) {
        if ((*value)->op == OP_PHI) continue;
        start_line(emitter, (*value)->position);
        if (!emit_if_fixed(emitter, *value))
            emit_statement(source, *value, emitter->tuning.trusted[(*value)->id]);
    }
    start_line(emitter, block->position);
    const Block *shortcut = shortcut_from(emitter, block);
    if (shortcut) {
        buffer_printf(source, "goto b%d;", shortcut->id);
    } else if (block->end == END_JUMP) {
        emit_phi_moves(emitter, block, block->successors[0]);
        buffer_printf(source, "goto b%d;", block->successors[0]->id);
    } else if (block->end == END_BRANCH) {
        buffer_printf(source, "if (");
        emit_name(source, block->condition);
        buffer_printf(source, ") goto b%d; else goto b%d;", block->successors[0]->id,
                      block->successors[1]->id);
    } else if (block->end == END_RETURN && block->function->is_recursive) {
        emit_recursive_return(source, emitter->program, block->function);
    } else {
        buffer_printf(source, "return %d;", block->end == END_EXIT ? block->exit : 0);
    }
    end_line(emitter);
}

static void emit_variables(const Emitter *emitter) {
    Buffer *source = emitter->source;
    enum {
        PER_LINE = 16
    };
    for (JavaType type = TYPE_INT; type <= TYPE_REFERENCE; type++) {
        int count = 0;
        EACH_VALUE (value, &emitter->program->graph) {
            if ((*value)->type != type || !belongs(emitter, (*value)->block)) continue;
            if (count++ % PER_LINE)
                buffer_printf(source, ", v%d", (*value)->id);
            else
                buffer_printf(source, "%s    %s v%d", count > 1 ? ";\n" : "", c_type(type), (*value)->id);
        }
        if (count) buffer_printf(source, ";\n");
    }
}

static void emit_blocks(Emitter *emitter) {
    EACH (block, emitter->program->graph.blocks)
        if (belongs(emitter, *block)) emit_block(emitter, *block);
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
    emit_blocks(&emitter);
    buffer_printf(emitter.source, "    };\n");
}

void emit_body(Buffer *source, const Program *program, const Function *root, Tuning tuning) {
    Emitter emitter = {program, root, tuning, source, NULL};
    buffer_printf(source, " {\n    ");
    EACH (input, program->graph.floating) emit_if_fixed(&emitter, *input);
    buffer_printf(source, "{\n");
    if (!root->id) emit_fresh_variables(source, program, tuning);
    if (!root->id && program->shape.stack) emit_recursion(emitter);
    emit_variables(&emitter);
    emit_blocks(&emitter);
    buffer_printf(source, "}}\n");
}
