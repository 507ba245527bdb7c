// The way between the host and one device: pinned stages, and queues. One copy uses it at a time.
#pragma once

#include "device/device.h"

typedef enum {
    TRACK_UP,
    TRACK_DOWN,
    TRACK_STEPS, // kernels, which need no stages
    TRACKS
} TrackKind;

enum {
    TRACK_PLACES = 8,
    STAGED_TRACKS = TRACK_STEPS,
    LARGEST_SLICE_BYTES = 256 << 10 // a stage holds one for each copier
};

typedef struct {
    Device *device;
    char *stages;
    char *trays; // for each copier: where it gathers what the JVM hands over, before that goes to a stage
    size_t stage_bytes;
    DeviceQueue *queues[TRACKS][TRACK_PLACES];
} Link;

// Also starts the copiers.
bool link_open(Link *link, Device *device, Error *error);
// Does nothing if it is not open.
void link_close(Link *link);

static inline char *link_stage(const Link *link, TrackKind track, int place) {
    return link->stages + ((size_t)track * TRACK_PLACES + (size_t)place) * link->stage_bytes;
}
