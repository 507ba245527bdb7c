#include "base/os_thread.h"

#include "base/os_parts.h"
#include "base/windows/win32.h"

#include <errno.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(OsMutex) == sizeof(SRWLOCK) && sizeof(OsCondition) == sizeof(CONDITION_VARIABLE),
               "os_thread.h has the system's types");

enum {
    NANOS_PER_MILLI = 1000000
};

void os_lock(OsMutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool os_try_lock(OsMutex *mutex) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_unlock(OsMutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void os_wait(OsCondition *condition, OsMutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void os_wait_until(OsCondition *condition, OsMutex *mutex, int64_t deadline) {
    int64_t millis = (deadline - os_nanos()) / NANOS_PER_MILLI + 1;
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                              (DWORD)MIN(MAX(millis, 0), INT32_MAX), 0);
}

void os_wake_all(OsCondition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

typedef struct {
    void *(*run)(void *);
    void *argument;
} Start;

static unsigned __stdcall begin(void *context) {
    Start start = *(Start *)context;
    free(context);
    start.run(start.argument);
    return 0;
}

bool os_thread_start(OsThread *thread, void *(*run)(void *), void *argument, Error *error) {
    Start *start = malloc(sizeof *start);
    if (!start) return fail(error, "out of memory");
    *start = (Start){run, argument};
    *thread = (OsThread)_beginthreadex(NULL, OS_THREAD_STACK_BYTES, begin, start,
                                       STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (*thread) return true;
    free(start);
    return fail(error, "cannot start a thread: %s", strerror(errno));
}

void os_thread_join(OsThread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

int64_t os_nanos(void) {
    LARGE_INTEGER now, per_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&per_second);
    return now.QuadPart / per_second.QuadPart * NANOS_PER_SECOND +
           now.QuadPart % per_second.QuadPart * NANOS_PER_SECOND / per_second.QuadPart;
}

static int64_t nanos_in(FILETIME time) {
    return 100 * ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

int64_t os_processor_nanos(void) {
    FILETIME created, ended, kernel = {0}, user = {0};
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return nanos_in(kernel) + nanos_in(user);
}

// The masks are empty for a process that spans several groups of processors.
int os_processor_count(void) {
    DWORD_PTR allowed = 0, all;
    int count = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    for (; allowed; allowed &= allowed - 1) count++;
    return count ? count : MAX((int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

size_t os_stack_room(void) {
    ULONG_PTR lowest, highest;
    GetCurrentThreadStackLimits(&lowest, &highest);
    return (uintptr_t)&lowest - lowest;
}

static void WINAPI release(void *memory) {
    free(memory);
}

bool os_key_create(OsThreadKey *key) {
    // A thread may end after the library's user has closed it.
    keep_own_module();
    *key = FlsAlloc(release);
    return *key != FLS_OUT_OF_INDEXES;
}

void *os_key_get(OsThreadKey key) {
    return FlsGetValue(key);
}

bool os_key_set(OsThreadKey key, void *value) {
    return FlsSetValue(key, value);
}
