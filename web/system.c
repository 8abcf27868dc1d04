// Stands in for the parts of shared/system/ that a page lacks. Files do work: Emscripten keeps them
// in memory, and page/storage.js saves the cache folder.
#include "shared/base/memory.h"
#include "shared/system/clock.h"
#include "shared/system/process.h"
#include "shared/system/thread.h"
#include "web/browser.h"

static int64_t page_now_us(Clock *clock) {
    (void)clock;
    return (int64_t)(browser_now_ms() * 1e3);
}

// A page cannot sleep. Only client.draw_cost and client.step_cost ask it to.
static void spin_until(Clock *clock, int64_t deadline_us) {
    while (page_now_us(clock) < deadline_us)
        continue;
}

Clock clock_real(void) { return (Clock){.now_us = page_now_us, .sleep_until = spin_until}; }
int64_t clock_thread_cpu_us(void) { return page_now_us(NULL); }

int64_t clock_unix_us(void) { return (int64_t)(browser_unix_ms() * 1e3); }

// A page has one thread, so another thread's work is done at once, and nothing needs a lock.
Thread thread_start(void *(*run)(void *argument), void *argument) {
    run(argument);
    return (Thread){0};
}

void thread_join(Thread thread) { (void)thread; }
void condition_signal(Condition *condition) { (void)condition; }
void condition_wait(Condition *condition, Mutex *mutex, int64_t longest_us) {
    (void)condition, (void)mutex, (void)longest_us;
}
void mutex_lock(Mutex *mutex) { (void)mutex; }
void mutex_unlock(Mutex *mutex) { (void)mutex; }

// The browser does not say how much memory a page uses or may have.
ProcessSize process_size(void) { return (ProcessSize){0}; }
bool memory_has_room(size_t size_bytes) { return size_bytes < 1u << 30; }
int32_t process_id(void) { return 1; }
int32_t process_session_id(void) { return 1; }
