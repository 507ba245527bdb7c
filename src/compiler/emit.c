// Lays a program out as CUDA C: a function for an element, one for a reduction's operator, and a kernel that
// calls them in the way of its terminal.
#include "compiler/emit.h"

#include <string.h>

static void emit_includes(const Graph *graph, Buffer *source) {
    buffer_printf(source, "#include \"objects.cuh\"\n#include \"terminals.cuh\"\n");
    EACH_VALUE (value, graph) {
        const char *header = (*value)->intrinsic ? (*value)->intrinsic->header : NULL;
        if (header && !strstr(buffer_text(source), header))
            buffer_printf(source, "#include \"%s\"\n", header);
    }
}

static void emit_column_type(Buffer *source, const Slot *slot, bool is_parameter) {
    const char *type = c_type(slot->type);
    if (!is_parameter)
        buffer_printf(source, "%s *", type);
    else if (region_is_scratch(slot->owner))
        buffer_printf(source, "jw_scratch<%s> ", type);
    else if (slot->owner->is_published)
        buffer_printf(source, "volatile %s *", type);
    else
        buffer_printf(source, "%s%s *__restrict__ ", slot->written || slot->owner->is_kept ? "" : "const ",
                      type);
}

static void emit_declaration(Buffer *source, Argument argument, bool is_parameter) {
    switch (argument.kind) {
    case ARGUMENT_PATTERN:
    case ARGUMENT_FIELD: buffer_printf(source, "%s ", c_type(computing_type(argument.slot->type))); break;
    case ARGUMENT_LENGTH:
    case ARGUMENT_COUNT: buffer_printf(source, "int "); break;
    case ARGUMENT_MARKS: buffer_printf(source, "jw_mark *%s", is_parameter ? "__restrict__ " : ""); break;
    case ARGUMENT_DATA: emit_column_type(source, argument.slot, is_parameter); break;
    }
    emit_argument_name(source, argument);
}

// Scratch and deltas are columns for many threads, of which each is given its own part.
static void emit_actual_argument(Buffer *source, Argument argument) {
    const Slot *slot = argument.kind == ARGUMENT_DATA ? argument.slot : NULL;
    bool is_parted = slot && (region_is_scratch(slot->owner) || slot->kind == SLOT_DELTAS);
    if (is_parted)
        buffer_printf(source, slot->kind == SLOT_DELTAS ? "jw_stripe_of(in.launch, " : "jw_scratch_of(");
    buffer_printf(source, "in.");
    emit_argument_name(source, argument);
    if (!is_parted) return;
    buffer_printf(source, ", in.");
    emit_argument_name(
        source, (Argument){slot_is_pooled(slot) ? ARGUMENT_LENGTH : ARGUMENT_COUNT, NULL, slot->owner});
    buffer_printf(source, ")");
}

static void emit_signature(Buffer *source, const Program *program, const Function *function) {
    const char *output = c_type(program->output);
    buffer_printf(source, "\nJW_INLINE int ");
    if (function->id)
        buffer_printf(source, "run_operator(%s f1_parameter0, %s f1_parameter1, %s &f1_result", output,
                      output, output);
    else
        buffer_printf(source,
                      "run_element(const jw_launch &launch, %s element, int lane, jw_output<%s> &output",
                      c_type(program->element), output);
    EACH (argument, program->arguments) {
        buffer_printf(source, ",\n        ");
        emit_declaration(source, *argument, true);
    }
    buffer_printf(source, ")");
}

static void emit_forwarder(Buffer *source, const Program *program, const Function *function) {
    if (function->id)
        buffer_printf(source,
                      "    JW_INLINE int combine(const Work &in, Output a, Output b, Output &result) {\n"
                      "        return run_operator(a, b, result");
    else
        buffer_printf(
            source,
            "    JW_INLINE int run(const Work &in, jlong element, int lane, jw_output<Output> &output) {\n"
            "        return run_element(in.launch, %s(element), lane, output",
            c_type(program->element));
    EACH (argument, program->arguments) {
        buffer_printf(source, ",\n            ");
        emit_actual_argument(source, *argument);
    }
    buffer_printf(source, ");\n    }\n");
}

#define KERNEL(name, driver) \
    "\nextern \"C\" __global__ void " name "(const Work in) {\n    " driver "(in);\n}\n"

static void emit_entry_point(Buffer *source, const Program *program) {
    static const char *const WAYS[] = {
        [TERMINAL_EACH] = "jw_each",      [TERMINAL_COLLECT] = "jw_collect",
        [TERMINAL_FIND] = "jw_find",      [TERMINAL_COUNT] = "jw_counting",
        [TERMINAL_SUM] = "jw_summing",    [TERMINAL_STATISTICS] = "jw_summarising",
        [TERMINAL_REDUCE] = "jw_reducing"};
    buffer_printf(source, "\nstruct Work {\n    jw_launch launch;\n");
    EACH (argument, program->arguments) {
        buffer_printf(source, "    alignas(8) ");
        emit_declaration(source, *argument, false);
        buffer_printf(source, ";\n");
    }
    buffer_printf(source, "\n    typedef %s Output;\n", c_type(program->output));
    EACH (function, program->graph.functions)
        if (!(*function)->is_recursive) emit_forwarder(source, program, *function);
    const char *way = WAYS[program->terminal];
    buffer_printf(source, "};\n");
    if (terminal_folds(program->terminal))
        buffer_printf(source, KERNEL("jw_run", "jw_fold<%s>") KERNEL("jw_merge", "jw_merge_totals<%s>"), way,
                      way);
    else
        buffer_printf(source, KERNEL("jw_run", "%s"), way);
}

// The entry point comes first, so that no `#line` applies to it.
void emit_kernel(const Program *program, Tuning tuning, Buffer *source) {
    emit_includes(&program->graph, source);
    if (program->terminal == TERMINAL_COLLECT) buffer_printf(source, "#include \"compact.cuh\"\n");
    buffer_printf(source, "\n// Each returns 0, or the number of the exit that gives its work to the JVM.");
    EACH (function, program->graph.functions) {
        if ((*function)->is_recursive) continue;
        emit_signature(source, program, *function);
        buffer_printf(source, ";\n");
    }
    emit_entry_point(source, program);
    EACH (function, program->graph.functions) {
        if ((*function)->is_recursive) continue;
        emit_signature(source, program, *function);
        emit_body(source, program, *function, tuning);
    }
}
