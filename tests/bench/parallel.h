// Jobs in processes of their own, so that measurements that mostly wait can run side by side.
#pragma once

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/memory.h"
#include "shared/system/clock.h"
#include "tests/bench/table.h"

static inline void sleep_for(int64_t time_us) {
    Clock clock = clock_real();
    clock_spend(&clock, time_us);
}

// Zeroed memory in which children leave their results. It lasts as long as the program.
static inline void *shared_alloc(size_t size) {
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) refuse("no shared memory");
    return block;
}

// As fork(), but the child dies with its parent.
static inline pid_t child_start(void) {
    const pid_t child = fork();
    if (child < 0) refuse("cannot start a process");
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

typedef void ChildJob(void *shared, size_t index);

static inline pid_t job_start(ChildJob *job, void *shared, size_t index) {
    const pid_t child = child_start();
    if (child != 0) return child;
    job(shared, index);
    _exit(EXIT_SUCCESS);
}

static inline void job_await(pid_t child) {
    int status;
    if (waitpid(child, &status, 0) < 0 || status != 0) exit(EXIT_FAILURE); // It said why.
}

// For one that would run for ever.
static inline void job_stop(pid_t child) {
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

// Calls job(shared, 0) to job(shared, count - 1) at once, and waits for them all.
static inline void side_by_side(size_t count, ChildJob *job, void *shared) {
    pid_t *children = NEW(pid_t, count);
    for (size_t i = 0; i < count; i++)
        children[i] = job_start(job, shared, i);
    for (size_t i = 0; i < count; i++)
        job_await(children[i]);
    memory_free(children);
}
