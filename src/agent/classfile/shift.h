// Corrects the tables that follow a method's code for bytes that were put in front of it.
#pragma once

#include "agent/classfile/constant_pool.h"
#include "base/buffer.h"

// `tables` starts at the exception table. False if it holds one that is not known here.
bool shift_code_tables(ConstantPool pool, ClassReader tables, int by, Buffer *out);
