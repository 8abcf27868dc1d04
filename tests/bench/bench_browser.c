// The browser client in headless Chromium, which draws in software. tests/web/measure.mjs measures.
#include "tests/bench/table.h"

static struct {
    const char *key, *what;
    Row row;
} ROWS[] = {
    {"download_mb",
     "Browser: the first visit's download, with the map",
     {"MB", GOAL_AT_MOST, .target = 2, .headline = true}},
    {"cold_s",
     "Browser: from opening the link to control",
     {"s", GOAL_AT_MOST, .target = 2, .headline = true}},
    {"warm_s", "Browser: from a reload to control", {"s", GOAL_AT_MOST, .target = 1}},
    {"fps", "Browser: frame rate with 8 players, at 1280x720", {"FPS", GOAL_ABOUT, .target = 60}},
    {"live_s",
     "Browser: live again after 5 s hidden",
     {"s", GOAL_AT_MOST, .target = 0.6, .headline = true}},
};

int main(void) {
    const Path command =
        path_format("tests/web/run '%s' tests/web/measure.mjs", path_of_program("../..").text);
    for (size_t run = 0; run < RUN_COUNT; run++) {
        FILE *output = popen(command.text, "r");
        if (!output) refuse("cannot run %s", command.text);
        json_t *figures = json_loadf(output, 0, NULL);
        if (pclose(output) != 0 || !figures) refuse("%s failed", command.text);
        for (size_t i = 0; i < COUNT_OF(ROWS); i++)
            ROWS[i].row.runs[run] = json_number_value(json_object_get(figures, ROWS[i].key));
        json_decref(figures);
    }
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        row_print(&ROWS[i].row, "%s", ROWS[i].what);
    return 0;
}
