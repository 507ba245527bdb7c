#include "runtime/layout.h"

#include "compiler/prelude/launch_layout.h"
#include "runtime/marks.h"

// Starting at a whole word of marks also keeps a warp's loads aligned.
static ArrayPart part_of(JavaObject array, JavaType type, Range indexes) {
    if (range_is_empty(indexes)) return (ArrayPart){array, type, 0, 0};
    size_t first = (size_t)indexes.low / MARKS_PER_WORD * MARKS_PER_WORD;
    return (ArrayPart){array, type, first, (size_t)indexes.high + 1 - first};
}

static ArrayPlace place_array(Layout *layout, JavaObject array, JavaType type, Footprint footprint) {
    size_t size = type_size(type);
    ArrayPart held = part_of(array, type, range_hull(footprint.read, footprint.written));
    ArrayPlace place = {part_of(array, type, footprint.read),
                        part_of(array, type, footprint.written),
                        held.first,
                        workspace_place(&layout->size.device, held.count * size),
                        0,
                        0};
    place.marks = workspace_place(&layout->mark_count, place.written.count);
    if (place.written.count) place.original = workspace_place(&layout->size.host, place.read.count * size);
    layout->bytes += (place.read.count + place.written.count) * size;
    layout->array_count++;
    return place;
}

Layout layout_make(Arena *arena, const Binding *binding, const Footprint *footprints) {
    Layout layout = {.arrays = NEW_ARRAY(arena, ArrayPlace, binding->shape->slots.count)};
    EACH (each, binding->shape->slots) {
        const Slot *slot = *each;
        if (!slot->field && (slot->read || slot->written))
            layout.arrays[slot->id] =
                place_array(&layout, binding->objects[slot->owner->id], slot->type, footprints[slot->id]);
    }
    layout.exit_log = workspace_place(&layout.size.device, sizeof(struct jw_exit_log));
    layout.skipped = workspace_place(&layout.size.device, JW_MAX_EXITS * sizeof(int64_t));
    layout.marks = workspace_place(&layout.size.device, layout.mark_count);
    layout.mark_words = workspace_place(&layout.size.device, layout.mark_count / 8);
    layout.host_exit_log = workspace_place(&layout.size.host, sizeof(struct jw_exit_log));
    layout.host_mark_words = workspace_place(&layout.size.host, layout.mark_count / 8);
    return layout;
}
