#include "runtime/copiers.h"

#include "base/os_thread.h"
#include "runtime/engine.h"
#include "runtime/tunables.h"

static Copier copiers[MAX_COPIERS];
static atomic_int count;

static OsMutex mutex = OS_MUTEX_INIT, in_use = OS_MUTEX_INIT;
static OsCondition posted = OS_CONDITION_INIT, finished = OS_CONDITION_INIT;
static int attached;
static bool stopping;
static struct {
    void (*work)(Copier *, void *);
    void *context;
    int places, working;
} task;

static void *serve(void *copier) {
    engine_enter_own_thread();
    if (!engine.host->adopt_thread("jwarp copier")) return NULL;
    os_lock(&mutex);
    attached++;
    for (;;) {
        while (!task.places && !stopping) os_wait(&posted, &mutex);
        if (stopping) break;
        task.places--;
        task.working++;
        os_unlock(&mutex);
        task.work(copier, task.context);
        os_lock(&mutex);
        task.places = 0; // a copier returns only when nothing is left to take
        if (--task.working == 0) os_wake_all(&finished);
    }
    os_unlock(&mutex);
    engine.host->leave_thread();
    os_lock(&mutex);
    attached--;
    os_wake_all(&finished);
    os_unlock(&mutex);
    return NULL;
}

void copiers_stop(void) {
    os_lock(&mutex);
    stopping = true;
    os_wake_all(&posted);
    while (attached) os_wait(&finished, &mutex);
    os_unlock(&mutex);
}

bool copiers_start(Error *error) {
    Device *device = engine.device;
    int wanted = MIN(engine.cores, MAX_COPIERS);
    void *memory;
    if (!device->ops->allocate_pinned(device, (size_t)wanted * 2 * STAGE_BYTES, &memory, error)) return false;
    for (int stage = 0; stage < 2 * wanted; stage++) {
        Stage *each = &copiers[stage / 2].stages[stage % 2];
        each->bytes = (char *)memory + (size_t)stage * STAGE_BYTES;
        if (!device->ops->open_queue(device, &each->queue, error)) return false;
    }
    OsThread thread;
    for (count = 1; count < wanted && os_thread_start(&thread, serve, &copiers[count], error);) count++;
    return true;
}

int copiers_count(void) {
    return count;
}

Copier *copiers_own(void) {
    return &copiers[0];
}

static void run_together(void (*work)(Copier *, void *), void *context, size_t wanted) {
    os_lock(&mutex);
    task.work = work;
    task.context = context;
    task.places = (int)MIN(wanted, (size_t)count) - 1;
    os_unlock(&mutex);
    os_wake_all(&posted);

    work(copiers_own(), context);

    os_lock(&mutex);
    task.places = 0;
    while (task.working) os_wait(&finished, &mutex);
    os_unlock(&mutex);
}

void copiers_run(void (*work)(Copier *, void *), void *context, size_t wanted) {
    if (wanted <= 1) {
        work(copiers_own(), context);
        return;
    }
    os_lock(&in_use);
    run_together(work, context, wanted);
    os_unlock(&in_use);
}

typedef struct {
    size_t count, slice;
    bool (*work)(size_t first, size_t count, void *context);
    void *context;
    atomic_size_t next;
    atomic_bool failed;
} Sharing;

static void take_slices(Copier *copier, void *context) {
    (void)copier;
    Sharing *sharing = context;
    for (size_t first;
         !sharing->failed && (first = atomic_fetch_add(&sharing->next, sharing->slice)) < sharing->count;)
        if (!sharing->work(first, MIN(sharing->slice, sharing->count - first), sharing->context))
            sharing->failed = true;
}

bool copiers_share(size_t items, size_t slice, bool (*work)(size_t, size_t, void *), void *context) {
    Sharing sharing = {items, slice, work, context, 0, false};
    if (items >= 4 * slice && count > 1 && os_try_lock(&in_use)) {
        run_together(take_slices, &sharing, items / slice / 2);
        os_unlock(&in_use);
    } else {
        take_slices(NULL, &sharing);
    }
    return !sharing.failed;
}
