#include "base/os_thread.h"

#include "base/os_parts.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void os_lock(OsMutex *mutex) {
    pthread_mutex_lock(mutex);
}

bool os_try_lock(OsMutex *mutex) {
    return pthread_mutex_trylock(mutex) == 0;
}

void os_unlock(OsMutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void os_wait(OsCondition *condition, OsMutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

void os_wait_until(OsCondition *condition, OsMutex *mutex, int64_t deadline) {
    int64_t wall = read_clock(CLOCK_REALTIME) + (deadline - os_nanos());
    struct timespec until = {.tv_sec = wall / NANOS_PER_SECOND, .tv_nsec = wall % NANOS_PER_SECOND};
    pthread_cond_timedwait(condition, mutex, &until);
}

void os_wake_all(OsCondition *condition) {
    pthread_cond_broadcast(condition);
}

bool os_thread_start(OsThread *thread, void *(*run)(void *), void *argument, Error *error) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, OS_THREAD_STACK_BYTES);
    int status = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return status == 0 || fail(error, "cannot start a thread: %s", strerror(status));
}

void os_thread_join(OsThread thread) {
    pthread_join(thread, NULL);
}

int64_t os_nanos(void) {
    return read_clock(CLOCK_MONOTONIC);
}

int64_t os_processor_nanos(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

int os_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

size_t os_stack_room(void) {
    static _Thread_local void *lowest;
    pthread_attr_t attributes;
    size_t size;
    if (!lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return lowest ? (size_t)((char *)&size - (char *)lowest) : 0;
}

bool os_key_create(OsThreadKey *key) {
    return pthread_key_create(key, free) == 0;
}

void *os_key_get(OsThreadKey key) {
    return pthread_getspecific(key);
}

bool os_key_set(OsThreadKey key, void *value) {
    return pthread_setspecific(key, value) == 0;
}
