// Measurements that mostly wait, run side by side, each in a process of its own.
#pragma once

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/clock.h"
#include "shared/base/memory.h"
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

// Calls job(shared, 0) to job(shared, count - 1) at once, and waits for them all.
static inline void side_by_side(size_t count, void (*job)(void *shared, size_t index),
                                void *shared) {
    pid_t *children = NEW(pid_t, count);
    for (size_t i = 0; i < count; i++) {
        if ((children[i] = child_start()) != 0) continue;
        job(shared, i);
        _exit(EXIT_SUCCESS);
    }
    for (size_t i = 0; i < count; i++) {
        int status;
        if (waitpid(children[i], &status, 0) < 0 || status != 0) exit(EXIT_FAILURE); // It said why.
    }
    memory_free(children);
}
