// Copies arrays between the heap and the device, in slices, on several threads.
// A GPU must be claimed while it is used here.
#pragma once

#include "runtime/gpu.h"
#include "runtime/host.h"

typedef struct {
    ArrayPart read, written; // of one array; either may be empty
    DeviceAddress origin;    // where its element 0 would lie
    // Which elements of `written` really were, from its first on; NULL if all.
    // If there are marks, both parts start at a multiple of 64.
    const uint64_t *marks;
    // Pinned room for the contents of `read`. Needed if the array is both read and written.
    char *original;
} ArrayTransfer;

typedef struct {
    size_t up, down;
} Traffic;

// For a GPU that is starting.
bool transfer_measure_link(Gpu *gpu, Error *error);
// What large copies achieve, from heap to device or back.
double transfer_bytes_per_nano(void);

bool transfer_up(Gpu *gpu, const ArrayTransfer *arrays, int count, Traffic *traffic, Error *error);
// If this fails, every element that was read has its old value, so the JVM can do the work again.
bool transfer_commit(Gpu *gpu, const ArrayTransfer *arrays, int count, Traffic *traffic, Error *error);
// Copies what the array reads, or else what it writes, over another link. Needs no claim.
bool transfer_across(Link *link, const ArrayTransfer *array, Error *error);

enum {
    MAX_STEPS = 16
};

// Work in steps, each of which needs some pieces of the arrays and finishes others.
typedef struct {
    const ArrayTransfer *pieces; // `count` for each step
    int count, steps;
    // On any thread, but one at a time and in order. If `abreast` is above 1 it only puts the work in the
    // queue, and so many steps, up to TRACK_PLACES, may be under way at once.
    bool (*run)(int step, DeviceQueue *queue, void *context);
    void *context;
    int abreast;
} Steps;

typedef struct {
    int steps_done;
    double nanos; // in which some step was under way
} StepsRun;

// Copies up, runs and copies down, all at once. If it fails, restore what the steps that ran have finished.
bool transfer_overlapped(Gpu *gpu, const Steps *steps, StepsRun *run, Traffic *traffic, Error *error);
void transfer_restore(const ArrayTransfer *array);
