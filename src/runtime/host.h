// What the runtime needs from the JVM. The agent provides it.
#pragma once

#include "base/buffer.h"
#include "compiler/region.h"

// Where entries lie, if not in one array of primitives.
typedef struct {
    enum {
        COLUMN_BYTES,  // in jwarp's own memory, at `bytes`
        COLUMN_MEMORY, // off the heap, at the address `offset`
        COLUMN_FIELD,  // in the field at `offset` of a table's objects
        COLUMN_LOOSE,  // a table's objects themselves
        COLUMN_ROWS,   // in a table's arrays, each from its start
        COLUMN_MOVER   // wherever `array`, a mover of the Java API, finds them
    } kind;
    int region;
    int64_t offset;
    char *bytes;           // where entry `offset` lies
    const int32_t *starts; // one more than there are rows
    int32_t rows;
} Column;

// Entries that are already known to exist. A reference is held as on the device.
typedef struct {
    JavaObject array; // or, for a column of a table, the tables
    JavaType type;
    size_t first, count;
    const Column *column; // or NULL
} ArrayPart;

typedef struct {
    char class_name[256], method[128], file[128];
    int line;
} SourcePlace;

// The stub knows these numbers, and the layout of a view.
enum {
    REGION_BITS = 15,
    REGION_MASK = (1 << REGION_BITS) - 1,
    REFERENCE_IS_NEW = 1 << 2 * REGION_BITS
};
#define REFERENCE_IS_CANDIDATE ((int64_t)1 << 31)

// What a visit does with an object and its unfinished reference.
typedef enum {
    VISIT_TO_CLASSIFY, // sets the region, and in the high half the identity hash
    VISIT_TO_VERIFY, // accepts a candidate if it is that object. The region that was wanted is in the middle
    VISIT_TO_PLACE,  // puts a new object in its row, and notes an array's length
    VISIT_TO_HASH    // sets it to the identity hash
} VisitKind;

typedef enum {
    VISITED = 0,
    VISITED_NEW_CLASS = -1, // `surprise` gives the object, here and below
    VISITED_SHARED = -2,    // it is in another table
    VISIT_FAILED = -3
} Visited;

typedef struct {
    int32_t *lengths; // NULL unless it holds arrays
    int64_t hashes;   // whether to classify with them
} TableView;

typedef struct {
    JavaObject tables;
    int region;
    int32_t first, count;
} TableRows;

// The host's side of a census: arrays of objects, by region.
typedef struct {
    // Takes some tens of milliseconds, and makes the rest much faster the first few times.
    void (*warm_up)(void);
    // The bytes that new objects may take, at the least.
    size_t (*heap_room)(void);
    JavaObject (*open)(int region_limit, const TableView *views);
    // These exchange a reference for one that keeps nothing alive, and back. NULL if it has been collected.
    JavaObject (*weaken)(JavaObject tables);
    JavaObject (*revive)(JavaObject weak);
    // Empties the table, and forgets the numbers of the domain with its id. `type` may be NULL.
    bool (*declare)(JavaObject tables, int region, const JavaClass *type);
    bool (*reserve)(JavaObject tables, int region, int32_t rows);
    // Makes the object the table's only row.
    bool (*hold)(JavaObject tables, int region, JavaObject object);
    bool (*holds)(JavaObject tables, int region, JavaObject object);
    // Copies the part's references into a table, from the row `at` on.
    bool (*gather)(ArrayPart part, int region, int32_t at);
    // Visits some of a table's rows. `targets` are ids of regions, and end with 0.
    Visited (*visit)(TableRows rows, VisitKind kind, const int32_t *targets, int64_t *references);
    // The number with which a row's object first came here for that domain; negative after an error.
    int64_t (*first_number)(TableRows row, int domain, uint32_t number);
    // Whether the part holds the objects that the references lead to.
    bool (*matches)(ArrayPart part, const int64_t *references);
    JavaObject (*surprise)(JavaObject tables);

    // An array of objects becomes the table. Region 0 holds null, and the outputs that the JVM has made.
    bool (*adopt)(JavaObject tables, int region, JavaObject objects);
    bool (*set_element)(JavaObject array, int32_t index, JavaObject object);
    // Fills some rows with new objects, or with arrays whose lengths `starts` gives.
    bool (*create)(JavaObject tables, int region, int32_t first, int32_t count, const int32_t *starts);
    // 1 if both have the same objects in the same order, 0 if not, and negative after an error.
    int64_t (*compare)(TableRows some, TableRows others);
    // Negative after an error.
    int64_t (*hash)(JavaObject object);
    // The length of an array of references without the nulls at its end; negative after an error.
    int64_t (*used_length)(JavaObject array);
    // Applies a delta for each atomic, or each element of an atomic array's.
    bool (*accumulate)(JavaObject tables, int region, int32_t rows, DeltaKind kind, const int64_t *deltas);
} Tables;

typedef struct {
    void *method; // a handle for the linker
    int offset;
} StackFrame;

// The stub knows these numbers.
typedef enum {
    LOCAL_UNREADABLE,
    LOCAL_NUMBER,
    LOCAL_OBJECT,          // or null
    LOCAL_NULL_OR_REPLACED // compiled code may keep just the fields of an object that it shows to nobody
} LocalState;

// The current thread's.
typedef struct {
    // Whether it is safe to leave arrays stale: no debugger is there, and the stack is far from full.
    bool (*may_look_ahead)(void);
    // While this is on, chain_interrupt is called before an OutOfMemoryError is thrown.
    bool (*watch_heap)(bool watches);
    // The innermost first. Returns how many.
    int (*trace)(StackFrame *frames, int most);
    // Only for a local that the code may still load. A reference's handle is passed as its bits.
    LocalState (*read_local)(int depth, int offset, int slot, JavaType type, int64_t *bits);
    // For jwarp's own thread: spares the first read a few milliseconds.
    void (*warm_up)(void);
} Stack;

// The program's threads, as a survey's sampler sees them.
typedef struct {
    // Before the others.
    void (*begin)(void);
    // Those that are running Java code. If there are too many, `turn` says which. Returns how many.
    int (*running)(JavaObject *threads, int most, int turn);
    int (*trace)(JavaObject thread, StackFrame *frames, int most);
    bool (*suspend)(JavaObject thread, bool suspends);
    // Of a suspended thread.
    bool (*read_local)(JavaObject thread, int depth, int slot, JavaType type, int64_t *bits);
} Threads;

typedef struct {
    size_t most, committed;
} JavaHeapSize;

typedef struct {
    const World *world;
    const Tables *tables;
    const Stack *stack;
    const Threads *threads;
    int (*processor_count)(void);
    JavaHeapSize (*heap_size)(void);
    // Appends a system property's value as it is now. False if it is not set.
    bool (*read_property)(const char *name, Buffer *value);
    // Lets a thread of jwarp's own use the heap, from now on.
    bool (*adopt_thread)(const char *name);
    void (*leave_thread)(void);
    // These fail only if the thread's stack or the heap is full.
    bool (*read)(ArrayPart part, void *to);
    bool (*write)(ArrayPart part, const void *from);
    // Writes the elements whose bit is set, much faster than one by one. False if it wrote none or only some.
    bool (*write_marked)(ArrayPart part, const void *from, const uint64_t *marks);
    JavaObject (*new_array)(JavaType element, int32_t length);
    // Keeps a segment's memory from being freed, or lets it go again.
    bool (*hold_scope)(JavaObject scope, bool held);
    // Runs all elements of an earlier call, given by its stub's object, on the JVM.
    bool (*replay)(JavaObject call);
    // Where the user's code is, on this thread's stack.
    void (*find_caller)(SourcePlace *place);
} Host;
