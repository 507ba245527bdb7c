// The compiler's picture of the heap. A region stands for objects of one exact class, and a slot for one
// thing that they hold. On the device a slot is a column, and a reference is its region's id in the low half
// and its row in the high half. The picture is also the list of guards: a later call may use the same kernel
// if its objects are connected in the same way.
#pragma once

#include "compiler/lessons.h"
#include "compiler/plan.h"
#include "compiler/targets.h"

typedef enum {
    REGION_SINGLE, // one live object, whose fields are the kernel's arguments
    REGION_TABLE,  // any number of live objects
    REGION_FRESH   // those that one place in the code allocates
} RegionKind;

// Where fresh objects lie.
typedef enum {
    STORAGE_TURNS, // a thread has a few places, and takes one whose object is dead
    STORAGE_STACK, // a thread's objects lie one after another, and are dropped together
    STORAGE_KEPT   // all threads share a table, which becomes objects on the heap
} Storage;

typedef enum {
    SLOT_ROOT, // the plan's head or function
    SLOT_LITERAL,
    SLOT_FIELD,
    SLOT_VARIABLE, // like a field, but made up by the compiler
    SLOT_ELEMENTS, // of all the region's arrays, end to end
    SLOT_STARTS,   // where each array's elements are
    SLOT_LENGTHS,
    SLOT_DELTAS, // what an atomic is to be changed by
    SLOT_MEMORY  // off the heap, behind a buffer or a segment
} SlotKind;

// The stub knows these numbers.
typedef enum {
    DELTA_ADD,
    DELTA_MIN,
    DELTA_MAX
} DeltaKind;

typedef struct Slot {
    SlotKind kind;
    Region *owner; // NULL for a root, a literal or a static field
    JavaField *field;
    int ordinal; // tells roots and variables apart
    JavaObject literal;
    JavaType type;

    int id;
    uint64_t path;   // names the way to it, for lessons
    Targets found;   // where its references lead when a call begins: at most one region for a class
    Targets targets; // those, and what the code stores
    int last_load;   // the evaluation that last relied on its targets
    DeltaKind delta;
    struct {
        struct Slot *address, *size; // fields of the owner
        int bytes_per_size;
        Region *scope; // which could free it, or NULL
    } memory;

    bool read, written; // by the finished code
    bool by_chance;     // may hold something that depends on a random number
} Slot;

struct Region {
    int id; // from 1; null is 0
    RegionKind kind;
    JavaClass *type;
    const char *name; // of the field that first led here
    uint64_t path;
    Slot *origin;             // through which it was first reached
    LIST(JavaObject) samples; // only while compiling
    LIST(Slot *) slots;
    bool is_pool;       // holds all objects of its class
    bool is_nested;     // was reached through an object of its own class
    bool compared;      // the code relies on its objects being in no other region
    bool length_needed; // by the finished code

    // Of a fresh region:
    const struct Lambda *lambda; // if its objects are lambdas; `type` is then their interface
    struct Value *allocation;    // NULL if the finished code has none
    int last_evaluation;
    Storage storage; // if the region is not kept
    bool is_kept;
    bool is_synchronised;        // its locks and atomic operations have been left out
    bool is_published;           // another thread may come across its objects
    LIST(struct Block *) resets; // headers of loops whose every round may drop its objects
    struct {
        int objects, entries;
    } local; // its size, if it lies in the kernel's own variables
};

typedef struct {
    Arena *arena;
    const World *world;
    Linker *linker;
    const Plan *plan; // these two only while compiling
    Lessons *lessons;
    LIST(Region *) regions;
    LIST(Slot *) slots; // each comes after the slot that leads to its owner
    Region *stack;      // of recursive calls, or NULL
} HeapShape;

// What the arena's on_exhausted gets, beside ARENA_EXHAUSTED.
enum {
    COMPILATION_REFUSED = ARENA_EXHAUSTED + 1,
    COMPILATION_LEARNED
};

// Starts the compilation again.
_Noreturn void shape_learn(HeapShape *shape, LessonKind kind, uint64_t subject);

// The slot with the same first five members. NULL if it is a field that cannot be read.
Slot *shape_slot(HeapShape *shape, Slot wanted);
Region *shape_fresh_region(HeapShape *shape, JavaClass *type);
void shape_release_samples(HeapShape *shape);
// NULL if the region has none.
Slot *region_slot(const Region *region, SlotKind kind);

static inline bool region_is_array(const Region *region) {
    return region->type->element != TYPE_VOID;
}

bool region_has_columns(const Region *region);

// Belongs to one thread.
static inline bool region_is_scratch(const Region *region) {
    return region->kind == REGION_FRESH && !region->is_kept;
}

// Has one value throughout a call, which is read before the launch.
static inline bool slot_is_input(const Slot *slot) {
    return !slot->owner || (slot->kind == SLOT_FIELD && slot->owner->kind == REGION_SINGLE);
}

static inline bool slot_is_column(const Slot *slot) {
    return !slot_is_input(slot) && (slot->read || slot->written);
}

// Holds what the host has found, which may follow a pattern.
static inline bool slot_is_listed(const Slot *slot) {
    return slot_is_column(slot) && slot->owner->kind != REGION_FRESH && !slot->written &&
           (slot->type == TYPE_REFERENCE || slot->kind == SLOT_STARTS);
}

// Has an entry for each array element, not for each object.
static inline bool slot_is_pooled(const Slot *slot) {
    return slot->kind == SLOT_ELEMENTS || slot->kind == SLOT_MEMORY ||
           (slot->kind == SLOT_DELTAS && region_is_array(slot->owner));
}

// The kernel notes which entries it writes.
static inline bool slot_is_marked(const Slot *slot) {
    return slot->written && slot->kind != SLOT_DELTAS && slot->owner->kind != REGION_FRESH;
}
