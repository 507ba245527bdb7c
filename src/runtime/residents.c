#include "runtime/residents.h"

#include "runtime/blocks.h"
#include "runtime/copiers.h"
#include "runtime/engine.h"
#include "runtime/parts.h"
#include "runtime/tunables.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_RESIDENTS = 96,
    MAX_LISTINGS = 16,
    SAVED_SLICE_BYTES = 1 << 20,
    SHARED_ROWS = -1,
    MEASURED_ROWS = 1 << 15,
    CLAIMED_SLICE = 2048,
    PACK_THREADS = 256
};

// One variant's census of one arrangement of arrays.
typedef struct {
    const Variant *variant;
    Arena arena;
    Census census;
    Binding binding;
} Listing;

typedef struct {
    // Either the arrays so many levels below a root, or a listing's own column: references, starts, lengths,
    // or a field that is only read.
    JavaObject root;
    int depth;
    const Listing *listing;
    const Slot *slot;

    ArrayPart whole;
    Column column;
    int32_t expected_rows, rows; // the second is 0 until they have been claimed, or SHARED_ROWS
    bool is_written, is_dirty;
    DeviceAddress data, marks; // the packed marks follow the marks
} Resident;

static Resident residents[MAX_RESIDENTS];
static Listing listings[MAX_LISTINGS];
static int resident_count, listing_count;
static JavaObject members; // the set of all claimed arrays
static const Kernel *packer;
static double listing_nanos, nanos_per_row; // in this chain, and in the last that had many rows

#define EACH_RESIDENT(resident) \
    for (Resident *resident = residents; resident < residents + resident_count; resident++)

static size_t mark_count(const Resident *resident) {
    size_t count = 0;
    workspace_place(&count, resident->whole.count);
    return count;
}

static Resident *resident_of(const Binding *binding, const Region *region) {
    int depth = 0;
    const Region *top = region;
    for (; top->kind == REGION_TABLE; top = top->origin->owner) depth++;
    JavaObject root = binding->objects[top->id];
    EACH_RESIDENT (known)
        if (known->root && known->depth == depth && engine.host->world->is_same(known->root, root))
            return known;
    root = resident_count < MAX_RESIDENTS ? engine.host->world->retain(root) : NULL;
    if (!root) return NULL;
    ArrayPart whole = {root, region->type->element, 0, (size_t)binding->values.extents[region->id].entries,
                       NULL};
    residents[resident_count] = (Resident){.root = root,
                                           .depth = depth,
                                           .whole = whole,
                                           .expected_rows = binding->values.extents[region->id].objects};
    return &residents[resident_count++];
}

static bool is_live_column(const Slot *slot) {
    return slot_is_column(slot) && slot->owner->kind != REGION_FRESH;
}

bool residents_note(const Assessment *assessment) {
    EACH (slot, assessment->binding.shape->slots) {
        if (!is_live_column(*slot) || (*slot)->field) continue;
        Resident *resident = resident_of(&assessment->binding, (*slot)->owner);
        if (!resident) return false;
        resident->is_written |= (*slot)->written;
    }
    return true;
}

size_t residents_round_trip_bytes(void) {
    size_t bytes = 0;
    EACH_RESIDENT (resident) bytes += part_bytes(resident->whole) * (1 + resident->is_written);
    return bytes;
}

static double row_count(void) {
    double rows = 0;
    EACH_RESIDENT (resident) rows += resident->expected_rows;
    return rows;
}

double residents_listing_nanos(void) {
    return row_count() * (nanos_per_row > 0 ? nanos_per_row : RESIDENT_ROW_NANOS / engine.cores);
}

bool residents_are_on_device(void) {
    EACH_RESIDENT (resident)
        if (resident->data) return true;
    return false;
}

bool residents_guard(JavaObject array, bool writes) {
    bool has_rows = false;
    EACH_RESIDENT (resident) {
        if (!resident->root || !(writes || resident->is_written)) continue;
        if (!resident->depth && engine.host->world->is_same(resident->root, array)) return true;
        has_rows |= resident->depth && resident->rows;
    }
    return has_rows && engine.host->tables->may_have(members, array);
}

bool residents_guard_field(const JavaField *field) {
    for (const Listing *listing = listings; listing < listings + listing_count; listing++)
        EACH (slot, listing->binding.shape->slots)
            if (is_live_column(*slot) && (*slot)->field && strcmp((*slot)->field->name, field->name) == 0)
                return true;
    return false;
}

typedef struct {
    JavaObject tables;
    int region;
} Claim;

static bool claim_slice(size_t first, size_t count, void *context) {
    const Claim *claim = context;
    return engine.host->tables->claim(members, claim->tables, claim->region, (int32_t)first, (int32_t)count);
}

static bool open_members(void) {
    if (!members) members = engine.host->tables->open(2, NULL);
    return members;
}

// No array may be in two residents, or a change to one copy would miss the other.
static bool claim_root(Resident *resident) {
    if (resident->rows) return resident->rows == 1;
    bool is_own = open_members() && engine.host->tables->hold(members, 1, resident->root) &&
                  claim_slice(0, 1, &(Claim){members, 1});
    resident->rows = is_own ? 1 : SHARED_ROWS;
    return is_own;
}

static bool claim(Resident *resident, const Listing *listing, const Region *region) {
    if (!resident->depth) return claim_root(resident);
    int32_t rows = listing->census.tables[region->id].count;
    size_t entries = (size_t)listing->binding.values.extents[region->id].entries;
    if (resident->rows)
        return resident->rows == rows && resident->whole.count == entries &&
               resident->whole.type == region->type->element;
    if (!open_members()) return false;
    resident->whole =
        census_part(&listing->census, &(Slot){.owner = (Region *)region, .type = region->type->element},
                    &resident->column);
    resident->whole.count = entries;
    bool are_own = copiers_share((size_t)rows, CLAIMED_SLICE, claim_slice,
                                 &(Claim){listing->census.objects, region->id});
    resident->rows = are_own ? rows : SHARED_ROWS;
    return are_own;
}

// The census has followed it, or has found that it is in no table.
static bool is_root(const HeapShape *shape, const Region *region) {
    EACH (other, shape->regions)
        if ((*other)->kind == REGION_TABLE && (*other)->type == region->type && !region_is_array(region))
            return true;
    return region->type->element == TYPE_REFERENCE;
}

static bool has_same_roots(const Listing *listing, const Binding *binding) {
    EACH (region, binding->shape->regions)
        if (is_root(binding->shape, *region) &&
            !engine.host->world->is_same(listing->binding.objects[(*region)->id],
                                         binding->objects[(*region)->id]))
            return false;
    return true;
}

static const Listing *find_listing(const Variant *variant, const Binding *binding) {
    for (const Listing *listing = listings; listing < listings + listing_count; listing++)
        if (listing->variant == variant && has_same_roots(listing, binding)) return listing;
    return NULL;
}

static bool take_census(Listing *listing, const Binding *binding) {
    jmp_buf on_exhausted;
    if (setjmp(on_exhausted)) return false;
    listing->arena.on_exhausted = &on_exhausted;
    bool taken = binding_copy(&listing->binding, &listing->arena, binding) &&
                 census_take(&listing->census, &listing->arena, &listing->binding, NULL);
    listing->arena.on_exhausted = NULL;
    return taken;
}

static const Listing *add_listing(const Variant *variant, const Binding *binding) {
    if (listing_count == MAX_LISTINGS) return NULL;
    Listing *listing = &listings[listing_count++];
    *listing = (Listing){0};
    if (!take_census(listing, binding)) return NULL;
    EACH (region, binding->shape->regions) {
        if ((*region)->kind == REGION_FRESH || !region_is_array(*region) ||
            ((*region)->kind == REGION_SINGLE && (*region)->type->element != TYPE_REFERENCE))
            continue;
        Resident *resident = resident_of(&listing->binding, *region);
        if (!resident || !claim(resident, listing, *region)) return NULL;
    }
    listing->variant = variant;
    return listing;
}

bool residents_list(const Variant *variant, Binding *binding) {
    const Listing *listing = find_listing(variant, binding);
    if (!listing) {
        int64_t start = os_nanos();
        if (!(listing = add_listing(variant, binding))) return false;
        listing_nanos += os_lap(&start);
    }
    EACH (region, binding->shape->regions)
        if ((*region)->kind == REGION_TABLE)
            binding->values.extents[(*region)->id] = listing->binding.values.extents[(*region)->id];
    memcpy(binding->values.listed, listing->binding.values.listed,
           (size_t)binding->shape->slots.count * sizeof(Listed));
    return true;
}

static Resident *own_column(const Listing *listing, const Slot *slot) {
    EACH_RESIDENT (known)
        if (known->listing == listing && known->slot == slot) return known;
    if (resident_count == MAX_RESIDENTS) return NULL;
    Resident *resident = &residents[resident_count++];
    *resident = (Resident){.listing = listing, .slot = slot};
    resident->whole =
        (census_has_column(slot) ? census_column : census_part)(&listing->census, slot, &resident->column);
    resident->whole.count = (size_t)column_size(&listing->binding.values, slot);
    return resident;
}

static bool add_marks(Resident *resident, Error *error) {
    Device *device = engine.device;
    size_t count = mark_count(resident);
    return blocks_take(count + count / 8, &resident->marks, error) &&
           device->ops->clear(device, transfer_queue(), resident->marks, count, error);
}

bool residents_place(Assessment *assessment, Traffic *traffic, Error *error) {
    const Binding *binding = &assessment->binding;
    const Listing *listing = find_listing(assessment->variant, binding);
    int uploads = 0;
    assessment->layout = assessment->resident_layout;
    packer = assessment->kernel;
    EACH (each, binding->shape->slots) {
        const Slot *slot = *each;
        if (!is_live_column(slot)) continue;
        Resident *resident = census_has_column(slot) || slot->field ? own_column(listing, slot)
                                                                    : resident_of(binding, slot->owner);
        if (!resident || (resident->root && !resident->depth && !claim_root(resident)))
            return fail(error, "its arrays are too many, or share rows");
        if (!resident->data) {
            if (!blocks_take(part_bytes(resident->whole), &resident->data, error)) return false;
            assessment->transfers[uploads++] =
                (ArrayTransfer){.read = resident->whole, .origin = resident->data};
        }
        if (slot->written && !resident->marks && !add_marks(resident, error)) return false;
        resident->is_written |= slot->written;
        resident->is_dirty |= slot->written;
        assessment->layout.columns[slot->id].resident = (ResidentPlace){resident->data, resident->marks};
    }
    return transfer_up(assessment->transfers, uploads, traffic, error);
}

static bool save_slice(size_t first, size_t count, void *context) {
    const ArrayTransfer *transfer = context;
    ArrayPart slice = transfer->read;
    slice.first = first;
    slice.count = count;
    return part_read(slice, transfer->original + first * type_size(slice.type));
}

static bool queue_marks(const Resident *resident, char *to, Error *error) {
    Device *device = engine.device;
    size_t count = mark_count(resident);
    struct jw_pack pack = {(void *)(uintptr_t)resident->marks, (void *)(uintptr_t)(resident->marks + count),
                           count / MARKS_PER_WORD};
    DeviceLaunch launch = {packer->pack_marks, (unsigned)(pack.word_count / PACK_THREADS + 1), PACK_THREADS,
                           &pack, sizeof pack};
    return device->ops->launch(device, transfer_queue(), &launch, error) &&
           device->ops->download(device, transfer_queue(), to, resident->marks + count, count / 8, error) &&
           device->ops->clear(device, transfer_queue(), resident->marks, count, error);
}

// The old contents are saved while the device is still at work. They are the checkpoint of a replay.
bool residents_flush(Traffic *traffic, Error *error) {
    ArrayTransfer transfers[MAX_RESIDENTS];
    size_t saved_bytes = 0, mark_bytes = 0;
    int count = 0;
    EACH_RESIDENT (resident) {
        if (!resident->is_dirty) continue;
        workspace_place(&saved_bytes, part_bytes(resident->whole));
        mark_bytes += mark_count(resident) / 8;
    }
    Workspace workspace;
    char *saved = blocks_host_memory(saved_bytes);
    if (!saved) return fail(error, "out of memory");
    if (!workspace_reserve_behind((WorkspaceSize){.host = mark_bytes}, &workspace, error)) return false;
    saved_bytes = mark_bytes = 0;
    EACH_RESIDENT (resident) {
        if (!resident->is_dirty) continue;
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
    }
    return workspace_drain(error) && transfer_commit(transfers, count, traffic, error);
}

void residents_drop(void) {
    if (listing_nanos > 0 && row_count() > MEASURED_ROWS) nanos_per_row = listing_nanos / row_count();
    listing_nanos = 0;
    EACH_RESIDENT (resident) {
        blocks_give(resident->data);
        blocks_give(resident->marks);
        engine.host->world->release(resident->root);
    }
    for (Listing *listing = listings; listing < listings + listing_count; listing++) {
        census_release(&listing->census);
        binding_release(&listing->binding);
        arena_free(&listing->arena);
    }
    engine.host->world->release(members);
    members = NULL;
    resident_count = listing_count = 0;
}
