// Where one call's arrays, marks and exits lie in the workspace. All places are offsets.
#pragma once

#include "runtime/binding.h"
#include "runtime/transfer.h"
#include "runtime/workspace.h"

typedef struct {
    ArrayPart read, written;
    size_t first_held; // the index of the element at `data`
    size_t data;       // on the device
    size_t marks;      // from the start of all marks, for written.first
    size_t original;   // on the host
} ArrayPlace;

typedef struct {
    ArrayPlace *arrays; // by slot id; all zeroes for other slots
    int array_count;
    size_t bytes; // the most that go up and down
    size_t mark_count;
    size_t exit_log, skipped, marks, mark_words; // on the device
    size_t host_exit_log, host_mark_words;
    WorkspaceSize size;
} Layout;

Layout layout_make(Arena *arena, const Binding *binding, const Footprint *footprints);
