#include "runtime/copiers.h"

#include "base/os_thread.h"
#include "runtime/engine.h"
#include "runtime/tunables.h"

enum {
    STRAGGLING_NANOS = 100000 // for the last slices, which end sooner than a thread wakes
};

static atomic_int count;

static OsMutex mutex = OS_MUTEX_INIT;
static OsCondition posted = OS_CONDITION_INIT, finished = OS_CONDITION_INIT;
static int attached;
static bool stopping;

typedef struct Task {
    void (*work)(int, void *);
    void *context;
    int places;
    atomic_int working;
    struct Task *next;
} Task;

static Task *tasks; // the oldest first

static Task *find_open_task(void) {
    Task *task = tasks;
    while (task && !task->places) task = task->next;
    return task;
}

// The pointer that leads to a task, or for NULL to the list's end.
static Task **link_to(const Task *task) {
    Task **link = &tasks;
    while (*link != task) link = &(*link)->next;
    return link;
}

static void *serve(void *number) {
    engine_enter_own_thread();
    const Host *host = NULL;
    os_lock(&mutex);
    attached++;
    for (;;) {
        Task *task;
        while (!(task = find_open_task()) && !stopping) os_wait(&posted, &mutex);
        if (stopping) break;
        task->places--;
        task->working++;
        os_unlock(&mutex);
        // A C program has no JVM, or none yet.
        if (!host && engine.host && engine.host->adopt_thread("jwarp copier")) host = engine.host;
        if (host == engine.host) task->work((int)(intptr_t)number, task->context);
        os_lock(&mutex);
        task->places = 0; // a copier returns only when nothing is left to take
        if (--task->working == 0) os_wake_all(&finished);
    }
    os_unlock(&mutex);
    if (host) host->leave_thread();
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

int copiers_start(void) {
    OsThread thread;
    os_lock(&mutex);
    int started = count, cores = engine.cores ? engine.cores : os_processor_count();
    if (!started)
        for (started = 1; started < MIN(cores, MAX_COPIERS) &&
                          os_thread_start(&thread, serve, (void *)(intptr_t)started, &(Error){0});)
            started++;
    count = started;
    os_unlock(&mutex);
    return started;
}

int copiers_count(void) {
    return count;
}

void copiers_run(void (*work)(int, void *), void *context, size_t wanted) {
    if (wanted <= 1 || count <= 1) {
        work(0, context);
        return;
    }
    Task task = {work, context, .places = (int)MIN(wanted, (size_t)count) - 1};
    os_lock(&mutex);
    *link_to(NULL) = &task;
    os_unlock(&mutex);
    os_wake_all(&posted);

    work(0, context);

    os_lock(&mutex);
    *link_to(&task) = task.next;
    os_unlock(&mutex);
    for (int64_t end = os_nanos() + STRAGGLING_NANOS; task.working && os_nanos() < end;) continue;
    os_lock(&mutex);
    while (task.working) os_wait(&finished, &mutex);
    os_unlock(&mutex);
}

typedef struct {
    size_t count, slice;
    bool (*work)(size_t first, size_t count, void *context);
    void *context;
    atomic_size_t next;
    atomic_bool failed;
} Sharing;

static void take_slices(int copier, void *context) {
    (void)copier;
    Sharing *sharing = context;
    for (size_t first;
         !sharing->failed && (first = atomic_fetch_add(&sharing->next, sharing->slice)) < sharing->count;)
        if (!sharing->work(first, MIN(sharing->slice, sharing->count - first), sharing->context))
            sharing->failed = true;
}

bool copiers_share(size_t items, size_t slice, bool (*work)(size_t, size_t, void *), void *context) {
    Sharing sharing = {items, slice, work, context, 0, false};
    copiers_run(take_slices, &sharing, items / slice / 2);
    return !sharing.failed;
}
