// Writing CUDA C: shared by emit.c, which lays out the kernel, and emit_value.c, which spells each value.
#pragma once

#include "compiler/compile.h"

const char *c_type(JavaType type);
// Copies only the characters that can do no harm in a name or between quotes.
void emit_safely(Buffer *source, const char *text, const char *allowed_punctuation);
void emit_argument_name(Buffer *source, Argument argument);
// As an operand: a literal or a variable.
void emit_name(Buffer *source, const Value *value);
// The statement, if any, that gives the value its effect.
void emit_statement(Buffer *source, const Value *value, bool trusted);
