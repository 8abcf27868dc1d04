#include "server/script/cpu_timer.h"

#define READ_PERIOD_US (MILLISECOND_US / 4)

CpuTimer cpu_timer_start(void) {
    CpuTimer timer = {.wall = clock_real()};
    cpu_timer_read(&timer);
    return timer;
}

int64_t cpu_timer_read(CpuTimer *timer) {
    const int64_t before_us = timer->cpu_read_us;
    timer->cpu_read_us = clock_thread_cpu_us();
    timer->due_us = clock_now_us(&timer->wall) + READ_PERIOD_US;
    return timer->cpu_read_us - before_us;
}

int64_t cpu_timer_poll(CpuTimer *timer) {
    return clock_now_us(&timer->wall) < timer->due_us ? 0 : cpu_timer_read(timer);
}
