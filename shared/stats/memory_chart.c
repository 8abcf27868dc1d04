#include "shared/stats/memory_chart.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// Not through stdio, which would allocate.
ProcessSize process_size(void) {
    char text[128] = "", *rest;
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0) return (ProcessSize){0};
    const ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    if (size <= 0) return (ProcessSize){0};
    const uint64_t page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t virtual_pages = strtoull(text, &rest, 10);
    return (ProcessSize){virtual_pages * page_size, strtoull(rest, NULL, 10) * page_size};
}

void memory_chart_tick(MemoryChart *chart, int64_t interval_us, int64_t at_us,
                       uint64_t texture_size) {
    if (interval_us == 0) return;
    interval_us <<= chart->halvings;
    if (chart->count > 0 &&
        at_us / interval_us == chart->samples[chart->count - 1].at_us / interval_us)
        return;
    if (chart->count == MEMORY_SAMPLES_MAX) {
        chart->count /= 2;
        chart->halvings++;
        for (size_t i = 0; i < chart->count; i++)
            chart->samples[i] = chart->samples[2 * i];
    }
    chart->samples[chart->count++] = (MemorySample){at_us, process_size(), texture_size};
}
