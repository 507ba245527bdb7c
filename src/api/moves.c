// A small copy goes through its stream's own stage; a large one is shared out among the copiers.
#include "api/moves.h"

#include "api/devices.h"
#include "runtime/copiers.h"
#include "runtime/parts.h"
#include "runtime/transfer.h"

#include <string.h>

enum {
    SMALL_BYTES = 512 << 10
};

static bool heap_failed(ApiCall *call) {
    return api_fail(call, JW_OUT_OF_MEMORY, WHY_PARTS_FAIL);
}

static bool move_small(ApiCall *call, DeviceAddress address, ArrayPart part, bool to_device) {
    ApiStream *stream = call->stream;
    if (!stream->stage && !API_TRY(call, allocate_pinned, SMALL_BYTES, &stream->stage)) return false;
    if (to_device)
        return (part_read(part, stream->stage) || heap_failed(call)) &&
               API_TRY(call, upload, stream->queue, address, stream->stage, part_bytes(part)) &&
               API_TRY(call, wait, stream->queue);
    return API_TRY(call, download, stream->queue, stream->stage, address, part_bytes(part)) &&
           API_TRY(call, wait, stream->queue) && (part_write(part, stream->stage, NULL) || heap_failed(call));
}

static bool move_large(ApiCall *call, DeviceAddress address, ArrayPart part, bool to_device) {
    if (call->stream && !API_TRY(call, wait, call->stream->queue)) return false;
    OpenDevice *open = open_device_of(call->device);
    ArrayTransfer transfer = {.origin = address - part.first * type_size(part.type)};
    *(to_device ? &transfer.read : &transfer.written) = part;
    Error error;
    os_lock(&open->mutex);
    bool moved = (open->link.device || link_open(&open->link, call->device, &error)) &&
                 transfer_across(&open->link, &transfer, &error);
    os_unlock(&open->mutex);
    return api_check(call, moved, &error);
}

static bool move(ApiCall *call, DeviceAddress address, ArrayPart part, bool to_device) {
    if (call->result || !part.count) return !call->result;
    return (call->stream && part_bytes(part) <= SMALL_BYTES ? move_small : move_large)(call, address, part,
                                                                                       to_device);
}

typedef struct {
    ArrayPart part;
    char *pinned;
    bool to_device;
} PinnedMove;

static bool move_pinned_slice(size_t first, size_t count, void *context) {
    const PinnedMove *whole = context;
    ArrayPart slice = whole->part;
    slice.first += first;
    slice.count = count;
    char *bytes = whole->pinned + first * type_size(slice.type);
    return whole->to_device ? part_read(slice, bytes) : part_write(slice, bytes, NULL);
}

// The host's side may be the buffer's own memory, and slices would then overwrite each other's sources.
static bool move_pinned(PinnedMove *whole) {
    ArrayPart part = whole->part;
    char *host = part.column && part.column->kind == COLUMN_BYTES ? part.column->bytes : NULL;
    uintptr_t own = (uintptr_t)whole->pinned, other = (uintptr_t)host;
    if (!host || MAX(own, other) - MIN(own, other) >= part_bytes(part))
        return copiers_share(part.count, SMALL_BYTES / type_size(part.type), move_pinned_slice, whole);
    memmove(whole->to_device ? whole->pinned : host, whole->to_device ? host : whole->pinned,
            part_bytes(part));
    return true;
}

static void move_buffer(ApiCall *call, const ApiBuffer *buffer, size_t offset, ArrayPart part,
                        bool to_device) {
    DeviceAddress address = api_range(call, buffer, offset, part.count);
    if (call->result || !buffer->is_pinned) {
        move(call, address, part, to_device);
        return;
    }
    if (API_TRY(call, wait, call->stream->queue) &&
        !move_pinned(&(PinnedMove){part, (char *)(uintptr_t)address, to_device}))
        heap_failed(call);
}

jw_result api_move(jw_stream stream, jw_buffer handle, size_t offset, ArrayPart part, bool to_device) {
    ApiCall call = {0};
    api_stream(&call, stream);
    const ApiBuffer *buffer = api_buffer(&call, handle, "");
    if (buffer && api_java_type(buffer->type) != part.type)
        api_fail(&call, JW_BAD_ARGUMENT, "the buffer holds %ss, not %ss", api_type_name(buffer->type),
                 type_name(part.type));
    if (buffer) move_buffer(&call, buffer, offset, part, to_device);
    return api_end(&call);
}

static jw_result move_memory(jw_stream stream, jw_buffer handle, size_t offset, void *memory, size_t count,
                             bool to_device) {
    ApiCall call = {0};
    api_stream(&call, stream);
    const ApiBuffer *buffer = api_buffer(&call, handle, "");
    Column column = {.kind = COLUMN_BYTES, .bytes = memory};
    if (buffer && (!count || api_expect(&call, memory, to_device ? "from" : "to")))
        move_buffer(&call, buffer, offset, (ArrayPart){NULL, api_java_type(buffer->type), 0, count, &column},
                    to_device);
    return api_end(&call);
}

jw_result jw_write(jw_stream stream, jw_buffer to, size_t offset, const void *from, size_t count) {
    return move_memory(stream, to, offset, (void *)from, count, true);
}

jw_result jw_read(jw_stream stream, jw_buffer from, size_t offset, void *to, size_t count) {
    return move_memory(stream, from, offset, to, count, false);
}

bool api_upload(ApiCall *call, DeviceAddress to, const void *from, size_t size) {
    Column column = {.kind = COLUMN_BYTES, .bytes = (char *)from};
    return move(call, to, (ArrayPart){NULL, TYPE_BYTE, 0, size, &column}, true);
}

bool api_download(ApiCall *call, void *to, DeviceAddress from, size_t size) {
    Column column = {.kind = COLUMN_BYTES, .bytes = to};
    return move(call, from, (ArrayPart){NULL, TYPE_BYTE, 0, size, &column}, false);
}
