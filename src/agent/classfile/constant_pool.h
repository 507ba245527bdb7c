// A class's constant pool, as it lies in a class file or as JVMTI gives it.
#pragma once

#include "agent/classfile/reader.h"
#include "base/arena.h"

typedef enum {
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20
} ConstantTag;

typedef struct {
    ConstantTag tag;
    uint64_t bits;    // all that follows the tag, as one number
    const char *text; // of UTF8
} Constant;

typedef struct {
    Constant *at;
    int count;
} ConstantPool;

// Reads entries 1 to count - 1. A malformed pool sets the reader's `failed`.
ConstantPool constant_pool_read(Arena *arena, ClassReader *reader, int count);
// Goes from the start of a class file to its access flags, and returns the entries that it has passed.
ClassReader constant_pool_skip(ClassReader *reader);

// A bad index gives an entry with no tag, or an empty string.
Constant constant_at(ConstantPool pool, int index);
const char *constant_text(ConstantPool pool, int index);
const char *constant_class_name(ConstantPool pool, int index);
// For a field, a method or a dynamic call. The owner is the index of a class, or of a bootstrap method.
int constant_member_owner(ConstantPool pool, int index);
const char *constant_member_name(ConstantPool pool, int index);
const char *constant_member_descriptor(ConstantPool pool, int index);
