// Lays a program out as CUDA C: one function for an element, whose lines are the Java source's, and a
// kernel that calls it.
#include "compiler/emit.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Program *program;
    Tuning tuning;
    Buffer *source;
    const Position *position; // of the open line, if there is one
} Emitter;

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
    buffer_printf(emitter->source, ", %s * %" PRId64 ")", enters ? "lane" : "lanes", loop->step);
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

static void emit_block(Emitter *emitter, const Block *block) {
    Buffer *source = emitter->source;
    if (block->id) buffer_printf(source, "b%d:\n", block->id);
    EACH (value, block->values) {
        if ((*value)->op == OP_PHI) continue;
        start_line(emitter, (*value)->position);
        emit_statement(source, *value, emitter->tuning.trusted[(*value)->id]);
    }
    start_line(emitter, block->position);
    if (block->end == END_JUMP) {
        emit_phi_moves(emitter, block, block->successors[0]);
        buffer_printf(source, "goto b%d;", block->successors[0]->id);
    } else if (block->end == END_BRANCH) {
        buffer_printf(source, "if (");
        emit_name(source, block->condition);
        buffer_printf(source, ") goto b%d; else goto b%d;", block->successors[0]->id,
                      block->successors[1]->id);
    } else {
        buffer_printf(source, "return %d;", block->end == END_EXIT ? block->exit : 0);
    }
    end_line(emitter);
}

static void emit_variables(const Graph *graph, Buffer *source) {
    enum {
        PER_LINE = 16
    };
    for (JavaType type = TYPE_INT; type <= TYPE_REFERENCE; type++) {
        int count = 0;
        EACH_VALUE (value, graph) {
            if ((*value)->type != type) continue;
            if (count++ % PER_LINE)
                buffer_printf(source, ", v%d", (*value)->id);
            else
                buffer_printf(source, "%s    %s v%d", count > 1 ? ";\n" : "", c_type(type), (*value)->id);
        }
        if (count) buffer_printf(source, ";\n");
    }
}

static void emit_declaration(Buffer *source, Argument argument, const char *pointer) {
    switch (argument.kind) {
    case ARGUMENT_FIELD: buffer_printf(source, "%s ", c_type(computing_type(argument.slot->type))); break;
    case ARGUMENT_LENGTH: buffer_printf(source, "int "); break;
    case ARGUMENT_MARKS: buffer_printf(source, "jw_mark %s", pointer); break;
    case ARGUMENT_DATA:
        buffer_printf(source, "%s%s %s", argument.slot->written ? "" : "const ", c_type(argument.slot->type),
                      pointer);
        break;
    }
    emit_argument_name(source, argument);
}

static void emit_includes(const Graph *graph, Buffer *source) {
    buffer_printf(source, "#include \"java.cuh\"\n#include \"launch.cuh\"\n");
    EACH_VALUE (value, graph) {
        const char *header = (*value)->intrinsic ? (*value)->intrinsic->header : NULL;
        if (header && !strstr(buffer_text(source), header))
            buffer_printf(source, "#include \"%s\"\n", header);
    }
}

static void emit_element_signature(const Program *program, Buffer *source) {
    buffer_printf(source,
                  "\nstatic __device__ __forceinline__ int run_element(%s element, int lane, int lanes",
                  c_type(program->element));
    EACH (argument, program->arguments) {
        buffer_printf(source, ",\n        ");
        emit_declaration(source, *argument, "*__restrict__ ");
    }
    buffer_printf(source, ")");
}

static void emit_entry_point(const Program *program, Buffer *source) {
    buffer_printf(source, "\nstruct Arguments {\n    jw_launch launch;\n");
    EACH (argument, program->arguments) {
        buffer_printf(source, "    alignas(8) ");
        emit_declaration(source, *argument, "*");
        buffer_printf(source, ";\n");
    }
    buffer_printf(source,
                  "};\n\n"
                  "extern \"C\" __global__ void jw_run(const Arguments in) {\n"
                  "    jlong element;\n"
                  "    int lane;\n"
                  "    if (!jw_claim(in.launch, element, lane)) return;\n"
                  "    int exit = run_element(%s(element), lane, in.launch.lanes",
                  c_type(program->element));
    EACH (argument, program->arguments) {
        buffer_printf(source, ",\n        in.");
        emit_argument_name(source, *argument);
    }
    buffer_printf(source, ");\n    if (exit) jw_record_exit(in.launch, element, exit);\n}\n");
}

// The entry point comes first, so that no `#line` applies to it.
void emit_kernel(const Program *program, Tuning tuning, Buffer *source) {
    emit_includes(&program->graph, source);
    emit_element_signature(program, source);
    buffer_printf(source, ";\n");
    emit_entry_point(program, source);

    buffer_printf(source, "\n// Returns 0, or the number of the exit that gives the element to the JVM.");
    emit_element_signature(program, source);
    buffer_printf(source, " {\n");
    emit_variables(&program->graph, source);
    Emitter emitter = {program, tuning, source, NULL};
    EACH (block, program->graph.blocks) emit_block(&emitter, *block);
    buffer_printf(source, "}\n");
}
