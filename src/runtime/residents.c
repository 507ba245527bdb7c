#include "runtime/residents.h"

#include "runtime/blocks.h"
#include "runtime/copiers.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/grid.h"
#include "runtime/parts.h"
#include "runtime/replay.h"
#include "runtime/rosters.h"
#include "runtime/scope.h"
#include "runtime/tunables.h"

#include <string.h>

enum {
    MAX_RESIDENTS = 192,
    MAX_NOTED_VARIANTS = 32,
    SAVED_SLICE_BYTES = 256 << 10
};

typedef struct {
    // Either a group's contents, or a roster's own column: references, starts or lengths. The contents stay
    // on the host if they are references.
    Group *group;
    const JavaField *field;
    const Roster *roster;
    const Slot *slot;

    ArrayPart whole;
    Column column;
    bool is_written, is_dirty;
    DeviceAddress data, marks; // the packed marks follow the marks
    uint64_t marked;           // names entries that have their marks, or is 0
} Resident;

static Resident residents[MAX_RESIDENTS];
static int resident_count;
static DeviceKernel packer;
static bool has_placed;
static unsigned failed_drains_before; // the first was placed

// Tables are listed only when a call is to reside, so what they cost is known by variant.
static struct {
    const Variant *variant;
    double nanos, loose_nanos;
} noted[MAX_NOTED_VARIANTS];
static int noted_count;
static bool has_lent_object; // the host has read an array of references that a call follows

#define EACH_RESIDENT(resident) \
    for (Resident *resident = residents; resident < residents + resident_count; resident++)

static size_t mark_count(const Resident *resident) {
    size_t count = 0;
    workspace_place(&count, resident->whole.count);
    return count;
}

static bool is_live_column(const Slot *slot) {
    return slot_is_column(slot) && slot->owner->kind != REGION_FRESH;
}

static Resident *add(Resident contents) {
    if (resident_count == MAX_RESIDENTS) return NULL;
    residents[resident_count] = contents;
    return &residents[resident_count++];
}

// `roster` may be NULL for a single array.
static Resident *contents_of(const Binding *binding, const Roster *roster, const Slot *slot) {
    const Region *region = slot->owner;
    int32_t size = column_size(&binding->values, slot);
    Group *group = region->kind == REGION_TABLE
                       ? roster->groups[region->id]
                       : group_of_array(binding->objects[region->id], region->type, size);
    if (!group) return NULL;
    group->is_named = group->is_named || scope_covers(binding, region);
    Resident *resident = NULL;
    EACH_RESIDENT (known)
        if (known->group == group && (!slot->field || known->field->offset == slot->field->offset))
            resident = known;
    if (!resident && (resident = add((Resident){.group = group, .field = slot->field}))) {
        resident->whole = group->root ? (ArrayPart){.array = group->root, .type = slot->type}
                                      : census_part(&roster->census, slot, &resident->column);
        resident->whole.count = (size_t)size;
    }
    if (resident && slot->written) {
        resident->is_written = true;
        group_set_written(group);
    }
    return resident;
}

static Resident *own_column(const Roster *roster, const Slot *slot) {
    EACH_RESIDENT (known)
        if (known->roster == roster && known->slot == slot) return known;
    Resident *resident = add((Resident){.roster = roster, .slot = slot});
    if (!resident) return NULL;
    resident->whole = census_column(&roster->census, slot, &resident->column);
    resident->whole.count = slot->type == TYPE_REFERENCE
                                ? (size_t)range_size(roster->census.links[slot->id].followed)
                                : (size_t)column_size(&roster->binding.values, slot);
    return resident;
}

static double table_nanos(const Assessment *assessment, bool only_loose) {
    const CallValues *values = &assessment->binding.values;
    double bytes = 0, references = 0, rows = 0;
    EACH (each, assessment->binding.shape->slots) {
        const Slot *slot = *each;
        if (!is_live_column(slot) || (slot->owner->kind == REGION_SINGLE && slot->type != TYPE_REFERENCE))
            continue;
        if (only_loose && scope_covers(&assessment->binding, slot->owner)) continue;
        bytes += (double)column_size(values, slot) * (double)type_size(slot->type) * (1 + slot->written);
        if (slot->type == TYPE_REFERENCE) references += column_size(values, slot);
        // What is written is also read once more, as a checkpoint.
        if (!census_has_column(slot))
            rows += (double)values->extents[slot->owner->id].objects * (1 + 2 * slot->written);
    }
    double listing = only_loose ? 0 : assessment->variant->roster_nanos;
    return bytes / transfer_bytes_per_nano() + rows * MOVED_ROW_NANOS / engine.cores +
           (listing > 0 ? listing : references * LISTED_REFERENCE_NANOS / engine.cores);
}

static bool note_tables(const Assessment *assessment) {
    int index = 0;
    while (index < noted_count && noted[index].variant != assessment->variant) index++;
    if (index == MAX_NOTED_VARIANTS) return false;
    noted_count += index == noted_count;
    noted[index].variant = assessment->variant;
    noted[index].nanos = table_nanos(assessment, false);
    noted[index].loose_nanos = scope_is_open() ? table_nanos(assessment, true) : noted[index].nanos;
    return true;
}

bool residents_note(const Assessment *assessment) {
    EACH (slot, assessment->binding.shape->slots)
        if (slot_has_contents(*slot) && (*slot)->owner->kind == REGION_SINGLE &&
            !contents_of(&assessment->binding, NULL, *slot))
            return false;
    return !assessment->variant->program->has_tables || note_tables(assessment);
}

static bool is_loose(const Resident *resident) {
    return resident->group && !resident->group->is_named;
}

static double round_trip_nanos(bool only_loose) {
    double bytes = 0, nanos = 0;
    EACH_RESIDENT (resident)
        if (resident->group && resident->group->root && resident->whole.type != TYPE_REFERENCE &&
            (!only_loose || is_loose(resident)))
            bytes += (double)part_bytes(resident->whole) * (1 + resident->is_written);
    for (int index = 0; index < noted_count; index++)
        nanos += only_loose ? noted[index].loose_nanos : noted[index].nanos;
    return nanos + bytes / transfer_bytes_per_nano();
}

double residents_round_trip_nanos(void) {
    return round_trip_nanos(false);
}

bool residents_are_on_device(void) {
    EACH_RESIDENT (resident)
        if (resident->data) return true;
    return roster_count(NULL);
}

// Each linker has its own description of a field.
static bool is_same_column(const JavaField *a, const JavaField *b) {
    return a && b ? strcmp(a->name, b->name) == 0 : a == b;
}

static bool is_followed_array(JavaObject array) {
    EACH_RESIDENT (resident)
        if (resident->whole.type == TYPE_REFERENCE && resident->group && resident->group->root &&
            group_may_have(resident->group, array))
            return true;
    return false;
}

// Before its tables are listed, a chain guesses that the host has its objects from the calls' own arrays. It
// would otherwise start the device for a loop that can never stay there.
static bool seems_written(JavaObject holder, const JavaField *field) {
    if (!field) has_lent_object = has_lent_object || is_followed_array(holder);
    for (int index = 0; field && has_lent_object && index < noted_count; index++)
        EACH (slot, noted[index].variant->program->shape.slots)
            if (slot_is_marked(*slot) && is_same_column((*slot)->field, field) &&
                engine.host->world->has_class(holder, (*slot)->owner->type))
                return true;
    return false;
}

bool residents_guard(JavaObject holder, const JavaField *field, bool writes) {
    if (!holder) return false;
    EACH_RESIDENT (resident)
        if (resident->group && (writes || resident->is_written) && is_same_column(resident->field, field) &&
            group_may_have(resident->group, holder))
            return true;
    return noted_count && !roster_count(NULL) && seems_written(holder, field);
}

bool residents_hide_inputs(const Binding *binding) {
    if (!roster_count(NULL)) return false;
    EACH (each, binding->shape->slots) {
        const Slot *slot = *each;
        if (slot_is_input(slot) && slot->owner && slot->read &&
            residents_guard(binding->objects[slot->owner->id], slot->field, false))
            return true;
    }
    return false;
}

// The roster was made for an earlier call, which may have reached less of a list.
static bool is_covered(const Assessment *assessment, const Roster *roster, const Slot *slot) {
    ArrayPart read = assessment->layout.columns[slot->id].read;
    return !census_follows(slot) ||
           (double)(read.first + read.count) <= range_size(roster->census.links[slot->id].followed);
}

bool residents_admit(const Assessment *assessment) {
    const Binding *binding = &assessment->binding;
    const Roster *roster = roster_find(assessment->variant, binding);
    EACH (each, binding->shape->slots) {
        const Slot *slot = *each;
        if (slot_has_contents(slot) && !contents_of(binding, roster, slot)) return false;
        if (is_live_column(slot) && census_has_column(slot) &&
            !(own_column(roster, slot) && is_covered(assessment, roster, slot)))
            return false;
    }
    return groups_are_apart() && !residents_hide_inputs(binding);
}

// A flush keeps a copy of all that is written.
static bool could_be_flushed(Error *error) {
    size_t bytes = 0;
    EACH_RESIDENT (resident) bytes += resident->is_written ? part_bytes(resident->whole) : 0;
    return bytes <= workspace_room(fleet_first()).host || fail(error, "out of memory");
}

static bool add_marks(Resident *resident, Error *error) {
    Device *device = fleet_first()->device;
    size_t count = mark_count(resident);
    return blocks_take(MAX(count + count / 8, 1), &resident->marks, error) && could_be_flushed(error) &&
           device->ops->clear(device, fleet_first()->queue, resident->marks, count, error);
}

// The steps of a loop usually write the same entries, which need marking only once.
static DeviceAddress marks_for(Resident *resident, const Assessment *assessment, const Slot *slot) {
    if (!slot->written) return 0;
    uint64_t before = resident->marked;
    resident->marked = name_written_entries(&assessment->ranges, slot);
    return before && before == resident->marked ? 0 : resident->marks;
}

// Another thread's call may have been told that a kernel of this chain has failed.
static bool are_sound(Error *error) {
    return workspace_failed_drains(fleet_first()) == failed_drains_before ||
           fail(error, "an earlier step failed on the device");
}

bool residents_place(Assessment *assessment, Traffic *traffic, Error *error) {
    if (!has_placed) failed_drains_before = workspace_failed_drains(fleet_first());
    has_placed = true;
    if (!are_sound(error)) return false;
    const Binding *binding = &assessment->binding;
    const Roster *roster = roster_find(assessment->variant, binding);
    int uploads = 0;
    assessment->layout = assessment->resident_layout;
    packer = assessment->kernel->loaded[0].pack_marks;
    EACH (each, binding->shape->slots) {
        const Slot *slot = *each;
        if (!is_live_column(slot)) continue;
        Resident *resident =
            census_has_column(slot) ? own_column(roster, slot) : contents_of(binding, roster, slot);
        if (!resident->data) {
            if (!blocks_take(MAX(part_bytes(resident->whole), 1), &resident->data, error)) return false;
            assessment->transfers[uploads++] =
                (ArrayTransfer){.read = resident->whole, .origin = resident->data};
        }
        if (slot->written && !resident->marks && !add_marks(resident, error)) return false;
        resident->is_dirty |= slot->written;
        assessment->layout.columns[slot->id].resident =
            (ResidentPlace){resident->data, marks_for(resident, assessment, slot), resident->whole.count};
    }
    return transfer_up(fleet_first(), assessment->transfers, uploads, traffic, error);
}

static bool save_slice(size_t first, size_t count, void *context) {
    const ArrayTransfer *transfer = context;
    ArrayPart slice = transfer->read;
    slice.first = first;
    slice.count = count;
    return part_read(slice, transfer->original + first * type_size(slice.type));
}

static bool queue_marks(const Resident *resident, char *to, Error *error) {
    Device *device = fleet_first()->device;
    size_t count = mark_count(resident);
    struct jw_pack pack = {(void *)(uintptr_t)resident->marks, (void *)(uintptr_t)(resident->marks + count),
                           count / MARKS_PER_WORD};
    DeviceLaunch launch = grid_launch(packer, MAX(pack.word_count, 1), &pack, sizeof pack);
    return device->ops->launch(device, fleet_first()->queue, &launch, error) &&
           device->ops->download(device, fleet_first()->queue, to, resident->marks + count, count / 8,
                                 error) &&
           device->ops->clear(device, fleet_first()->queue, resident->marks, count, error);
}

// The old contents are saved while the device is still at work. They are the checkpoint of a replay.
bool residents_flush(bool only_loose, Traffic *traffic, double *waited, Error *error) {
    ArrayTransfer transfers[MAX_RESIDENTS];
    size_t saved_bytes = 0, mark_bytes = 0;
    int count = 0;
    EACH_RESIDENT (resident) {
        if (!resident->is_dirty || (only_loose && !is_loose(resident))) continue;
        workspace_place(&saved_bytes, part_bytes(resident->whole));
        mark_bytes += mark_count(resident) / 8;
    }
    Workspace workspace;
    char *saved = blocks_host_memory(saved_bytes);
    if (!saved) return fail(error, "out of memory");
    if (!workspace_reserve_behind(fleet_first(), (WorkspaceSize){.host = mark_bytes}, &workspace, error))
        return false;
    saved_bytes = mark_bytes = 0;
    EACH_RESIDENT (resident) {
        if (!resident->is_dirty || (only_loose && !is_loose(resident))) continue;
        ArrayTransfer *transfer = &transfers[count++];
        *transfer = (ArrayTransfer){resident->whole, resident->whole, resident->data,
                                    (const uint64_t *)(workspace.host + mark_bytes),
                                    saved + workspace_place(&saved_bytes, part_bytes(resident->whole))};
        if (!queue_marks(resident, workspace.host + mark_bytes, error)) return false;
        if (!copiers_share(resident->whole.count, SAVED_SLICE_BYTES / type_size(resident->whole.type),
                           save_slice, transfer))
            return fail(error, "out of memory");
        mark_bytes += mark_count(resident) / 8;
        resident->is_dirty = false;
        resident->marked = 0;
    }
    int64_t start = os_nanos();
    if (!workspace_drain(fleet_first(), error) || !are_sound(error)) return false;
    *waited = os_lap(&start);
    return transfer_commit(fleet_first(), transfers, count, traffic, error);
}

Looseness residents_looseness(void) {
    Looseness found = {.nanos = round_trip_nanos(true)};
    EACH_RESIDENT (resident) {
        size_t bytes = part_bytes(resident->whole);
        if (is_loose(resident)) {
            found.has_loose = true;
            found.placed_bytes += resident->data ? bytes : 0;
        } else if (resident->group) {
            found.has_named = true;
            found.named_dirty_bytes += resident->is_dirty ? bytes : 0;
        }
    }
    // Tables have no residents until they are listed.
    found.has_loose |= found.nanos > 0;
    return found;
}

bool residents_log_loose(bool only_placed) {
    EACH_RESIDENT (resident)
        if (is_loose(resident) && resident->whole.type != TYPE_REFERENCE &&
            (resident->data || !only_placed) && !replay_note_contents(resident->whole))
            return false;
    return true;
}

static void evict(Resident *resident) {
    blocks_give(resident->data);
    blocks_give(resident->marks);
    resident->data = resident->marks = resident->marked = 0;
}

void residents_evict_loose(void) {
    EACH_RESIDENT (resident)
        if (is_loose(resident)) evict(resident);
}

void residents_drop(void) {
    EACH_RESIDENT (resident) evict(resident);
    groups_drop();
    rosters_drop();
    resident_count = noted_count = 0;
    has_lent_object = has_placed = false;
}
