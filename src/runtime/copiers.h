// The threads that copy between the heap and the device, each with its own staging buffers.
// Used only while the device is claimed.
#pragma once

#include "device/device.h"

enum {
    STAGE_BYTES = 2 << 20
};

// A copier fills or empties one stage while the device works on the other.
typedef struct {
    char *bytes; // pinned
    DeviceQueue *queue;
} Stage;

typedef struct {
    Stage stages[2];
} Copier;

bool copiers_start(Error *error);
int copiers_count(void);
// The calling thread's.
Copier *copiers_own(void);
// Runs `work` on the calling thread and on up to `wanted - 1` others, and waits for those that joined in.
void copiers_run(void (*work)(Copier *, void *context), void *context, size_t wanted);
