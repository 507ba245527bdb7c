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
    const char *_Atomic failure;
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
    jmp_buf on_failure;
} Runner;

static void run_new_threads(Runner *runner) {
    ((EmulatorEntry *)runner->grid->launch->kernel.handle)(&runner->block);
}

static void run_fiber(void *context) {
    for (Runner *runner = context;; os_fiber_pause(runner->running->fiber)) run_new_threads(runner);
}

static _Noreturn void give_up(Runner *runner, const char *failure) {
    runner->grid->failure = failure;
    longjmp(runner->on_failure, 1);
}

// Takes each of the other threads to its next barrier, or to its end. So many must then be waiting.
static void advance_others(Runner *runner, unsigned expected) {
    unsigned waiting = 0;
    for (unsigned at = 0; at < runner->waiter_count || runner->block.started < runner->block.threads; at++) {
        Waiter *waiter = &runner->waiters[at];
        if (at == runner->waiter_count) {
            if (!(waiter->fiber = os_fiber_new(FIBER_STACK_BYTES, run_fiber, runner)))
                give_up(runner, "out of memory");
            runner->waiter_count++;
        }
        if (!waiter->is_waiting && runner->block.started == runner->block.threads) continue;
        waiter->is_waiting = false;
        os_fiber_resume((runner->running = waiter)->fiber);
        runner->running = NULL;
        waiting += waiter->is_waiting;
    }
    if (waiting != expected) give_up(runner, "only some of a block's threads reached a barrier");
}

static void await_block(EmulatorBlock *block) {
    Runner *runner = (Runner *)block;
    if (!runner->running) {
        advance_others(runner, block->threads - 1);
        return;
    }
    runner->running->is_waiting = true;
    os_fiber_pause(runner->running->fiber);
}

static void take_blocks(Runner *runner) {
    if (setjmp(runner->on_failure)) return;
    const DeviceLaunch *launch = runner->grid->launch;
    for (unsigned number; (number = atomic_fetch_add(&runner->grid->next_block, 1)) < launch->blocks.x;) {
        runner->block =
            (EmulatorBlock){launch->argument, number, launch->blocks.x, launch->block.x, 0, await_block};
        run_new_threads(runner);
        advance_others(runner, 0);
    }
}

static void *run_blocks(void *context) {
    Runner runner = {.grid = context};
    take_blocks(&runner);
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
           (!grid.failure || fail(error, "%s", grid.failure));
}
