#include "shared/stats/memory_chart.h"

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
