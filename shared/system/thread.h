// Threads, locks and background jobs.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef pthread_t Thread;

// The thread takes no signals, because a signal must interrupt the main thread's sleep.
Thread thread_start(void *(*run)(void *argument), void *argument);
void thread_join(Thread thread);
void thread_detach(Thread thread);

// Neither a mutex nor a condition needs to be destroyed.
typedef pthread_mutex_t Mutex;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
void mutex_lock(Mutex *mutex);
bool mutex_try_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

typedef pthread_cond_t Condition;
#define CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
void condition_signal(Condition *condition);
void condition_wait(Condition *condition, Mutex *mutex, int64_t longest_us); // It may return early.

typedef sem_t Semaphore;
void semaphore_init(Semaphore *semaphore); // At 0. It need not be destroyed.
void semaphore_post(Semaphore *semaphore);
bool semaphore_wait(Semaphore *semaphore, int64_t longest_us); // False on a timeout.

typedef pthread_once_t Once;
#define ONCE_INITIALIZER PTHREAD_ONCE_INIT
void once_call(Once *once, void (*function)(void));

// Runs one function on a low-priority thread, so that ticks go first on a busy machine. The job
// owns what its argument points to until it is joined. A zeroed job is not running.
typedef struct {
    void (*work)(void *argument);
    void *argument;
    Thread thread;
    bool running; // Started, and not yet joined.
    atomic_bool finished;
} BackgroundJob;

void background_job_start(BackgroundJob *job, void (*work)(void *argument), void *argument);
bool background_job_is_finished(const BackgroundJob *job); // If so, joining does not wait.
void background_job_join(BackgroundJob *job);
