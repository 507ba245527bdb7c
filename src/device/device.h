// The one seam to accelerators: a function table, with CUDA and the emulator behind it.
// Every function may be called from any thread; a queue is used by one thread at a time.
#pragma once

#include "base/buffer.h"
#include "base/java_type.h"

#include <stdatomic.h>
#include <stdint.h>

typedef uint64_t DeviceAddress;
typedef struct Device Device;
// Work in one queue runs in order; queues run independently of each other.
typedef struct DeviceQueue DeviceQueue;
typedef struct DeviceModule DeviceModule;
typedef struct DeviceEvent DeviceEvent;

typedef enum {
    DEVICE_AUTO,
    DEVICE_CUDA,
    DEVICE_EMULATOR,
    DEVICE_OFF
} DeviceKind;

typedef struct {
    DeviceKind kind;
    int index; // of the CUDA device
} DeviceChoice;

typedef struct {
    unsigned x, y, z;
} DeviceDims;

static inline DeviceDims device_row(unsigned length) {
    return (DeviceDims){length, 1, 1};
}

typedef struct {
    char name[128];
    int processors;            // multiprocessors, or the emulator's threads
    int threads_per_processor; // how many can be resident at once
    int float_lanes;           // float operations that one processor starts in a cycle
    int double_lanes;
    size_t memory;
    int architecture;        // compute capability times ten; 0 for the emulator
    size_t max_shared_bytes; // of a block
} DeviceInfo;

typedef struct {
    const char *name, *text;
} SourceFile;

enum {
    MAX_SOURCE_OPTIONS = 128
};

// CUDA C, with the headers that it includes by name.
typedef struct {
    const char *text;
    const SourceFile *headers;
    int header_count;
    // For a user's source: -D, -I, --fmad and --use_fast_math, ending with NULL. NULL for jwarp's own.
    const char *const *users_options;
    Buffer *log; // gets all that the compiler says, unless it is NULL
} KernelSource;

enum {
    SMALLEST_BLOCK = 32,
    BLOCK_SIZES = 4 // each twice the last
};

typedef struct {
    void *handle;
    int max_block_threads; // given the registers that it uses
    int static_shared_bytes;
    bool is_checked; // the emulator watches its accesses, as it does for all users' kernels
    // How many of its threads a processor holds, given their registers and shared memory; 0 if unknown.
    int resident_threads[BLOCK_SIZES];
} DeviceKernel;

typedef struct {
    size_t offset, size;
    enum {
        PARAMETER_UNKNOWN, // or a struct
        PARAMETER_POINTER,
        PARAMETER_INTEGER,
        PARAMETER_REAL
    } kind;
} DeviceParameter;

// The argument holds all the kernel's parameters, in at most 4 KiB. jwarp's own kernels take one struct, and
// need no list of them.
typedef struct {
    DeviceKernel kernel;
    DeviceDims blocks, block;
    const void *argument; // copied before launch returns
    size_t argument_size;
    const DeviceParameter *parameters;
    int parameter_count;
    size_t shared_bytes; // dynamic
} DeviceLaunch;

// An ascending sort of int, long, float or double keys in Java's order, with NaN payloads kept.
typedef struct {
    JavaType type;
    size_t count;
    DeviceAddress keys;    // the input, and after the sort the output
    DeviceAddress scratch; // of the size that sort_scratch_size gave
} DeviceSort;

// An event happens when the work that was in its queue when it was recorded has finished.
typedef struct {
    bool (*record)(Device *, DeviceQueue *, DeviceEvent **event, Error *);
    bool (*has_happened)(Device *, DeviceEvent *, bool *has, Error *);
    bool (*wait)(Device *, DeviceEvent *, Error *);
    // Makes the queue's later work wait.
    bool (*hold_back)(Device *, DeviceQueue *, DeviceEvent *, Error *);
    // Of two that have happened.
    bool (*millis_between)(Device *, DeviceEvent *start, DeviceEvent *end, float *millis, Error *);
    void (*close)(Device *, DeviceEvent *);
} DeviceEventOps;

// For users' modules.
typedef struct {
    // PTX, a cubin or a fatbin. NULL if the device takes none.
    bool (*load)(Device *, const void *image, size_t size, DeviceModule **module, Buffer *log, Error *);
    // Appends the names that find_kernel takes, mangled or not, each with its NUL.
    bool (*list_kernels)(Device *, DeviceModule *, Buffer *names, Error *);
    // Appends DeviceParameters.
    bool (*list_parameters)(Device *, DeviceKernel, Buffer *parameters, Error *);
    bool (*find_global)(Device *, DeviceModule *, const char *name, DeviceAddress *address, size_t *size,
                        Error *);
} DeviceModuleOps;

// Calls a maths library. On a GPU the queue is a CUstream, whose context is current. On the emulator the
// queue's earlier work has run, device addresses are pointers, and the stack is large.
typedef bool LibraryCall(DeviceQueue *queue, void *context, Error *error);

typedef struct {
    // Aligned to 256 bytes and not initialised.
    bool (*allocate)(Device *, size_t size, DeviceAddress *address, Error *);
    // This, release_pinned, close_queue and unload take 0 or NULL, and let queued work finish first.
    void (*release)(Device *, DeviceAddress address);
    // Host memory that the device copies from and to at full speed, and that a kernel may use: its pointer is
    // a device address too.
    bool (*allocate_pinned)(Device *, size_t size, void **memory, Error *);
    void (*release_pinned)(Device *, void *memory);

    bool (*open_queue)(Device *, DeviceQueue **queue, Error *);
    void (*close_queue)(Device *, DeviceQueue *queue);
    // These only queue their work. Host memory is pinned, and in use until `wait` returns.
    bool (*upload)(Device *, DeviceQueue *, DeviceAddress to, const void *from, size_t size, Error *);
    bool (*download)(Device *, DeviceQueue *, void *to, DeviceAddress from, size_t size, Error *);
    bool (*clear)(Device *, DeviceQueue *, DeviceAddress address, size_t size, Error *);
    // With `count` copies of a value of 1, 2, 4 or 8 bytes.
    bool (*fill)(Device *, DeviceQueue *, DeviceAddress address, size_t count, const void *value, size_t size,
                 Error *);
    // The two must not overlap.
    bool (*copy)(Device *, DeviceQueue *, DeviceAddress to, DeviceAddress from, size_t size, Error *);
    bool (*launch)(Device *, DeviceQueue *, const DeviceLaunch *launch, Error *);
    bool (*sort)(Device *, DeviceQueue *, const DeviceSort *sort, Error *);
    bool (*call_library)(Device *, DeviceQueue *, LibraryCall *call, void *context, Error *);
    bool (*wait)(Device *, DeviceQueue *, Error *);
    // Whether the queue has work under way. If not, its work still needs a `wait`.
    bool (*is_busy)(Device *, DeviceQueue *, bool *is, Error *);
    bool (*wait_for_all)(Device *, Error *);
    bool (*free_memory)(Device *, size_t *bytes, Error *);
    const DeviceEventOps *events;

    // Also loads what the sort needs, and fails, naming the cause, if this device cannot sort.
    bool (*sort_scratch_size)(Device *, JavaType type, size_t count, size_t *size, Error *);

    // Compiles and loads. jwarp's own sources get IEEE arithmetic with no fused multiply-add.
    bool (*build)(Device *, const KernelSource *source, DeviceModule **module, Error *);
    bool (*find_kernel)(Device *, DeviceModule *module, const char *name, DeviceKernel *kernel, Error *);
    void (*unload)(Device *, DeviceModule *module);
    const DeviceModuleOps *modules;

    // After all else has been released.
    void (*close)(Device *);
} DeviceOps;

struct Device {
    const DeviceOps *ops;
    DeviceInfo info;
    atomic_bool lost; // set by an error after which the device cannot be used again
};

// Whether device_open could succeed, judged in microseconds, without starting a driver.
bool device_may_exist(DeviceChoice choice, Error *why_not);
// Starts the driver. 0 if there is none.
int device_count_gpus(void);
// The numbers of the GPUs that are of the same model as GPU 0, from 0 on. Returns how many.
int device_list_like_first(int *numbers, int most);
// Slow for CUDA: it starts the driver. The error is one line. For a named device that is unusable it
// lists the choices that are.
Device *device_open(DeviceChoice choice, Error *error);
