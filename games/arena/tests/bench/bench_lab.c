// What the stall lab costs in software at 1280 x 720, with its clients and servers on one core.
#include "games/arena/tests/bench/load.h"
#include "shared/settings/settings.h"
#include "tests/bench/usage.h"
#include "tests/support/x_display.h"

#define SPAN_US (4 * SECOND_US) // Three of these cover every phase of a scene.

static const json_t *status_of(Process *lab) {
    const size_t seen = events_count(process_events(lab), "lab_status");
    process_type(lab, "status");
    return process_await(lab, "lab_status", seen);
}

static void report_scene(Process *lab, const char *scene) {
    Row cpu = {.unit = "ms", .goal = GOAL_AT_MOST, .target = 16.7};
    Row rate = {.unit = "FPS", .goal = GOAL_AT_LEAST, .target = 60};
    process_type(lab, path_format("set lab.scene=%s", scene).text);
    process_await(lab, path_format("lab scene=%s", scene).text, 0);
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const json_t *before = status_of(lab);
        const double before_ms = usage_cpu_ms(lab->id);
        sleep_for(SPAN_US);
        const json_t *after = status_of(lab);
        const double frames =
            (double)(field_integer(after, "frames") - field_integer(before, "frames"));
        cpu.runs[run] = (usage_cpu_ms(lab->id) - before_ms) / frames;
        // To the nearest frame, since the lab draws no faster than the display's 60 Hz.
        rate.runs[run] = round(frames / (field_real(after, "time") - field_real(before, "time")));
    }
    row_print(&cpu, "Lab CPU per frame, scene `%s`", scene);
    row_print(&rate, "Lab frame rate in software on one core, scene `%s`", scene);
}

int main(void) {
    Scratch scratch = scratch_create();
    XDisplay display = {0};
    x_display_start(&display, &scratch, "1400x800");
    const cpu_set_t all = own_cores();
    pin_to(ONE_CORE, &all);
    unsetenv("SDL_VIDEODRIVER");
    setenv("SDL_RENDER_DRIVER", "software", true);
    Process *lab =
        process_start(&scratch, (ProcessDesc){.display = display.name}, "tickwarp", ARGS("--lab"));
    pin_to(OTHER_CORES, &all);
    for (const char *const *scene = LAB_SCENE_NAMES; *scene; scene++)
        report_scene(lab, *scene);
    process_destroy(lab);
    x_display_stop(&display);
    scratch_destroy(&scratch);
    return EXIT_SUCCESS;
}
