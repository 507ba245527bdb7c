// The operating system's threads, locks and clock.
#pragma once

#include "base/error.h"

#include <stdint.h>

#ifdef _WIN32
// SRWLOCK, CONDITION_VARIABLE, HANDLE and DWORD, without all the names of windows.h.
typedef struct {
    void *state;
} OsMutex;
typedef struct {
    void *state;
} OsCondition;
typedef void *OsThread;
typedef unsigned long OsThreadKey;
#define OS_MUTEX_INIT \
    { 0 }
#define OS_CONDITION_INIT \
    { 0 }
#else
#include <pthread.h>
typedef pthread_mutex_t OsMutex;
typedef pthread_cond_t OsCondition;
typedef pthread_t OsThread;
typedef pthread_key_t OsThreadKey;
#define OS_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define OS_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

void os_lock(OsMutex *mutex);
bool os_try_lock(OsMutex *mutex);
void os_unlock(OsMutex *mutex);
void os_wait(OsCondition *condition, OsMutex *mutex);
// Also returns once os_nanos() has reached the deadline.
void os_wait_until(OsCondition *condition, OsMutex *mutex, int64_t deadline);
void os_wake_all(OsCondition *condition);

// The thread gets a stack that is large enough for a compiler.
bool os_thread_start(OsThread *thread, void *(*run)(void *), void *argument, Error *error);
void os_thread_join(OsThread thread);

// A pointer for each thread, to memory from malloc that is freed when the thread ends.
typedef struct {
    OsMutex mutex;
    _Atomic bool has_key;
    OsThreadKey key;
} OsThreadSlot;
#define OS_THREAD_SLOT_INIT \
    { OS_MUTEX_INIT, false, 0 }

void *os_thread_slot_get(OsThreadSlot *slot);
// Frees the earlier one.
void os_thread_slot_replace(OsThreadSlot *slot, void *memory);

// How many more bytes the current thread's stack can take.
size_t os_stack_room(void);

// A monotonic clock.
int64_t os_nanos(void);
// The time since `*start`, which it moves to now.
static inline double os_lap(int64_t *start) {
    int64_t before = *start;
    *start = os_nanos();
    return (double)(*start - before);
}
// The processor time that all of this process's threads have used.
int64_t os_processor_nanos(void);
// The processors that this process may run on.
int os_processor_count(void);
