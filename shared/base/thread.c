#include "shared/base/thread.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

pthread_t thread_start(void *(*run)(void *argument), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, argument) != 0) abort();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread;
}

void thread_yield_to_others(void) { setpriority(PRIO_PROCESS, (id_t)gettid(), 10); }
