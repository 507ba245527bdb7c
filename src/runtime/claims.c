#include "runtime/claims.h"

#include "base/os_thread.h"
#include "runtime/engine.h"
#include "runtime/fleet.h"
#include "runtime/tunables.h"

#include <math.h>

// Of how well claims have foretold their time: what is kept for each new one, and the most that it counts.
static const double FORGETTING = 0.95, LONGEST_STRETCH = 8;

typedef struct Waiter {
    Claim claim;
    Gpu *granted;
    OsCondition woken;
    struct Waiter *next;
} Waiter;

static OsMutex mutex = OS_MUTEX_INIT;
static Waiter *line;
static struct Use {
    bool is_claimed;
    int64_t since;
    double nanos;
    double free_at; // kernels that were only queued may keep it busy beyond its release
} uses[MAX_GPUS];
static atomic_int claimed;
static bool is_closed;
static OsCondition all_released = OS_CONDITION_INIT;
static double jvm_free_at; // when the JVM will have done the calls that were turned away
static double foretold_nanos = 1, real_nanos = 1;

// On a busy host, copies take longer than they would alone.
static double stretched(double nanos) {
    return nanos * MAX(real_nanos / foretold_nanos, 1);
}

// A call that is overdue is taken to need as long again.
static double busy_nanos(const struct Use *use, double now) {
    return use->is_claimed ? fabs(use->free_at - now) : MAX(use->free_at - now, 0);
}

static int soonest(const double *waits, const Gpu *only) {
    int best = only ? only->place : 0;
    for (int place = 1; !only && place < fleet_size(); place++)
        if (waits[place] < waits[best]) best = place;
    return best;
}

// Deals the line out to the GPUs, and then a claim at its end.
static double expected_wait(const Gpu *only, double now) {
    double waits[MAX_GPUS];
    for (int place = 0; place < MAX_GPUS; place++) waits[place] = busy_nanos(&uses[place], now);
    for (const Waiter *waiter = line; waiter; waiter = waiter->next)
        waits[soonest(waits, waiter->claim.only)] += stretched(waiter->claim.nanos);
    return waits[soonest(waits, only)];
}

// The first is preferred, since the others may have given their memory back.
static Gpu *find_free(Gpu *only, double now) {
    if (only) return uses[only->place].is_claimed ? NULL : only;
    Gpu *best = NULL;
    for (int place = 0; place < fleet_size(); place++)
        if (!uses[place].is_claimed &&
            (!best || busy_nanos(&uses[place], now) < busy_nanos(&uses[best->place], now)))
            best = fleet_gpu(place);
    return best;
}

static Gpu *grant(Gpu *gpu, double nanos) {
    struct Use *use = &uses[gpu->place];
    int64_t now = os_nanos();
    *use = (struct Use){true, now, nanos, MAX(use->free_at, (double)now) + stretched(nanos)};
    claimed++;
    return gpu;
}

// The pointer that leads to a waiter, or for NULL to the line's end.
static Waiter **link_to(const Waiter *waiter) {
    Waiter **link = &line;
    while (*link != waiter) link = &(*link)->next;
    return link;
}

static void serve_line(void) {
    for (Waiter *waiter = line; waiter && claimed < fleet_size() && !is_closed; waiter = waiter->next) {
        Gpu *gpu = find_free(waiter->claim.only, (double)os_nanos());
        if (!gpu) continue;
        waiter->granted = grant(gpu, waiter->claim.nanos);
        *link_to(waiter) = waiter->next;
        os_wake_all(&waiter->woken);
    }
}

static Gpu *stand_in_line(Claim claim, double deadline) {
    Waiter waiter = {.claim = claim, .woken = OS_CONDITION_INIT};
    *link_to(NULL) = &waiter;
    while (!waiter.granted && !is_closed && (double)os_nanos() < deadline)
        os_wait_until(&waiter.woken, &mutex, (int64_t)MIN(deadline, (double)os_nanos() + IDLE_NANOS));
    if (!waiter.granted) *link_to(&waiter) = waiter.next;
    return waiter.granted;
}

Gpu *claim_take(Claim claim) {
    if (engine_state() != ENGINE_READY) return NULL;
    os_lock(&mutex);
    // A GPU may have started since the last release.
    serve_line();
    double now = (double)os_nanos(), wait = expected_wait(claim.only, now);
    double patience = MAX(MAX(jvm_free_at - now, 0) + claim.jvm_nanos - claim.nanos, 0);
    bool is_worth_it = !is_closed && wait <= patience;
    Gpu *gpu = is_worth_it ? find_free(claim.only, now) : NULL;
    if (gpu)
        grant(gpu, claim.nanos);
    else if (is_worth_it)
        gpu = stand_in_line(claim, now + patience);
    if (!gpu)
        jvm_free_at = MAX(jvm_free_at, (double)os_nanos()) +
                      claim.jvm_nanos / (claim.jvm_uses_one_core ? engine.cores : 1);
    os_unlock(&mutex);
    if (!claim.only) fleet_note_missed(MIN(wait, patience));
    if (!gpu || engine_state() == ENGINE_READY) return gpu;
    claim_release(gpu);
    return NULL;
}

bool claim_if_free(Gpu *gpu) {
    return claim_take((Claim){.only = gpu});
}

void claim_release(Gpu *gpu) {
    if (gpu->device->lost)
        engine_turn_off(&(Error){"the device failed, and cannot be used again in this process"});
    os_lock(&mutex);
    struct Use *use = &uses[gpu->place];
    if (!workspace_is_busy(gpu) && use->nanos > 0) {
        foretold_nanos = FORGETTING * foretold_nanos + use->nanos;
        real_nanos = FORGETTING * real_nanos + MIN(os_lap(&use->since), LONGEST_STRETCH * use->nanos);
    }
    if (!workspace_is_busy(gpu)) use->free_at = 0;
    use->is_claimed = false;
    claimed--;
    serve_line();
    if (is_closed && !claimed) os_wake_all(&all_released);
    os_unlock(&mutex);
}

void claims_close(void) {
    os_lock(&mutex);
    is_closed = true;
    for (Waiter *waiter = line; waiter; waiter = waiter->next) os_wake_all(&waiter->woken);
    while (claimed) os_wait(&all_released, &mutex);
    os_unlock(&mutex);
}

double claims_wait_nanos(void) {
    os_lock(&mutex);
    double wait = is_closed ? HUGE_VAL : expected_wait(NULL, (double)os_nanos());
    os_unlock(&mutex);
    return wait;
}

int claims_count(void) {
    return claimed;
}
