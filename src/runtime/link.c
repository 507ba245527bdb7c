#include "runtime/link.h"

#include "runtime/copiers.h"
#include "runtime/parts.h"

bool link_open(Link *link, Device *device, Error *error) {
    size_t copiers = (size_t)copiers_start(), stage_bytes = copiers * LARGEST_SLICE_BYTES;
    size_t all_stages = stage_bytes * STAGED_TRACKS * TRACK_PLACES;
    void *stages;
    if (!device->ops->allocate_pinned(device, all_stages + copiers * TRAY_BYTES, &stages, error))
        return false;
    Link opened = {device, stages, (char *)stages + all_stages, .stage_bytes = stage_bytes};
    for (int index = 0; index < TRACKS * TRACK_PLACES; index++) {
        if (device->ops->open_queue(device, &opened.queues[index / TRACK_PLACES][index % TRACK_PLACES],
                                    error))
            continue;
        link_close(&opened);
        return false;
    }
    *link = opened;
    return true;
}

void link_close(Link *link) {
    Device *device = link->device;
    if (!device) return;
    for (int index = 0; index < TRACKS * TRACK_PLACES; index++)
        device->ops->close_queue(device, link->queues[index / TRACK_PLACES][index % TRACK_PLACES]);
    device->ops->release_pinned(device, link->stages);
    link->device = NULL;
}
