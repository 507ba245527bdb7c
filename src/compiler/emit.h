// Writing CUDA C: shared by emit.c, which lays out the kernel, emit_function.c and emit_bundle.c, which lay
// out blocks, and emit_value.c and emit_fresh.c, which spell values.
#pragma once

#include "compiler/compile.h"

// emit_value.c
const char *c_type(JavaType type);
// Copies only the characters that can do no harm in a name or between quotes.
void emit_safely(Buffer *source, const char *text, const char *allowed_punctuation);
// A source file's name as `#line` gives it.
static inline void emit_file_name(Buffer *source, const char *name) {
    emit_safely(source, name, "._-");
}
void emit_argument_name(Buffer *source, Argument argument);
// As an operand: a literal or a variable.
void emit_name(Buffer *source, const Value *value);
void emit_constant(Buffer *source, JavaType type, int64_t bits);
// The entry that a load or store names, or its mark.
void emit_element(Buffer *source, ArgumentKind kind, const Value *access);
// The statement, if any, that gives the value its effect.
void emit_statement(Buffer *source, const Tuning *tuning, const Value *value, bool trusted);
void emit_hasty_statement(Buffer *source, const Value *value);

// emit_fresh.c: what lies in a thread's own memory.
void emit_fresh_variables(Buffer *source, const Program *program, const Tuning *tuning);
void emit_allocation(Buffer *source, const Tuning *tuning, const Value *allocation);
void emit_invoke(Buffer *source, const Value *invoke);
void emit_recursive_return(Buffer *source, const Program *program, const Function *function);

typedef struct {
    const Program *program;
    const Function *root; // NULL for all the recursive ones
    const Tuning *tuning;
    Buffer *source;
    const Position *position; // of the open line, if there is one
    const Bundle *bundle;     // or NULL
    const Fork *fork;         // while one copy's blocks are written
    int fork_id;
    bool is_hasty;
} Emitter;

// emit_function.c: the body of the element's function, with the recursive ones, or of the operator's.
void emit_body(Emitter emitter);
// Returns whether the value is one that this kernel takes for a constant.
bool emit_if_fixed(const Emitter *emitter, const Value *value);
void begin_body(Emitter *emitter);
void emit_variables(const Emitter *emitter);
// Those inside the loop, or all if it is NULL, with each unrolled loop as a statement.
void emit_nested_blocks(Emitter *emitter, const Loop *loop, void (*emit)(Emitter *, const Block *));
void emit_block(Emitter *emitter, const Block *block);
void emit_block_end(Emitter *emitter, const Block *block);
// On the line of its Java source.
void emit_placed_value(Emitter *emitter, const Value *value);
void emit_goto(const Emitter *emitter, const Block *from, const Block *to);
// Comes before each lasting effect.
void emit_doubt_test(const Emitter *emitter);
// For the phi of a loop's header.
void emit_entering_move(Emitter *emitter, const Value *phi);
// Returns whether the value comes from a constant, the launch or a table, and so needs no operands.
bool emit_if_known(const Emitter *emitter, const Value *value);

// emit_rounds.c: the loops' tables.
void emit_row_types(Buffer *source, const Program *program, const Tuning *tuning);
void emit_filling_body(Arena *arena, Emitter emitter);
void emit_table_entry(const Emitter *emitter, const Value *value);

// emit_bundle.c. The body leaves its macros defined, so it must come last.
void emit_bundle_body(Arena *arena, Emitter emitter);
void emit_bundled_values(Emitter *emitter, const Block *block);
// A store or an output of one copy.
void emit_bundled_effect(const Emitter *emitter, const Value *effect);
// Computes before the loop what its first round would.
void emit_early(Emitter *emitter, const Value *value, const Loop *loop);

// emit_tiles.c. The first comes before the bundle's macros.
void emit_tiles(Arena *arena, Emitter *emitter);
bool emit_if_tiled(const Emitter *emitter, const Value *load);
void begin_tiled_loop(Emitter *emitter);
void end_tiled_loop(Emitter *emitter);

static inline void emit_column(Buffer *source, const Slot *slot) {
    emit_argument_name(source, (Argument){ARGUMENT_DATA, slot, slot->owner});
}
