#include "agent/classfile/shift.h"

#include "agent/classfile/writer.h"

#include <string.h>

// The first byte of a stack map frame, and of a type in it.
enum {
    FRAME_ONE_ITEM = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_ITEM_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251,
    FRAME_FULL = 255,
    ITEM_OBJECT = 7,
    ITEM_UNINITIALISED = 8
};

static void shift_types(ClassReader *in, int count, int by, Buffer *out) {
    for (; count > 0 && !in->failed; count--) {
        uint64_t tag = read_number(in, 1);
        write_number(out, tag, 1);
        if (tag == ITEM_OBJECT) copy_u2(in, out);
        if (tag == ITEM_UNINITIALISED) write_u2(out, read_u2(in) + by);
    }
}

// Frames give their distance from the one before, so only the first moves. All are written in the long form.
static void shift_frames(ClassReader *in, int by, Buffer *out) {
    int count = copy_u2(in, out);
    for (int frame = 0; frame < count && !in->failed; frame++) {
        int kind = (int)read_number(in, 1);
        int distance = kind < FRAME_RESERVED ? kind % FRAME_ONE_ITEM : read_u2(in);
        if (kind < FRAME_RESERVED)
            kind = kind < FRAME_ONE_ITEM ? FRAME_SAME_EXTENDED : FRAME_ONE_ITEM_EXTENDED;
        in->failed |= kind < FRAME_ONE_ITEM_EXTENDED;
        write_number(out, (uint64_t)kind, 1);
        write_u2(out, distance + (frame == 0 ? by : 0));
        if (kind == FRAME_FULL) {
            shift_types(in, copy_u2(in, out), by, out);
            shift_types(in, copy_u2(in, out), by, out);
        } else {
            shift_types(in, kind == FRAME_ONE_ITEM_EXTENDED ? 1 : kind - FRAME_SAME_EXTENDED, by, out);
        }
    }
}

// A row starts with `offsets` offsets into the code.
static void shift_rows(ClassReader *in, int offsets, int others, int by, Buffer *out) {
    for (int rows = copy_u2(in, out); rows > 0 && !in->failed; rows--)
        for (int column = 0; column < offsets + others; column++)
            write_u2(out, read_u2(in) + (column < offsets ? by : 0));
}

bool shift_code_tables(ConstantPool pool, ClassReader tables, int by, Buffer *out) {
    shift_rows(&tables, 3, 1, by, out);
    for (int count = copy_u2(&tables, out); count > 0 && !tables.failed; count--) {
        const char *name = constant_text(pool, copy_u2(&tables, out));
        ClassReader table = read_bytes(&tables, read_number(&tables, 4));
        size_t start = begin_attribute(out);
        if (strcmp(name, "StackMapTable") == 0)
            shift_frames(&table, by, out);
        else if (strcmp(name, "LineNumberTable") == 0)
            shift_rows(&table, 1, 1, by, out);
        else if (strcmp(name, "LocalVariableTable") == 0 || strcmp(name, "LocalVariableTypeTable") == 0)
            shift_rows(&table, 1, 4, by, out);
        if (table.failed || table.at != table.end) return false;
        end_attribute(out, start);
    }
    return !tables.failed;
}
