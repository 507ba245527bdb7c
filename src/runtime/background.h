// The thread that compiles and starts the device while the JVM gets on with the work.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Job {
    void (*run)(struct Job *job);
    struct Job *next;
    bool pending; // until it has run
    // Of one that has been put off:
    bool saw_lull;
    int64_t began;
} Job;

// Runs the job, which the caller keeps, and waits for it. False if the thread cannot run.
bool background_run(Job *job);
// Queues the job; its `run` frees it. False if it will never run.
bool background_post(Job *job);

// For jobs that compile: the first one pauses unless there is a hurry. Compiling runs Java code too, which
// would queue for the JIT compiler beside the program's own.
void background_let_jvm_warm_up(void);
// For jobs that want the device. True if the job is kept, to run again in a lull or a hurry, or `most_nanos`
// after it first began. Others run meanwhile. Exit has to wait for a start that is under way, so a
// program that ends just after its only heavy call should not begin one.
bool background_put_off(Job *job, double most_nanos);
bool background_start_device(void);
void background_hurry(void);

// Waits for the running job and drops the rest: a driver or compiler must not be busy when the process
// runs their exit handlers, and the JVM delays its exit for a thread that is still attached.
void background_stop(void);
// Also while a job is put off.
bool background_is_busy(void);
bool background_is_stopping(void);
