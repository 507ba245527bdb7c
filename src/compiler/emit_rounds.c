// Spells the loops' tables: their rows, the code that fills them, and loads from them.
#include "compiler/emit.h"

// A field cannot have its value's name, which in a bundle is a macro.
static void emit_fields(Buffer *source, const Program *program, const Tuning *tuning, int table,
                        bool are_wide) {
    EACH_VALUE (each, &program->graph) {
        const Value *value = *each;
        if (is_stored_in(&tuning->tables, value, table) &&
            (type_size(value->type) == sizeof(int64_t)) == are_wide)
            buffer_printf(source, "    %s of%d;\n", c_type(value->type), value->id);
    }
}

void emit_row_types(Buffer *source, const Program *program, const Tuning *tuning) {
    for (int number = 0; number < tuning->tables.count; number++) {
        RoundTable table = tuning->tables.at[number];
        buffer_printf(source, "\nstruct alignas(16) Round%d {\n", number);
        emit_fields(source, program, tuning, number, true);
        emit_fields(source, program, tuning, number, false);
        buffer_printf(source, "};\nstatic_assert(sizeof(Round%d) == %d, \"\");\n", number, table.row_bytes);
    }
}

void emit_table_entry(const Emitter *emitter, const Value *value) {
    const RoundTables *tables = &emitter->tuning->tables;
    int number = tables->of[value->id].table;
    buffer_printf(emitter->source, "static_cast<Round%d *>(launch.rounds[%d])[v%d].of%d", number, number,
                  tables->at[number].loop->counter->id, value->id);
}

// What is trusted holds only on the paths that the loop would take, but a pattern holds everywhere.
static void emit_input(const Emitter *emitter, const Value *value) {
    Buffer *source = emitter->source;
    const Tuning *tuning = emitter->tuning;
    if (emit_if_fixed(emitter, value)) return;
    if (!is_really_loaded(tuning, value)) {
        Value alone = *value;
        alone.twin = NULL;
        emit_statement(source, tuning, &alone,
                       tuning->trusted[value->id] && (value->op == OP_LOAD || value->op == OP_ROW_OF));
        return;
    }
    buffer_printf(source, "v%d = jw_load_if_held(", value->id);
    emit_column(source, value->slot);
    buffer_printf(source, ", ");
    emit_name(source, operand(value, 0));
    buffer_printf(source, ", filling.held[%d]); ", round_source_of(&tuning->tables, value->slot));
}

static void emit_filling(Arena *arena, const Emitter *emitter, int number) {
    Buffer *source = emitter->source;
    const Graph *graph = &emitter->program->graph;
    RoundTable table = emitter->tuning->tables.at[number];
    const bool *inputs = round_table_inputs(arena, graph, emitter->tuning, number);
    buffer_printf(source, "    if (int(jw_thread()) < filling.rows[%d].count) {\n", number);
    buffer_printf(source, "        v%d = filling.rows[%d].first + int(jw_thread());\n",
                  table.loop->counter->id, number);
    EACH_VALUE (each, graph) {
        const Value *value = *each;
        if (!inputs[value->id] || value == table.loop->counter) continue;
        buffer_printf(source, "        ");
        emit_input(emitter, value);
        if (is_stored_in(&emitter->tuning->tables, value, number)) {
            emit_table_entry(emitter, value);
            buffer_printf(source, " = v%d;", value->id);
        }
        buffer_printf(source, "\n");
    }
    buffer_printf(source, "    }\n");
}

void emit_filling_body(Arena *arena, Emitter emitter) {
    begin_body(&emitter);
    emit_variables(&emitter);
    for (int number = 0; number < emitter.tuning->tables.count; number++)
        emit_filling(arena, &emitter, number);
    buffer_printf(emitter.source, "    return 0;\n}}\n");
}
