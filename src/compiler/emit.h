// Writing CUDA C: shared by emit.c, which lays out the kernel, emit_function.c, which lays out blocks, and
// emit_value.c and emit_fresh.c, which spell values.
#pragma once

#include "compiler/compile.h"

// emit_value.c
const char *c_type(JavaType type);
// Copies only the characters that can do no harm in a name or between quotes.
void emit_safely(Buffer *source, const char *text, const char *allowed_punctuation);
void emit_argument_name(Buffer *source, Argument argument);
// As an operand: a literal or a variable.
void emit_name(Buffer *source, const Value *value);
void emit_constant(Buffer *source, JavaType type, int64_t bits);
// The statement, if any, that gives the value its effect.
void emit_statement(Buffer *source, const Value *value, bool trusted);

// emit_fresh.c: what lies in a thread's own memory.
void emit_fresh_variables(Buffer *source, const Program *program, Tuning tuning);
void emit_allocation(Buffer *source, const Value *allocation);
void emit_invoke(Buffer *source, const Value *invoke);
void emit_recursive_return(Buffer *source, const Program *program, const Function *function);

// emit_function.c: the body of the element's function, with the recursive ones, or of the operator's.
void emit_body(Buffer *source, const Program *program, const Function *root, Tuning tuning);

static inline void emit_column(Buffer *source, const Slot *slot) {
    emit_argument_name(source, (Argument){ARGUMENT_DATA, slot, slot->owner});
}
