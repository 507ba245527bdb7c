// Lays a program out as CUDA C: a function for an element, one for a reduction's operator, and a kernel that
// calls them in the way of its terminal.
#include "compiler/emit.h"

#include <string.h>

static void emit_includes(const Graph *graph, const Tuning *tuning, Buffer *source) {
    if (tuning->has_own_scratch) buffer_printf(source, "#define JW_INTERLEAVED 1\n");
    buffer_printf(source, "#include \"objects.cuh\"\n#include \"terminals.cuh\"\n");
    if (tuning->hasty) buffer_printf(source, "#include \"haste.cuh\"\n");
    if (tuning->bundle.has_tiles) buffer_printf(source, "#include \"tiles.cuh\"\n");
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
        buffer_printf(source,
                      slot->kind == SLOT_DELTAS ? "jw_stripe_of(in.launch, " : "jw_scratch_of(in.launch, ");
    buffer_printf(source, "in.");
    emit_argument_name(source, argument);
    if (!is_parted) return;
    buffer_printf(source, ", in.");
    emit_argument_name(
        source, (Argument){slot_is_pooled(slot) ? ARGUMENT_LENGTH : ARGUMENT_COUNT, NULL, slot->owner});
    buffer_printf(source, ")");
}

// A function of the kernel. After its own parameters it takes all the program's arguments, which a member of
// Work passes on.
typedef struct {
    enum {
        BODY_PLAIN,
        BODY_FILLING,
        BODY_BUNDLE
    } kind;
    const Function *function;
    const char *name, *parameters;
    const char *member, *member_parameters, *passed;
    bool is_hasty;
} Body;

typedef LIST(Body) Bodies;

static Body in_haste(Arena *arena, Body body) {
    body.is_hasty = true;
    body.parameters = arena_printf(arena, "%s, bool &doubt", body.parameters);
    body.member_parameters = arena_printf(arena, "%s, bool &doubt", body.member_parameters);
    body.passed = arena_printf(arena, "%s, doubt", body.passed);
    return body;
}

static Bodies list_bodies(Arena *arena, const Program *program, const Tuning *tuning) {
    const char *output = c_type(program->output), *element = c_type(program->element);
    Body run = {BODY_PLAIN,
                program->graph.functions.at[0],
                "run_element",
                arena_printf(arena, "const jw_launch &launch, %s element, int lane, Yield &output", element),
                tuning->hasty ? "run_carefully" : "run",
                "jlong element, int lane, Yield &output",
                .passed = arena_printf(arena, "in.launch, %s(element), lane, output", element)};
    Bodies bodies = {0};
    PUSH(arena, bodies, run);
    EACH (function, program->graph.functions)
        if ((*function)->id && !(*function)->is_recursive)
            PUSH(arena, bodies,
                 (Body){BODY_PLAIN, *function, "run_operator",
                        arena_printf(arena, "%s f1_parameter0, %s f1_parameter1, %s &f1_result", output,
                                     output, output),
                        "combine", "Output a, Output b, Output &result", .passed = "a, b, result"});
    run.name = "run_in_haste";
    run.member = "run_hastily";
    if (tuning->hasty) PUSH(arena, bodies, in_haste(arena, run));
    if (tuning->tables.count)
        PUSH(arena, bodies,
             (Body){BODY_FILLING, run.function, "fill_rounds",
                    "const jw_launch &launch, const jw_filling &filling", "fill", "const jw_filling &filling",
                    .passed = "in.launch, filling"});
    Body bundle = {BODY_BUNDLE,
                   run.function,
                   "run_bundle",
                   "const jw_launch &launch, const Copies &copies",
                   "run",
                   "const Copies &copies",
                   .passed = "in.launch, copies"};
    if (is_bundled(tuning->bundle))
        PUSH(arena, bodies, tuning->tiles.are_hasty ? in_haste(arena, bundle) : bundle);
    return bodies;
}

static void emit_signature(Buffer *source, const Program *program, const Body *body) {
    buffer_printf(source, "\nJW_INLINE int %s(%s", body->name, body->parameters);
    EACH (argument, program->arguments) {
        buffer_printf(source, ",\n        ");
        emit_declaration(source, *argument, true);
    }
    buffer_printf(source, ")");
}

static void emit_member(Buffer *source, const Program *program, const Body *body) {
    buffer_printf(source, "    JW_INLINE int %s(const Work &in, %s) {\n        return %s(%s", body->member,
                  body->member_parameters, body->name, body->passed);
    EACH (argument, program->arguments) {
        buffer_printf(source, ",\n            ");
        emit_actual_argument(source, *argument);
    }
    buffer_printf(source, ");\n    }\n");
}

static void emit_work(Buffer *source, const Program *program, const Tuning *tuning, Bodies bodies) {
    buffer_printf(source, "\nstruct Work {\n    jw_launch launch;\n");
    EACH (argument, program->arguments) {
        buffer_printf(source, "    alignas(8) ");
        emit_declaration(source, *argument, false);
        buffer_printf(source, ";\n");
    }
    buffer_printf(source, "\n    typedef %s Output;\n    typedef ::Yield Yield;\n", c_type(program->output));
    EACH (body, bodies) emit_member(source, program, body);
    if (tuning->hasty)
        buffer_printf(source,
                      "    JW_INLINE int run(const Work &in, %s) {\n"
                      "        return jw_run_in_haste(in, element, lane, output);\n    }\n",
                      bodies.at[0].member_parameters);
    buffer_printf(source, "};\n");
}

// Left to itself, the device's compiler saves registers for the sake of more threads, and so loads little
// ahead.
static void emit_global(Buffer *source, const char *name, int few_blocks, const char *driver) {
    buffer_printf(source, "\nextern \"C\" __global__ void ");
    if (few_blocks) buffer_printf(source, "__launch_bounds__(JW_BLOCK, %d) ", few_blocks);
    buffer_printf(source, "%s(const Work in) {\n    %s(in);\n}\n", name, driver);
}

static const char *const WAYS[] = {[TERMINAL_EACH] = "jw_each",      [TERMINAL_COLLECT] = "jw_collect",
                                   [TERMINAL_FIND] = "jw_find",      [TERMINAL_COUNT] = "jw_counting",
                                   [TERMINAL_SUM] = "jw_summing",    [TERMINAL_STATISTICS] = "jw_summarising",
                                   [TERMINAL_REDUCE] = "jw_reducing"};

// What an element leaves for the terminal.
static void emit_yield_type(Buffer *source, const Program *program) {
    const char *output = c_type(program->output);
    if (program->has_many_outputs && terminal_folds(program->terminal))
        buffer_printf(source, "\ntypedef jw_outputs<%s, %s, struct Work> Yield;\n", output,
                      WAYS[program->terminal]);
    else
        buffer_printf(source, "\ntypedef jw_output<%s> Yield;\n", output);
}

static void emit_entry_points(Arena *arena, Buffer *source, const Program *program, const Tuning *tuning) {
    const char *way = WAYS[program->terminal];
    if (tuning->tables.count)
        buffer_printf(source, "\nstruct Filling {\n    jw_filling filling;\n    Work work;\n};\n\n"
                              "extern \"C\" __global__ void jw_fill_rounds(const Filling in) {\n"
                              "    Work::fill(in.work, in.filling);\n}\n");
    // While one block fills its tiles, another must have work.
    if (is_bundled(tuning->bundle))
        emit_global(source, "jw_run_bundles", tuning->bundle.has_tiles ? 2 : 1,
                    tuning->tiles.are_hasty ? "jw_each_in_haste<Copies>" : "jw_each_bundle<Copies>");
    if (!terminal_folds(program->terminal)) {
        emit_global(source, "jw_run", tuning->few_blocks, way);
        return;
    }
    emit_global(source, "jw_run", tuning->few_blocks,
                arena_printf(arena, "jw_fold<%s, %d, %s>", way, tuning->batch,
                             tuning->folds_runs ? "true" : "false"));
    emit_global(source, "jw_merge", 0, arena_printf(arena, "jw_merge_totals<%s>", way));
}

static void emit_definition(Arena *arena, Buffer *source, const Program *program, const Tuning *tuning,
                            const Body *body) {
    Emitter emitter = {program, body->function, tuning, source, .is_hasty = body->is_hasty};
    Bundle bundle;
    if (body->kind == BODY_BUNDLE && !find_bundle(arena, &program->graph, tuning, &bundle)) return;
    if (body->kind == BODY_BUNDLE) emitter.bundle = &bundle;
    emit_signature(source, program, body);
    if (emitter.bundle)
        emit_bundle_body(arena, emitter);
    else if (body->kind == BODY_FILLING)
        emit_filling_body(arena, emitter);
    else
        emit_body(emitter);
}

// The entry points come first, so that no `#line` applies to them.
void emit_kernel(Arena *arena, const Program *program, const Tuning *tuning, Buffer *source) {
    emit_includes(&program->graph, tuning, source);
    if (program->terminal == TERMINAL_COLLECT) buffer_printf(source, "#include \"compact.cuh\"\n");
    BundleShape shape = tuning->bundle;
    if (shape.has_tiles)
        buffer_printf(source, "\ntypedef jw_team<%d, %d> Copies;\n", shape.elements, shape.lanes);
    else if (is_bundled(shape))
        buffer_printf(source, "\ntypedef jw_copies<%d, %d, %d> Copies;\n", shape.elements, shape.lanes,
                      shape.spacing);
    emit_row_types(source, program, tuning);
    emit_yield_type(source, program);
    buffer_printf(source, "\n// Each returns 0, or the number of the exit that gives its work to the JVM.");
    Bodies bodies = list_bodies(arena, program, tuning);
    EACH (body, bodies) {
        emit_signature(source, program, body);
        buffer_printf(source, ";\n");
    }
    emit_work(source, program, tuning, bodies);
    emit_entry_points(arena, source, program, tuning);
    EACH (body, bodies) emit_definition(arena, source, program, tuning, body);
}
