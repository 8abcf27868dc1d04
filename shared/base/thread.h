#pragma once

#include <pthread.h>

// It takes no signals: those must go to the main thread, whose sleep they cut short.
pthread_t thread_start(void *(*run)(void *argument), void *argument);
// Lowers this thread's priority, so that on a busy machine the tick goes first.
void thread_yield_to_others(void);
