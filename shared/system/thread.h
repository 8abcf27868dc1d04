// Threads, and work that is kept off the tick.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// It takes no signals: those must go to the main thread, whose sleep they cut short.
pthread_t thread_start(void *(*run)(void *argument), void *argument);

// One call on a thread of low priority, so that on a busy machine the tick goes first. What the
// argument points to is the job's until it has been joined. All zeros is a job that is not running.
typedef struct {
    void (*work)(void *argument);
    void *argument;
    pthread_t thread;
    bool running; // Started, and not yet joined.
    atomic_bool finished;
} BackgroundJob;

void background_job_start(BackgroundJob *job, void (*work)(void *argument), void *argument);
bool background_job_is_finished(const BackgroundJob *job); // If so, joining does not wait.
void background_job_join(BackgroundJob *job);
