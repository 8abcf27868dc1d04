// The stall lab in a real window, driven by real keys and clicks.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/support/x_display.h"

enum { NEVER_STALLS, NO_CATCH_UP, FAST_FORWARD, SKIP, POLLS_MAX = 1000, POLL_US = 20000 };

typedef struct {
    Scratch scratch;
    XDisplay x;
    Process *lab;
} Desktop;

#define XDOTOOL(desktop, ...)                                                                      \
    assert_true(x_display_run(&(desktop)->x, ARGS("xdotool", __VA_ARGS__)))

// The lab is opened from the menu, where it is the first item.
static int set_up(void **state) {
    Desktop *desktop = *state = NEW(Desktop, 1);
    desktop->scratch = scratch_create();
    unsetenv("SDL_VIDEODRIVER");
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1); // D-Bus and Mesa leak at exit.
    x_display_start(&desktop->x, &desktop->scratch, "800x600");
    desktop->lab = process_start(
        &desktop->scratch, (ProcessDesc){.display = desktop->x.name}, "tickwarp",
        ARGS("--name", "ann", "--set", "window.width=640", "--set", "window.height=360", "--set",
             "lab.stall=1s", "--exec", "wait 200ms; help"));
    process_await_output(desktop->lab, "screenshot");
    XDOTOOL(desktop, "search", "--name", "^Tickwarp", "windowactivate", "--sync", "key", "Up",
            "Return");
    process_await(desktop->lab, "lab scene=stall phase=Live", 0);
    return 0;
}

static int tear_down(void **state) {
    Desktop *desktop = *state;
    process_destroy(desktop->lab);
    x_display_stop(&desktop->x);
    scratch_destroy(&desktop->scratch);
    memory_free(desktop);
    return 0;
}

static const json_t *status_of(Process *lab) {
    const size_t seen = events_count(process_events(lab), "lab_status");
    process_type(lab, "status");
    return process_await(lab, "lab_status", seen);
}

static const json_t *pane_of(const json_t *status, size_t index) {
    return json_array_get(json_object_get(status, "panes"), index);
}

// The status once the window has drawn that many more frames.
static const json_t *status_after(Process *lab, int64_t frames) {
    const json_t *status = status_of(lab);
    const int64_t until = field_integer(status, "frames") + frames;
    for (int polls = 0; field_integer(status, "frames") < until; polls++) {
        assert_true(polls < POLLS_MAX);
        usleep(POLL_US);
        status = status_of(lab);
    }
    return status;
}

static int64_t tick_after(Process *lab, int64_t frames) {
    return field_integer(pane_of(status_after(lab, frames), NEVER_STALLS), "tick");
}

static void only_the_pane_without_catch_up_stays_behind(void **state) {
    const Desktop *desktop = *state;
    XDOTOOL(desktop, "key", "space");
    process_await(desktop->lab, "lab phase=Result", 0);
    XDOTOOL(desktop, "key", "p");
    const json_t *status = status_after(desktop->lab, 3);
    assert_true(field_flag(status, "paused"));
    assert_false(field_flag(pane_of(status, NO_CATCH_UP), "live"));
    assert_true(field_integer(pane_of(status, NO_CATCH_UP), "behind_ticks") >= 45);
    assert_true(field_flag(pane_of(status, FAST_FORWARD), "live"));
    assert_true(field_flag(pane_of(status, SKIP), "live"));
}

static void a_pause_holds_the_server_too_and_steps_move_it_on(void **state) {
    const Desktop *desktop = *state;
    const int64_t tick = tick_after(desktop->lab, 3);
    assert_int_equal(tick_after(desktop->lab, 45), tick);
    for (int step = 0; step < 6; step++) {
        XDOTOOL(desktop, "key", "n");
        status_after(desktop->lab, 3);
    }
    // The server's clock may have stopped a little after the clients'.
    assert_in_range(tick_after(desktop->lab, 3) - tick, 3, 25);
    XDOTOOL(desktop, "key", "p");
}

static void a_click_changes_the_mode_of_a_pane(void **state) {
    const Desktop *desktop = *state;
    XDOTOOL(desktop, "search", "--name", "^Tickwarp", "mousemove", "--window", "%1", "400", "52",
            "click", "1");
    assert_string_equal(field_text(pane_of(status_after(desktop->lab, 3), FAST_FORWARD), "title"),
                        "Instant");
}

static void every_scene_starts_and_escape_returns_to_the_menu(void **state) {
    const Desktop *desktop = *state;
    const char *const scenes[][2] = {
        {"2", "lab scene=slow-drawing"}, {"3", "lab scene=travel"}, {"4", "lab scene=lag"}};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        XDOTOOL(desktop, "key", scenes[i][0]);
        process_await(desktop->lab, scenes[i][1], 0);
        status_after(desktop->lab, 5);
    }
    XDOTOOL(desktop, "key", "Escape");
    process_type(desktop->lab, "wait 200ms; status");
    process_await_output(desktop->lab, "not in a game");
    assert_int_equal(process_stop(desktop->lab), 0);
}

int main(void) {
    // Each test carries on from the one before, in the same window.
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_pane_without_catch_up_stays_behind),
        cmocka_unit_test(a_pause_holds_the_server_too_and_steps_move_it_on),
        cmocka_unit_test(a_click_changes_the_mode_of_a_pane),
        cmocka_unit_test(every_scene_starts_and_escape_returns_to_the_menu),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
