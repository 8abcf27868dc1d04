#include "shared/system/clock.h"

#include <time.h>

static int64_t read_us(clockid_t id) {
    struct timespec time;
    clock_gettime(id, &time);
    return us_from_timespec(time);
}

static int64_t real_now_us(Clock *clock) {
    (void)clock;
    return read_us(CLOCK_BOOTTIME);
}

static void real_sleep_until(Clock *clock, int64_t deadline_us) {
    if (deadline_us <= real_now_us(clock)) return;
    const struct timespec deadline = timespec_from_us(deadline_us);
    clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &deadline, NULL);
}

Clock clock_real(void) { return (Clock){real_now_us, real_sleep_until}; }

int64_t clock_unix_us(void) { return read_us(CLOCK_REALTIME); }

int64_t clock_thread_cpu_us(void) { return read_us(CLOCK_THREAD_CPUTIME_ID); }

struct timespec clock_deadline(clockid_t id, int64_t from_now_us) {
    return timespec_from_us(read_us(id) + from_now_us);
}
