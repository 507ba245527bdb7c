#include "runtime/background.h"

#include "base/os_thread.h"
#include "runtime/claims.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/policy.h"
#include "runtime/recall.h"
#include "runtime/sweep.h"
#include "runtime/tunables.h"

#include <stddef.h>

static OsMutex mutex = OS_MUTEX_INIT;
static OsCondition changed = OS_CONDITION_INIT;
static Job *queue;
static Job *_Atomic put_off; // until the device may start
static Lull lull;
static bool started, has_left, hurried, is_awaited;
static atomic_bool busy, is_ending, stopping;
static int64_t job_began, put_off_until;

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

static void await_start(void) {
    int64_t now = os_nanos(), next_sample = lull.sampled + (int64_t)LOAD_SAMPLE_NANOS;
    if (hurried || put_off->saw_lull || now >= put_off_until || engine_state() != ENGINE_UNSTARTED) {
        queue = put_off;
        put_off = NULL;
    } else if (now < next_sample) {
        os_wait_until(&changed, &mutex, MIN(next_sample, put_off_until));
    } else if (policy_sample_lull(&lull, now, os_processor_nanos(), engine.cores)) {
        for (Job *job = put_off; job; job = job->next) job->saw_lull = true;
    }
}

static Job *take_job(void) {
    while (!queue && !stopping && put_off) await_start();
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

static Job *appended(Job *list, Job *job) {
    Job **end = &list;
    while (*end) end = &(*end)->next;
    *end = job;
    job->next = NULL;
    return list;
}

static bool enqueue(Job *job) {
    OsThread thread;
    Error ignored;
    if (!started && !stopping) started = os_thread_start(&thread, serve, NULL, &ignored);
    if (!started || stopping) return false;
    queue = appended(queue, job);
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
    while (!*is_needed && !is_ending && os_nanos() < deadline) os_wait_until(&changed, &mutex, deadline);
    os_unlock(&mutex);
}

void background_let_jvm_warm_up(void) {
    static bool has_paused;
    if (!has_paused) pause_unless(&hurried, job_began, COMPILE_PAUSE_NANOS);
    has_paused = true;
}

bool background_put_off(Job *job, double most_nanos) {
    os_lock(&mutex);
    if (!job->began && !put_off) lull = (Lull){job_began, os_nanos(), os_processor_nanos()};
    if (!job->began) job->began = job_began;
    int64_t until = job->began + (int64_t)most_nanos;
    bool waits = !hurried && !job->saw_lull && os_nanos() < until && engine_state() == ENGINE_UNSTARTED;
    if (waits) {
        put_off_until = put_off ? MIN(put_off_until, until) : until;
        put_off = appended(put_off, job);
    }
    os_unlock(&mutex);
    return waits;
}

bool background_start_device(void) {
    if (is_ending) return false;
    if (engine_start()) return !is_ending;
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
    // What the first pause has held up would otherwise go unexplained. With no device, jobs only compile.
    bool catches_up = !hurried && (engine.options.report || engine.options.verbose);
    is_ending = true;
    os_wake_all(&changed);
    while (catches_up && (queue || busy) && !stopping && engine_state() == ENGINE_UNSTARTED)
        os_wait(&changed, &mutex);
    stopping = true;
    os_wake_all(&changed);
    while (started && !has_left) os_wait(&changed, &mutex);
    os_unlock(&mutex);
}

bool background_is_busy(void) {
    return busy || put_off;
}

bool background_is_stopping(void) {
    return stopping;
}
