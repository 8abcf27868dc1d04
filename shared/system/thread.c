#include "shared/system/thread.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "shared/system/clock.h"

enum { BACKGROUND_NICENESS = 10 };

Thread thread_start(void *(*run)(void *argument), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, argument) != 0) abort();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread;
}

void thread_join(Thread thread) { pthread_join(thread, NULL); }
void thread_detach(Thread thread) { pthread_detach(thread); }

void mutex_lock(Mutex *mutex) { pthread_mutex_lock(mutex); }
bool mutex_try_lock(Mutex *mutex) { return pthread_mutex_trylock(mutex) == 0; }
void mutex_unlock(Mutex *mutex) { pthread_mutex_unlock(mutex); }

void condition_signal(Condition *condition) { pthread_cond_signal(condition); }

void condition_wait(Condition *condition, Mutex *mutex, int64_t longest_us) {
    const struct timespec deadline = clock_deadline(CLOCK_MONOTONIC, longest_us);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &deadline);
}

void semaphore_init(Semaphore *semaphore) { sem_init(semaphore, 0, 0); }
void semaphore_post(Semaphore *semaphore) { sem_post(semaphore); }

bool semaphore_wait(Semaphore *semaphore, int64_t longest_us) {
    const struct timespec deadline = clock_deadline(CLOCK_MONOTONIC, longest_us);
    return sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline) == 0;
}

void once_call(Once *once, void (*function)(void)) { pthread_once(once, function); }

static void *run_job(void *argument) {
    BackgroundJob *job = argument;
    setpriority(PRIO_PROCESS, (id_t)gettid(), BACKGROUND_NICENESS);
    job->work(job->argument);
    atomic_store(&job->finished, true);
    return NULL;
}

void background_job_start(BackgroundJob *job, void (*work)(void *argument), void *argument) {
    *job = (BackgroundJob){.work = work, .argument = argument, .running = true};
    job->thread = thread_start(run_job, job);
}

bool background_job_is_finished(const BackgroundJob *job) { return atomic_load(&job->finished); }

void background_job_join(BackgroundJob *job) {
    pthread_join(job->thread, NULL);
    job->running = false;
}
