#include "client/lab/lab.h"

#include <jansson.h>

#include "client/lab/knobs.h"
#include "client/lab/view/lab_view.h"
#include "shared/base/text.h"

#define WATCHABLE_SPEED 3 // Of a fast-forward. The usual `auto` is over in half a second.

typedef struct {
    App *app;
    Settings *settings;
    Window *window;
    LabView *view;
    Experiment *experiment;
    Clock clock; // The clients' time, which stands still during a pause.
    bool paused;
    uint32_t frame_count;
} Lab;

// The servers' clocks stop and run with the clients', so a pause adds to nobody's backlog.
static void set_clocks_running(Lab *lab, bool running) {
    experiment_tell_servers(lab->experiment, running ? "clock run" : "clock stop");
    clock_run_for(&lab->clock, running ? NEVER_US : 0);
}

static void set_paused(Lab *lab, bool paused) {
    lab->paused = paused;
    set_clocks_running(lab, !paused);
}

static void step(Lab *lab) {
    if (!lab->paused) set_paused(lab, true);
    experiment_tell_servers(lab->experiment,
                            path_format("clock %.6fs", seconds_from_us(TICK_US)).text);
    clock_run_for(&lab->clock, TICK_US);
}

// What the command line gave is kept through every scene.
static void preset_controls(Settings *settings) {
    const LabScene *scene = &LAB_SCENES[settings->lab.scene];
    if (!SETTING_WAS_GIVEN(settings, client.draw_cost_us))
        settings->client.draw_cost_us = scene->draw_cost_us;
    if (!SETTING_WAS_GIVEN(settings, client.step_cost_us)) settings->client.step_cost_us = 0;
    if (!SETTING_WAS_GIVEN(settings, client.net_sim))
        settings->client.net_sim = (LinkFaults){.delay_us = scene->delay_us};
}

static bool follow_scene(Lab *lab, Error *error) {
    Settings *settings = lab->settings;
    const bool same_scene = lab->experiment && lab->experiment->id == settings->lab.scene;
    if (same_scene && lab->experiment->game == settings->run.game) return true;
    if (!same_scene) preset_controls(settings);
    if (lab->experiment) set_paused(lab, false);
    experiment_destroy(lab->experiment);
    const ExperimentDesc desc = {settings, &lab->app->log, &lab->clock,
                                 lab_view_pictures(lab->view)};
    lab->experiment = experiment_create(&desc, error);
    return lab->experiment != NULL;
}

static void draw(const Lab *lab) { lab_view_draw(lab->view, lab->experiment, lab->paused); }

// Time stands still while the file is written, so that a series of screenshots is evenly spaced.
static bool take_screenshot(Lab *lab, const char *path, Error *error) {
    if (!lab->paused) set_clocks_running(lab, false);
    draw(lab);
    const bool saved = lab_view_save(lab->view, path, error);
    if (!lab->paused) set_clocks_running(lab, true);
    if (saved) log_line(&lab->app->log, "Saved %s", path);
    console_hold(&lab->app->console, clock_now_us(&lab->app->clock)); // A `wait` starts from here.
    return saved;
}

static void report_status(const Lab *lab) {
    const Experiment *experiment = lab->experiment;
    json_t *panes = json_array();
    for (uint8_t i = 0; i < experiment->scene->pane_count; i++) {
        const Pane *pane = experiment->panes[i];
        const uint32_t behind_ticks = experiment_behind_ticks(experiment, pane);
        log_line(&lab->app->log, "%s: tick %u, %u behind", pane->role.title, pane->frame.tick,
                 behind_ticks);
        json_array_append_new(panes,
                              json_pack("{sssIsIsb}", "title", pane->role.title, "tick",
                                        (json_int_t)pane->frame.tick, "behind_ticks",
                                        (json_int_t)behind_ticks, "live", pane_is_live(pane)));
    }
    log_event(&lab->app->log, "lab_status", "{sIsbso}", "frames", (json_int_t)lab->frame_count,
              "paused", lab->paused, "panes", panes);
}

static bool run_command(void *program, CommandId id, const char *argument, Error *error) {
    Lab *lab = program;
    int64_t length_us;
    switch (id) {
    case COMMAND_STALL:
        if (!text_parse_time(argument, &length_us, error)) return false;
        experiment_stall(lab->experiment, length_us);
        return true;
    case COMMAND_STATUS:
        report_status(lab);
        return true;
    case COMMAND_SCREENSHOT:
        return take_screenshot(lab, argument, error);
    default:
        return FAIL(error, "it has no effect in the lab");
    }
}

static void obey(Lab *lab, LabRequest request) {
    Settings *settings = lab->settings;
    switch (request.kind) {
    case REQUEST_NONE:
        break;
    case REQUEST_START:
        if (lab->paused) set_paused(lab, false);
        if (lab->experiment->server_count > 1)
            experiment_travel(lab->experiment);
        else
            experiment_stall(lab->experiment, settings->lab.stall_us);
        break;
    case REQUEST_PAUSE:
        set_paused(lab, !lab->paused);
        break;
    case REQUEST_STEP:
        step(lab);
        break;
    case REQUEST_SCENE:
        settings->lab.scene = (LabSceneId)request.index;
        break;
    case REQUEST_MODE: {
        CatchUpMode *mode = &settings->lab.modes[request.index];
        *mode = CATCH_UP_MODE_NAMES[*mode + 1] ? *mode + 1 : 0;
        break;
    }
    case REQUEST_KNOB:
        knob_turn((Knob)request.index, settings, request.step);
        break;
    case REQUEST_FULL_SCREEN:
        settings->window.full_screen = !settings->window.full_screen;
        break;
    case REQUEST_LEAVE:
        settings->client.lab = false;
        break;
    case REQUEST_QUIT:
        lab->app->console.quit = true;
        break;
    }
}

static bool run(Lab *lab, Error *error) {
    App *app = lab->app;
    Pacer pacer = pacer_start(clock_now_us(&app->clock), window_frame_cap(lab->window));
    while (lab->settings->client.lab && app_keep_running(app)) {
        pacer_begin_pass(&pacer, clock_now_us(&app->clock));
        int64_t due_us = NEVER_US;
        if (!follow_scene(lab, error) || !experiment_tick(lab->experiment, &due_us, error))
            return false;
        console_run(&app->console, clock_now_us(&app->clock), lab->experiment->phase != NULL,
                    run_command, lab);
        if (pacer_should_draw(&pacer, false, clock_now_us(&app->clock))) {
            for (LabRequest request; lab_view_poll(lab->view, &request);)
                obey(lab, request);
            draw(lab);
            lab->frame_count++;
            window_present(lab->window, lab->settings, NULL);
        }
        const int64_t idle_us = due_us - clock_now_us(&lab->clock);
        const int64_t clients_us = clock_now_us(&app->clock) + idle_us;
        app->clock.sleep_until(&app->clock,
                               MIN(clients_us, pacer_deadline_us(&pacer, &pacer.frames)));
    }
    return true;
}

bool lab_run(App *app, Window *window, Error *error) {
    Settings *settings = &app->settings;
    Settings *before = NEW(Settings, 1);
    *before = *settings;
    if (!SETTING_WAS_GIVEN(settings, client.catch_up_speed))
        settings->client.catch_up_speed = WATCHABLE_SPEED;
    Lab lab = {.app = app, .settings = settings, .window = window, .clock = clock_real()};
    window_lock_pointer(window, false);
    lab.view = lab_view_create(window->renderer, error);
    const bool succeeded = lab.view && run(&lab, error);
    experiment_destroy(lab.experiment);
    lab_view_destroy(lab.view);
    settings->client = before->client;
    settings->client.lab = false;
    settings_set_game(settings, before->run.game);
    memory_free(before);
    return succeeded;
}
