#include "runtime/background.h"

#include "base/os_thread.h"
#include "runtime/claims.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/recall.h"
#include "runtime/sweep.h"
#include "runtime/tunables.h"

#include <stddef.h>

static OsMutex mutex = OS_MUTEX_INIT;
static OsCondition changed = OS_CONDITION_INIT;
static Job *queue;
static bool started, has_left, hurried, is_awaited;
static atomic_bool busy, stopping;
static int64_t job_began;

// A sweep takes sites' mutexes, whose holders post jobs.
static void sweep_unlocked(void) {
    os_unlock(&mutex);
    sweep();
    os_lock(&mutex);
}

// Calls that other processes have left no room for would not notice that there is some again.
static void tidy_up(void) {
    recall_release_idle();
    for (int place = 0; place < fleet_size(); place++) {
        Gpu *gpu = fleet_gpu(place);
        if (!claim_if_free(gpu)) continue;
        workspace_release_if_idle(gpu);
        workspace_take_stock(gpu, &(Error){0});
        claim_release(gpu);
    }
}

static Job *take_job(void) {
    while (!queue && !stopping) {
        sweep_unlocked();
        if (queue || stopping) continue;
        os_wait_until(&changed, &mutex, os_nanos() + (int64_t)IDLE_NANOS);
        if (queue || stopping) continue;
        os_unlock(&mutex);
        tidy_up();
        os_lock(&mutex);
    }
    Job *job = stopping ? NULL : queue;
    if (job) queue = job->next;
    return job;
}

static void *serve(void *unused) {
    engine_enter_own_thread();
    bool adopted = engine.host->adopt_thread("jwarp compiler");
    os_lock(&mutex);
    if (!adopted) stopping = true;
    for (Job *job; (job = take_job());) {
        bool awaited = job->pending;
        busy = true;
        os_unlock(&mutex);
        job_began = os_nanos();
        job->run(job);
        os_lock(&mutex);
        busy = false;
        if (awaited) job->pending = false;
        os_wake_all(&changed);
    }
    os_unlock(&mutex);
    if (adopted) engine.host->leave_thread();
    os_lock(&mutex);
    has_left = true;
    os_wake_all(&changed);
    os_unlock(&mutex);
    return unused;
}

static bool enqueue(Job *job) {
    OsThread thread;
    Error ignored;
    if (!started && !stopping) started = os_thread_start(&thread, serve, NULL, &ignored);
    if (!started || stopping) return false;
    Job **end = &queue;
    while (*end) end = &(*end)->next;
    *end = job;
    job->next = NULL;
    os_wake_all(&changed);
    return true;
}

bool background_run(Job *job) {
    os_lock(&mutex);
    is_awaited = hurried = job->pending = true;
    if (enqueue(job))
        while (job->pending && (busy || !stopping)) os_wait(&changed, &mutex);
    os_unlock(&mutex);
    return !job->pending;
}

bool background_post(Job *job) {
    os_lock(&mutex);
    job->pending = false;
    bool queued = enqueue(job);
    os_unlock(&mutex);
    return queued;
}

static void pause_unless(const bool *is_needed, int64_t since, double nanos) {
    int64_t deadline = since + (int64_t)nanos;
    os_lock(&mutex);
    while (!*is_needed && !stopping && os_nanos() < deadline) os_wait_until(&changed, &mutex, deadline);
    os_unlock(&mutex);
}

void background_let_jvm_warm_up(void) {
    static bool has_waited;
    if (!has_waited) pause_unless(&hurried, job_began, COMPILE_PAUSE_NANOS);
    has_waited = true;
}

bool background_start_device(void) {
    if (engine_state() == ENGINE_UNSTARTED) pause_unless(&hurried, job_began, START_PAUSE_NANOS);
    if (stopping) return false;
    if (engine_start()) return !stopping;
    if (engine_state() == ENGINE_OFF) return false;
    // Calls keep asking for the device, so this thread may never run out of jobs. While it is busy, most of
    // them pass unseen.
    sweep();
    pause_unless(&is_awaited, os_nanos(), STOCKTAKING_NANOS);
    return false;
}

void background_hurry(void) {
    os_lock(&mutex);
    if (!hurried) os_wake_all(&changed);
    hurried = true;
    os_unlock(&mutex);
}

void background_stop(void) {
    os_lock(&mutex);
    stopping = true;
    os_wake_all(&changed);
    while (started && !has_left) os_wait(&changed, &mutex);
    os_unlock(&mutex);
}

bool background_is_busy(void) {
    return busy;
}

bool background_is_stopping(void) {
    return stopping;
}
