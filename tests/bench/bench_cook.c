// How long each map named on the command line takes to cook and to load.
#include <stdio.h>
#include <stdlib.h>

#include "server/cook/cook.h"
#include "shared/base/clock.h"
#include "shared/level/level.h"

enum { RUN_COUNT = 5 };

typedef struct {
    int64_t cook_us, load_us; // The best so far.
    size_t packed_size;
} Timing;

static bool run_once(const char *map, Timing *timing, Error *error) {
    Clock clock = clock_real();
    PackageSet packages;
    const int64_t start_us = clock_now_us(&clock);
    if (!cook_map_with_log(map, &(Log){0}, &packages, error)) return false;
    const int64_t cooked_us = clock_now_us(&clock);
    Level *level = level_load(&packages, error);
    const int64_t loaded_us = clock_now_us(&clock);

    timing->cook_us = MIN(timing->cook_us, cooked_us - start_us);
    timing->load_us = MIN(timing->load_us, loaded_us - cooked_us);
    timing->packed_size = 0;
    for (uint16_t i = 0; i < packages.count; i++)
        timing->packed_size += packages.items[i].bytes.size;
    const bool loaded = level != NULL;
    level_destroy(level);
    package_set_free(&packages);
    return loaded;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        Timing timing = {.cook_us = NEVER_US, .load_us = NEVER_US};
        Error error;
        for (int run = 0; run < RUN_COUNT; run++) {
            if (run_once(argv[i], &timing, &error)) continue;
            fprintf(stderr, "%s\n", error.text);
            return EXIT_FAILURE;
        }
        printf("%s: %zu bytes, cooks in %.1f ms, loads in %.1f ms\n", argv[i], timing.packed_size,
               1e3 * seconds_from_us(timing.cook_us), 1e3 * seconds_from_us(timing.load_us));
    }
    return EXIT_SUCCESS;
}
