// The threads that copy between the heap and the device, each with its own staging buffers.
// Only copiers_share may be used without claiming the device.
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
// The JVM delays its exit for threads that are still attached. Callers then copy alone.
void copiers_stop(void);
int copiers_count(void);
// The calling thread's.
Copier *copiers_own(void);
// Runs `work` on the calling thread and on up to `wanted - 1` others, and waits for those that joined in.
void copiers_run(void (*work)(Copier *, void *context), void *context, size_t wanted);
// Works through the items in slices, until one fails. Has help if the copiers have started and are free.
bool copiers_share(size_t items, size_t slice, bool (*work)(size_t first, size_t count, void *context),
                   void *context);
