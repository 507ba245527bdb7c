// Each launch starts its own threads, which take blocks in turn. The caller only waits: it may be a Java
// thread, whose stack is small.
#include "device/emulator_grid.h"

#include "base/os_fiber.h"
#include "base/os_image.h"
#include "device/contract.h"
#include "device/emulator_generated.h"

#include <setjmp.h>

enum {
    FIBER_STACK_BYTES = 256 << 10
};

typedef struct {
    const DeviceLaunch *launch;
    atomic_uint next_block;
    atomic_bool lacks_memory;
} Grid;

typedef struct {
    OsFiber *fiber;
    bool is_waiting;
} Waiter;

// A block's threads run on the host thread's own stack. Only when one waits do the rest get fibers.
typedef struct {
    EmulatorBlock block;
    Grid *grid;
    Waiter waiters[MAX_BLOCK_THREADS], *running;
    unsigned waiter_count;
    jmp_buf on_no_memory;
} Runner;

static void run_new_threads(Runner *runner) {
    ((EmulatorEntry *)runner->grid->launch->kernel.handle)(&runner->block);
}

static void run_fiber(void *context) {
    for (Runner *runner = context;; os_fiber_pause(runner->running->fiber)) run_new_threads(runner);
}

// Takes each of the other threads to its next barrier, or to its end. Returns whether any waits.
static bool advance_others(Runner *runner) {
    bool any_waits = false;
    for (unsigned at = 0; at < runner->waiter_count || runner->block.started < runner->block.threads; at++) {
        Waiter *waiter = &runner->waiters[at];
        if (at == runner->waiter_count) {
            if (!(waiter->fiber = os_fiber_new(FIBER_STACK_BYTES, run_fiber, runner)))
                longjmp(runner->on_no_memory, 1);
            runner->waiter_count++;
        }
        if (!waiter->is_waiting && runner->block.started == runner->block.threads) continue;
        waiter->is_waiting = false;
        os_fiber_resume((runner->running = waiter)->fiber);
        runner->running = NULL;
        any_waits |= waiter->is_waiting;
    }
    return any_waits;
}

static void await_block(EmulatorBlock *block) {
    Runner *runner = (Runner *)block;
    if (!runner->running) {
        advance_others(runner);
        return;
    }
    runner->running->is_waiting = true;
    os_fiber_pause(runner->running->fiber);
}

static bool take_blocks(Runner *runner) {
    if (setjmp(runner->on_no_memory)) return false;
    const DeviceLaunch *launch = runner->grid->launch;
    for (unsigned number; (number = atomic_fetch_add(&runner->grid->next_block, 1)) < launch->blocks.x;) {
        runner->block =
            (EmulatorBlock){launch->argument, number, launch->blocks.x, launch->block.x, 0, await_block};
        run_new_threads(runner);
        while (advance_others(runner)) continue;
    }
    return true;
}

static void *run_blocks(void *context) {
    Runner runner = {.grid = context};
    if (!take_blocks(&runner)) runner.grid->lacks_memory = true;
    for (unsigned at = 0; at < runner.waiter_count; at++) os_fiber_free(runner.waiters[at].fiber);
    return NULL;
}

bool emulator_run_threads(void *(*run)(void *), void *context, unsigned count, Error *error) {
    OsThread threads[MAX_EMULATOR_THREADS];
    unsigned started = 0;
    while (started < count && os_image_start_thread(&threads[started], run, context, error)) started++;
    for (unsigned i = 0; i < started; i++) os_thread_join(threads[i]);
    return started > 0;
}

bool emulator_run_grid(const DeviceLaunch *launch, int thread_count, Error *error) {
    Grid grid = {.launch = launch};
    return emulator_run_threads(run_blocks, &grid, MIN((unsigned)thread_count, launch->blocks.x), error) &&
           (!grid.lacks_memory || fail(error, "out of memory"));
}
