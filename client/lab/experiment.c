#include "client/lab/experiment.h"

#include <math.h>

enum { BOTS = 6, FOLLOWED_BOT_SEAT = 0 };
#define STRAFE_US (500 * MILLISECOND_US) // In each direction.
#define RECENTRE_PX 28 // A fixed camera moves once the middle of a stride is this far off.

Experiment *experiment_create(const ExperimentDesc *desc, Error *error) {
    Experiment *experiment = NEW(Experiment, 1);
    const Settings *settings = desc->settings;
    const LabScene *scene = &LAB_SCENES[settings->lab.scene];
    experiment->desc = *desc;
    experiment->id = settings->lab.scene;
    experiment->scene = scene;
    experiment->game = settings->run.game;
    experiment->server_count = scene->travel_commands[0] ? scene->pane_count : 1;

    const int bots = scene->strafing || !experiment->game->bots.think ? 0 : BOTS;
    const char *map = scene->strafing ? game_view_of(experiment->game)->harmless_map : NULL;
    Url url;
    bool started =
        url_parse(path_format("%s?timelimit=0?bots=%d", map ? map : "", bots).text, &url, error);
    for (uint8_t i = 0; started && i < experiment->server_count; i++)
        started = local_server_start(&experiment->servers[i], &url, settings, NULL, error);
    if (started) return experiment;
    experiment_destroy(experiment);
    return NULL;
}

void experiment_destroy(Experiment *experiment) {
    if (!experiment) return;
    for (size_t i = 0; i < PANES_MAX; i++)
        pane_destroy(experiment->panes[i]);
    for (size_t i = 0; i < PANES_MAX; i++)
        local_server_stop(&experiment->servers[i]);
    memory_free(experiment);
}

void experiment_tell_servers(const Experiment *experiment, const char *command) {
    for (uint8_t i = 0; i < experiment->server_count; i++)
        subprocess_send_line(&experiment->servers[i].process, command);
}

uint32_t experiment_behind_ticks(const Experiment *experiment, const Pane *pane) {
    const Pane *first = experiment->panes[0];
    return first->role.reference ? first->frame.tick - MIN(pane->frame.tick, first->frame.tick) : 0;
}

// In a game that has no bots, the clients' own players are all that there is to watch.
static bool clients_play(const Experiment *experiment) {
    return experiment->scene->strafing || !experiment->game->bots.think;
}

static bool create_panes(Experiment *experiment, Error *error) {
    const LabScene *scene = experiment->scene;
    for (uint8_t i = 0; i < scene->pane_count; i++) {
        const Path name = path_format("Client %d", i + 1);
        const PaneDesc desc = {.role = scene->panes[i],
                               .name = name.text,
                               .game = experiment->game,
                               .seated = clients_play(experiment),
                               .port = experiment->ports[experiment->server_count > 1 ? i : 0],
                               .clock = experiment->desc.clock,
                               .log = experiment->desc.log,
                               .picture = experiment->desc.pictures[i]};
        if (!(experiment->panes[i] = pane_create(&desc, error))) return false;
    }
    return true;
}

static bool tend_servers(Experiment *experiment, Error *error) {
    bool listening = true;
    for (uint8_t i = 0; i < experiment->server_count; i++) {
        LocalServer *server = &experiment->servers[i];
        if (!server->listening &&
            local_server_poll(server, &experiment->ports[i], error) == LOCATE_FAILED)
            return false;
        listening &= server->listening;
        for (Error warning; local_server_take_warning(server, &warning);)
            log_warning(experiment->desc.log, "%s", warning.text);
        if (server->listening && local_server_has_ended(server))
            return FAIL(error, "the lab's server has stopped");
    }
    return !listening || experiment->panes[0] || create_panes(experiment, error);
}

// Phases

const char *experiment_caption(const Experiment *experiment) {
    const LabPhase *phase = experiment->phase;
    if (!phase) return "A server is starting, and the clients are joining it.";
    const Pane *last = experiment->panes[experiment->scene->pane_count - 1];
    return phase->caption_if_predicted && !last->frame.interpolating ? phase->caption_if_predicted
                                                                     : phase->caption;
}

static void set_phase(Experiment *experiment, const LabPhase *phase) {
    if (phase == experiment->scene->phases)
        experiment->round_began_us = clock_now_us(experiment->desc.clock);
    experiment->phase = phase;
    experiment->phase_began_us = clock_now_us(experiment->desc.clock);
    log_line(experiment->desc.log, "%s", experiment_caption(experiment));
    log_event(experiment->desc.log, "lab", "{ssss}", "scene", LAB_SCENE_NAMES[experiment->id],
              "phase", phase->name);
}

static void go_to_action(Experiment *experiment, PhaseAction action) {
    for (const LabPhase *phase = experiment->scene->phases; phase->name; phase++)
        if (phase->action == action) set_phase(experiment, phase);
}

void experiment_stall(Experiment *experiment, int64_t length_us) {
    if (!experiment->phase) return;
    for (uint8_t i = 0; i < experiment->scene->pane_count; i++) {
        Pane *pane = experiment->panes[i];
        pane->events.history.caught_up = false;
        if (!pane->role.reference) pane_stall(pane, length_us);
    }
    experiment->stall_us = length_us;
    go_to_action(experiment, ACTION_STALL);
}

void experiment_travel(Experiment *experiment) {
    if (!experiment->phase) return;
    // The servers go back and forth between two maps, and allow for a download on a slow link.
    const MapName map =
        map_list_step(experiment->game->maps, map_list_step(experiment->game->maps, "", 0).text,
                      ++experiment->travel_count % 2);
    experiment_tell_servers(experiment, "set server.countdown=5s; set server.travel_wait=1m");
    for (uint8_t i = 0; i < experiment->server_count; i++) {
        subprocess_send_line(
            &experiment->servers[i].process,
            path_format("%s %s", experiment->scene->travel_commands[i], map.text).text);
        experiment->panes[i]->events.history = (PaneHistory){0};
        experiment->panes[i]->interrupted_us = 0;
    }
    experiment->travel_began_us = clock_now_us(experiment->desc.clock);
    go_to_action(experiment, ACTION_TRAVEL);
}

static bool is_done_with(const LabPhase *phase, const Pane *pane) {
    if (!phase) return pane_has_joined(pane);
    switch (phase->action) {
    case ACTION_STALL:
        return !pane_is_stalled(pane);
    case ACTION_CATCH_UP:
        return pane_is_live(pane) || pane->settings.client.catch_up == CATCH_UP_NONE;
    case ACTION_TRAVEL:
        return pane->events.history.on_new_map && pane_is_live(pane);
    case ACTION_NONE:
    case ACTION_RESET:
        break;
    }
    return true;
}

static void follow_phases(Experiment *experiment, int64_t now_us) {
    const LabPhase *phase = experiment->phase;
    if (phase && now_us < experiment->phase_began_us + phase->least_us) return;
    for (uint8_t i = 0; i < experiment->scene->pane_count; i++)
        if (!is_done_with(phase, experiment->panes[i])) return;

    const LabPhase *next = phase && phase[1].name ? phase + 1 : experiment->scene->phases;
    if (next->action == ACTION_STALL)
        experiment_stall(experiment, experiment->desc.settings->lab.stall_us);
    else if (next->action == ACTION_TRAVEL)
        experiment_travel(experiment);
    else
        set_phase(experiment, next);
    for (uint8_t i = 0; next == experiment->scene->phases && i < experiment->scene->pane_count; i++)
        experiment->panes[i]->events.history = (PaneHistory){0};
}

// Clients

// Clients join with no cost or fault, so that a scene starts quickly.
static void apply_controls(const Experiment *experiment, uint8_t index) {
    const Settings *controls = experiment->desc.settings;
    Pane *pane = experiment->panes[index];
    Settings *settings = &pane->settings;
    if (pane->role.reference) return;
    if (experiment->id == LAB_STALL) {
        settings->client.catch_up = controls->lab.modes[index - 1];
        pane->role = scene_role_of_mode(settings->client.catch_up);
    }
    if (!experiment->phase) return;
    settings->client.catch_up_speed = controls->client.catch_up_speed;
    settings->client.draw_cost_us = controls->client.draw_cost_us;
    settings->client.step_cost_us = controls->client.step_cost_us;
    settings->client.net_sim = controls->client.net_sim;
    if (experiment->phase->action != ACTION_RESET) {
        if (pane->role.setting)
            settings_assign(settings, PROGRAM_CLIENT, true, pane->role.setting, &(Error){0});
        return;
    }
    settings->client.catch_up = CATCH_UP_SKIP;
    settings->client.frame_skip = true;
}

static bool strafes_rightwards(int64_t now_us) { return now_us / STRAFE_US % 2 == 0; }

static void sample_paths(Experiment *experiment, int64_t now_us) {
    const PaneFrame *truth = &experiment->panes[0]->frame;
    const Point off = {truth->followed.x - experiment->centre.x,
                       truth->followed.y - experiment->centre.y};
    const bool mid_stride = llabs(now_us % STRAFE_US - STRAFE_US * 2 / 3) < 2 * TICK_US;
    if (!experiment->phase || (mid_stride && hypotf(off.x, off.y) > RECENTRE_PX))
        experiment->centre = truth->followed;

    experiment->sampled_us = MAX(experiment->sampled_us, now_us - SECOND_US);
    for (; experiment->phase && experiment->sampled_us + TICK_US <= now_us;
         experiment->sampled_us += TICK_US) {
        PathSample *sample = &experiment->samples[experiment->sample_count++ % PATH_SAMPLES];
        sample->rightwards = strafes_rightwards(now_us);
        for (uint8_t i = 0; i < experiment->scene->pane_count; i++) {
            sample->followed_x[i] = experiment->panes[i]->frame.followed.x;
            sample->own_x[i] = experiment->panes[i]->frame.own.x;
        }
    }
}

static void steer(Experiment *experiment, uint8_t index, int64_t now_us) {
    Pane *pane = experiment->panes[index];
    const Pane *leader = experiment->server_count == 1 ? experiment->panes[0] : pane;
    pane->followed_seat = clients_play(experiment) ? leader->frame.seat : FOLLOWED_BOT_SEAT;
    if (!clients_play(experiment)) return;
    pane->move = move_of_angle(strafes_rightwards(now_us) ? 0 : AIM_STEPS / 2);
    pane->centre = experiment->server_count == 1 ? &experiment->centre : NULL;
}

bool experiment_tick(Experiment *experiment, int64_t *wake_us, Error *error) {
    if (!tend_servers(experiment, error)) return false;
    if (!experiment->panes[0]) return true;
    const int64_t now_us = clock_now_us(experiment->desc.clock);
    for (uint8_t i = 0; i < experiment->scene->pane_count; i++) {
        apply_controls(experiment, i);
        steer(experiment, i, now_us);
        const int64_t due_us = pane_tick(experiment->panes[i]);
        *wake_us = MIN(*wake_us, due_us);
        if (client_state(experiment->panes[i]->client) == CLIENT_FAILED)
            return FAIL(error, "one of the lab's clients has lost its connection");
    }
    if (clients_play(experiment)) sample_paths(experiment, now_us);
    follow_phases(experiment, now_us);
    return true;
}
