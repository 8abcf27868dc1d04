// How long maps take to cook and to load: those named on the command line, or the two that ship.
#include "server/cook/cook.h"
#include "shared/base/clock.h"
#include "shared/level/level.h"
#include "tests/bench/table.h"

static void measure(const char *map) {
    Row cook = {.unit = " ms"}, load = {.unit = " ms"};
    size_t packed_size = 0;
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Clock clock = clock_real();
        PackageSet packages;
        Error error;
        const int64_t start_us = clock_now_us(&clock);
        if (!cook_map(&(CookDesc){0}, map, &packages, &error)) refuse("%s", error.text);
        const int64_t cooked_us = clock_now_us(&clock);
        Level *level = level_load(&packages, &error);
        if (!level) refuse("%s", error.text);
        load.runs[run] = 1e3 * seconds_from_us(clock_now_us(&clock) - cooked_us);
        cook.runs[run] = 1e3 * seconds_from_us(cooked_us - start_us);

        packed_size = 0;
        for (uint16_t i = 0; i < packages.count; i++)
            packed_size += packages.items[i].bytes.size;
        level_destroy(level);
        package_set_free(&packages);
    }
    row_print(&cook, "Cooking `%s` into %.1f kB", map, (double)packed_size / 1e3);
    row_print(&load, "Loading `%s`, cooked", map);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        measure(argv[i]);
    if (argc > 1) return EXIT_SUCCESS;
    measure("foundry");
    measure("expanse");
    return EXIT_SUCCESS;
}
