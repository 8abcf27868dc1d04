#include "client/lab/pane.h"

#include <sodium.h>

#include "client/system/net_thread.h"
#include "client/system/system_locator.h"
#include "client/view/game_view.h"
#include "shared/base/text.h"

enum { PASSES_MAX = 16 }; // In one call, so that a client that is behind cannot hold up the rest.

static int64_t pane_now_us(Clock *clock) {
    const PaneClock *self = (const PaneClock *)clock;
    const int64_t now_us = clock_now_us(self->lab);
    return MAX(now_us, self->busy_until_us);
}

static void pane_sleep_until(Clock *clock, int64_t deadline_us) {
    PaneClock *self = (PaneClock *)clock;
    self->busy_until_us = MAX(self->busy_until_us, deadline_us);
}

static void poll_input(Platform *platform, bool stale, PlatformInput *input) {
    (void)stale;
    Pane *pane = (Pane *)platform;
    *input = (PlatformInput){.focused = true};
    const PlayerControls controls = {.move = pane->move, .memory = pane->game_memory};
    game_view_of(pane->settings.run.game)->sample_input(&controls, &input->first.held);
    if (pane->stall_wanted_us > 0)
        snprintf(input->frontend.chosen, sizeof input->frontend.chosen, "stall %.3fs\n",
                 seconds_from_us(pane->stall_wanted_us));
    pane->stall_wanted_us = 0;
}

static bool locate_player(const Scene *scene, uint16_t seat, Point *at) {
    if (seat >= scene->world->seat_count || !world_player_is_alive(scene->world, seat))
        return false;
    *at = point_of_player(scene, seat);
    return true;
}

static void draw(Platform *platform, const Scene *scene) {
    Pane *pane = (Pane *)platform;
    PaneFrame *frame = &pane->frame;
    if (!screen_shows_play(frame->screen)) pane->interrupted_us += scene->elapsed_us;
    frame->screen = scene->screen;
    frame->catch_up = scene->catch_up;
    frame->pacing = scene->pacing;
    if (!scene->world) return;
    frame->has_world = true;
    frame->tick = scene->confirmed->tick;
    frame->seat = scene->seat;
    frame->interpolating = scene->interpolating;
    frame->followed_alive = locate_player(scene, pane->followed_seat, &frame->followed);
    locate_player(scene, scene->seat, &frame->own);
    Scene shown = *scene;
    if (pane->followed_seat < scene->world->seat_count &&
        scene->world->players[pane->followed_seat].present)
        shown.watched = pane->followed_seat;
    pane_picture_draw(pane->picture, &shown, pane->centre);
}

static bool stream(Platform *platform, const Level *level, const Level *next, Clock *clock,
                   int64_t until_us) {
    return pane_picture_stream(((Pane *)platform)->picture, level, next, clock, until_us);
}

static bool configure(Pane *pane, const PaneDesc *desc, Error *error) {
    Settings *settings = &pane->settings;
    settings_init(settings);
    settings_set_game(settings, desc->game);
    text_copy(settings->client.name, sizeof settings->client.name, desc->name);
    settings->client.spectate = !desc->seated;
    settings->client.min_desired_frame_rate = 1; // Slow drawing must not change the picture.
    return url_parse(path_format("127.0.0.1:%u", desc->port).text, &pane->url, error) &&
           (!desc->role.setting ||
            settings_assign(settings, PROGRAM_CLIENT, false, desc->role.setting, error));
}

Pane *pane_create(const PaneDesc *given, Error *error) {
    Pane *pane = NEW(Pane, 1);
    pane->platform = (Platform){
        .poll = poll_input, .draw = draw, .stream = stream, .frames_per_second = TICKS_PER_SECOND};
    pane->role = given->role;
    pane->picture = given->picture;
    pane->clock = (PaneClock){.base = {.now_us = pane_now_us, .sleep_until = pane_sleep_until},
                              .lab = given->clock};
    pane->identity = identity_generate();
    ClientDesc desc = {.settings = &pane->settings,
                       .log = &pane->log,
                       .clock = &pane->clock.base,
                       .console = &pane->console,
                       .platform = &pane->platform,
                       .url = &pane->url,
                       .local_secret = "",
                       .identities = &pane->identity,
                       .player_count = 1};
    randombytes_buf(&desc.seed, sizeof desc.seed);
    if (configure(pane, given, error))
        pane->transport = desc.transport =
            net_thread_dial(given->clock, client_link_count(&desc), &pane->settings.client.net_sim,
                            desc.seed, error);
    if (!pane->transport) {
        memory_free(pane);
        return NULL;
    }
    pane->game_memory = memory_alloc(1, MAX(game_view_of(given->game)->memory_size, 1));
    pane->log = (Log){.warnings = given->log->warnings, .events = pane_events_open(&pane->events)};
    console_init(&pane->console, PROGRAM_CLIENT, &pane->settings, &pane->log);
    pane->locator = desc.locator = system_locator_create(&pane->settings, desc.local_secret);
    pane->client = client_create(&desc);
    return pane;
}

void pane_destroy(Pane *pane) {
    if (!pane) return;
    client_destroy(pane->client);
    system_locator_destroy(pane->locator);
    pane->transport->destroy(pane->transport);
    pane_events_close(&pane->events);
    memory_free(pane->game_memory);
    memory_free(pane);
}

static int64_t due_us(const Pane *pane) { return MAX(pane->wake.at_us, pane->clock.busy_until_us); }

int64_t pane_tick(Pane *pane) {
    Clock *clock = pane->clock.lab;
    for (int pass = 0; pass < PASSES_MAX && due_us(pane) <= clock_now_us(clock); pass++) {
        pane->wake = client_tick(pane->client);
        // A pass during a stall runs and draws nothing. It counts the packets that are piling up.
        if (pane_is_stalled(pane))
            pane->wake.at_us = MIN(pane->wake.at_us, clock_now_us(clock) + TICK_US);
    }
    pane_events_read(&pane->events, clock_now_us(clock));
    return due_us(pane);
}

void pane_stall(Pane *pane, int64_t length_us) {
    pane->stall_wanted_us = length_us;
    pane->wake.at_us = 0;
}

bool pane_is_stalled(const Pane *pane) {
    return pane->stall_wanted_us > 0 || pane->frame.catch_up.phase == PHASE_STALLED;
}

bool pane_has_joined(const Pane *pane) {
    return client_state_has_played(client_state(pane->client)) && pane->frame.has_world;
}

bool pane_is_live(const Pane *pane) {
    return pane->frame.catch_up.phase == PHASE_LIVE && screen_shows_play(pane->frame.screen) &&
           !pane_is_stalled(pane);
}

const Timeline *pane_timeline(const Pane *pane) { return client_stats(pane->client)->timeline; }
