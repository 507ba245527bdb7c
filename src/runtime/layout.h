// Where one call's columns, marks, outputs and exits lie in the workspace. All places are offsets.
#pragma once

#include "runtime/census.h"
#include "runtime/transfer.h"
#include "runtime/workspace.h"

typedef struct {
    DeviceAddress data, marks;
    size_t count; // of entries
} ResidentPlace;

typedef struct {
    ResidentPlace resident;
    ArrayPart read, written; // of a live column
    bool is_computed;        // by the kernel, so that it stays on the host
    Column source, destination;
    size_t first_held; // the index of the entry at `data`
    size_t data;       // on the device
    size_t marks;      // from the start of all marks, for written.first
    size_t original;   // on the host
} ColumnPlace;

typedef struct {
    ColumnPlace *columns; // by slot id; all zeroes for other slots
    int copied_count;
    size_t bytes;                          // the most that go up and down, but for the harvest
    size_t harvest_bytes, harvest_objects; // the most outputs and kept objects
    size_t threads;                        // the most in one launch
    bool has_scratch;
    size_t stripes; // of each column of deltas
    size_t mark_count;
    size_t output_marks; // from the start of all marks

    // On the device. All from `kept` to the exit log's status must start as zeroes.
    size_t rounds, given, outputs, compacted, mark_words, kept, groups, large_groups, marks, exit_log;
    size_t host_exit_log, host_given, host_mark_words, host_kept, host_total;
    WorkspaceSize size;
} Layout;

typedef struct {
    const Program *program;
    const Binding *binding;
    const Census *census; // all zeroes if only the sizes matter
    const Footprint *footprints;
    size_t scratch_bytes; // for each thread
    const Tuning *tuning; // of the kernel, if there is one yet
    size_t round_bytes;   // of its loops' tables
    int lanes;
    double cycles;    // of an element
    bool is_resident; // the live columns lie elsewhere
} LayoutNeeds;

static inline bool is_copied(const ColumnPlace *place) {
    return !place->is_computed && (place->read.count || place->written.count);
}

Layout layout_make(Arena *arena, const LayoutNeeds *needs);
