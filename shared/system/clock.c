#include "shared/system/clock.h"

#include <time.h>

static int64_t read_us(clockid_t id) {
    struct timespec time;
    clock_gettime(id, &time);
    return us_from_timespec(time);
}

static int64_t real_now_us(Clock *clock) {
    const int64_t stop_us = clock->stop_us, stopped_for_us = clock->stopped_for_us;
    const int64_t now_us = read_us(CLOCK_BOOTTIME) - stopped_for_us;
    return MIN(now_us, stop_us);
}

static void real_sleep_until(Clock *clock, int64_t deadline_us) {
    const int64_t now_us = real_now_us(clock);
    if (deadline_us <= now_us) return;
    const struct timespec deadline = now_us < clock->stop_us
                                         ? timespec_from_us(deadline_us + clock->stopped_for_us)
                                         : clock_deadline(CLOCK_BOOTTIME, deadline_us - now_us);
    clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &deadline, NULL);
}

Clock clock_real(void) { return (Clock){real_now_us, real_sleep_until, NEVER_US, 0}; }

void clock_run_for(Clock *clock, int64_t length_us) {
    const int64_t now_us = real_now_us(clock), stop_us = clock->stop_us;
    if (now_us == stop_us) clock->stopped_for_us = read_us(CLOCK_BOOTTIME) - now_us;
    const int64_t from_us = length_us == 0 || stop_us == NEVER_US ? now_us : stop_us;
    clock->stop_us = MIN(from_us + length_us, NEVER_US);
}

int64_t clock_unix_us(void) { return read_us(CLOCK_REALTIME); }

int64_t clock_thread_cpu_us(void) { return read_us(CLOCK_THREAD_CPUTIME_ID); }

struct timespec clock_deadline(clockid_t id, int64_t from_now_us) {
    return timespec_from_us(read_us(id) + from_now_us);
}
