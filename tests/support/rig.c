#include "tests/support/rig.h"

#include <setjmp.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "protocol/net_sim.h"
#include "shared/base/text.h"
#include "tests/game/state.h"

enum { PASS_COST_US = 20, CHECK_INTERVAL_US = 2000 };

void node_set(Node *node, const char *settings) {
    char copy[512];
    text_copy(copy, sizeof copy, settings);
    Error error;
    for (char *rest = copy, *assignment; (assignment = strsep(&rest, " "));)
        if (strncmp(assignment, "url=", 4) == 0)
            text_copy(node->settings.url, sizeof node->settings.url, assignment + 4);
        else if (*assignment &&
                 !settings_assign(&node->settings, PROGRAM_BOTH, false, assignment, &error))
            fail_msg("%s", error.text);
}

static FILE *capture_open(Capture *capture) {
    return capture->stream = open_memstream(&capture->text, &capture->size);
}

static void capture_close(Capture *capture) {
    fclose(capture->stream);
    free(capture->text);
}

static void node_init(Rig *rig, Node *node, const char *settings) {
    settings_init(&node->settings);
    node_set(node, settings);
    FILE *output = capture_open(&node->output);
    node->log =
        (Log){.lines = output, .warnings = output, .events = capture_open(&node->event_log)};
    node->events = json_array();
    node->identity = identity_generate();
    // Far from zero, and no two alike.
    node->clock = virtual_clock(&rig->net, 1000 * SECOND_US + random_next(&rig->random), 0);
}

static void node_destroy(Node *node) {
    capture_close(&node->output);
    capture_close(&node->event_log);
    json_decref(node->events);
}

static void node_start(Rig *rig, Node *node, Program program, uint16_t port) {
    console_init(&node->console, program, &node->settings, &node->log);
    node->endpoint =
        endpoint_create(&rig->net, &node->clock, port, server_link_count(&node->settings));
    node->transport = &node->endpoint->base;
    node->wake = (Wake){rig->net.now_us, false};
}

static void node_stop(Node *node) {
    node->transport->destroy(node->transport);
    node->transport = NULL;
    node->endpoint = NULL;
}

void node_type(Node *node, const char *line) {
    console_add(&node->console, SOURCE_INPUT, line, strlen(line));
    console_add(&node->console, SOURCE_INPUT, "\n", 1);
}

void node_freeze(Node *node, int64_t length_us) {
    Endpoint *end = node->endpoint;
    end->frozen_until_us = MAX(end->frozen_until_us, end->net->now_us + length_us);
}

void node_cut(Node *node, int64_t length_us) {
    Endpoint *end = node->endpoint;
    end->cut_until_us = MAX(end->cut_until_us, end->net->now_us + length_us);
}

const json_t *node_events(Node *node) {
    Capture *log = &node->event_log;
    fflush(log->stream);
    log->parsed += events_parse(node->events, log->text + log->parsed, log->size - log->parsed);
    return node->events;
}

const char *node_output(Node *node) {
    fflush(node->output.stream);
    return node->output.text;
}

static uint64_t draw_seed(Rig *rig) {
    const uint64_t high = random_next(&rig->random);
    return high << 32 | random_next(&rig->random);
}

static Server *start_server(Rig *rig, Node *node, RigCook *cook, uint16_t port) {
    node_start(rig, node, PROGRAM_SERVER, port);
    *cook = rig_cook(&rig->net, rig->game, rig->maps);
    Url url;
    CookedMap map;
    Error error;
    Resumption resumed = {0};
    assert_true(url_parse(node->settings.url, &url, &error));
    const ResumeDesc resuming = {&node->settings,
                                 &node->log,
                                 node->data_folder.text[0] ? node->data_folder.text : NULL,
                                 {.port = port}};
    if (!resumption_choose(&resuming, &url, &resumed, &error)) fail_msg("%s", error.text);
    if (!rig->maps(rig->game, url.map.text, &map, &error)) fail_msg("%s", error.text);
    const ServerDesc desc = {.game = rig->game,
                             .settings = &node->settings,
                             .log = &node->log,
                             .clock = &node->clock.base,
                             .console = &node->console,
                             .transport = node->transport,
                             .cook = &cook->base,
                             .url = &url,
                             .data_folder =
                                 node->data_folder.text[0] ? node->data_folder.text : NULL,
                             .resumed = resumed.save ? &resumed : NULL,
                             .port = port,
                             .identity = node->identity,
                             .seed = draw_seed(rig),
                             .unix_offset_us = -node->clock.offset_us};
    Server *server = server_create(&desc, &map, &error);
    save_destroy(resumed.save);
    if (!server) fail_msg("%s", error.text);
    return server;
}

static void end_server(Node *node, Server **server) {
    server_destroy(*server);
    *server = NULL;
    node_stop(node);
}

// It tells nobody, and saves nothing.
static void kill_server(Node *node, Server **server) {
    node_cut(node, SECOND_US);
    const bool local = node->settings.server.local;
    node->settings.server.local = true; // A local game makes no autosave at exit.
    end_server(node, server);
    node->settings.server.local = local;
}

void rig_stop_server(Rig *rig, bool by_signal) {
    if (by_signal) server_announce_restart(rig->server);
    end_server(&rig->host, &rig->server);
}

void rig_start_server(Rig *rig) {
    rig->server = start_server(rig, &rig->host, &rig->cook, NEAR_PORT);
}

void rig_set_secrets(Rig *rig, const char *password, const char *admin_secret) {
    text_copy(rig->host.settings.run.password, SECRET_SIZE, password);
    text_copy(rig->host.settings.run.admin_secret, SECRET_SIZE, admin_secret);
    Error error;
    assert_true(admission_set_secrets(&rig->server->admission, password, admin_secret,
                                      &rig->host.identity.public_key, &error));
}

void rig_start_far_server(Rig *rig, const char *settings) {
    node_set(&rig->far_host, settings);
    rig->far_server = start_server(rig, &rig->far_host, &rig->far_cook, FAR_PORT);
}

void rig_kill_server(Rig *rig) { kill_server(&rig->host, &rig->server); }
void rig_kill_far_server(Rig *rig) { kill_server(&rig->far_host, &rig->far_server); }

Rig *rig_create(uint64_t seed, const char *server_settings) {
    return rig_create_storing(seed, server_settings, NULL);
}

Rig *rig_create_storing(uint64_t seed, const char *server_settings, const char *data_folder) {
    return rig_create_from(&(RigDesc){&test_game, NULL, seed, server_settings, data_folder});
}

Rig *rig_create_from(const RigDesc *desc) {
    static const char usual[] = "url=first server.max_players=8 server.time_limit=0";
    assert_true(sodium_init() >= 0);
    Rig *rig = NEW(Rig, 1);
    rig->game = desc->game;
    rig->maps = desc->maps ? desc->maps : rig_map_cook;
    rig->random.state = desc->seed;
    node_init(rig, &rig->host, usual);
    node_init(rig, &rig->far_host, usual);
    node_set(&rig->host, desc->server_settings);
    if (desc->data_folder) rig->host.data_folder = path_format("%s", desc->data_folder);
    rig_start_server(rig);
    return rig;
}

void rig_destroy(Rig *rig) {
    for (size_t i = 0; i < rig->client_count; i++) {
        if (rig->clients[i]->core) rig_kill_client(rig->clients[i]);
        node_destroy(&rig->clients[i]->node);
        memory_free(rig->clients[i]);
    }
    if (rig->server) rig_kill_server(rig);
    node_destroy(&rig->host);
    if (rig->far_server) rig_kill_far_server(rig);
    node_destroy(&rig->far_host);
    memory_free(rig);
}

static void poll_window(Platform *platform, bool stale, PlatformInput *input) {
    RigClient *client = (RigClient *)platform;
    PlatformInput *window = &client->window;
    client->poll_count++;
    if (!stale) *input = *window;
    window->first.presses = window->second.presses = (Input){0};
    window->commands[0] = '\0';
    window->spectate_step = 0;
    window->frontend = (FrontendInput){0};
    if (stale) *input = *window;
}

// The rig has no network thread, so it beats the heartbeat itself, only around the freeze.
static void freeze_in_draw(RigClient *client) {
    Clock *clock = &client->node.clock.base;
    FreezeDetector *freezes = &client->core->stats->freezes;
    freeze_detector_beat(freezes, clock_now_us(clock));
    node_freeze(&client->node, client->draw_freeze_us);
    clock_spend(clock, client->draw_freeze_us);
    freeze_detector_beat(freezes, clock_now_us(clock));
    freeze_detector_stop(freezes);
}

static void interrupt_draw(RigClient *client) {
    clock_spend(&client->node.clock.base, client->draw_block_us);
    if (client->draw_freeze_us > 0) freeze_in_draw(client);
    client->draw_block_us = client->draw_freeze_us = 0;
}

static void take_picture(Platform *platform, const Scene *scene) {
    interrupt_draw((RigClient *)platform);
    Picture *picture = &((RigClient *)platform)->picture;
    picture->screen = scene->screen;
    picture->catch_up = scene->catch_up;
    text_copy(picture->notice, sizeof picture->notice, scene->notice);
    text_copy(picture->banner, sizeof picture->banner, scene->banner);
    picture->frame_count++;
    picture->event_count += scene->events->count;
    if (!scene->world) return;
    text_copy(picture->map, sizeof picture->map, scene->world->level->name);
    picture->tick = scene->world->tick;
    picture->time_ticks = (double)scene->world->tick + scene->blend;
    if (scene->seat != NO_SEAT) {
        picture->own_body = *world_player_body(scene->world, scene->seat);
        picture->own_input = scene->world->inputs[scene->seat];
    }
    picture->split = scene->split;
    if (scene->second_seat != NO_SEAT)
        picture->second_body = *world_player_body(scene->world, scene->second_seat);
}

static bool stream_one(Platform *platform, const Level *level, const Level *next, Clock *clock,
                       int64_t until_us) {
    (void)level, (void)next, (void)clock, (void)until_us;
    uint32_t *missing = &((RigClient *)platform)->missing_textures;
    *missing -= *missing > 0;
    return *missing == 0;
}

void rig_start_client(Rig *rig, RigClient *client) {
    Node *node = &client->node;
    node_start(rig, node, PROGRAM_CLIENT, 0);
    node->transport = net_sim_wrap(node->transport, &node->clock.base,
                                   &node->settings.client.net_sim, draw_seed(rig));
    Error error;
    assert_true(url_parse(node->settings.url[0] ? node->settings.url : "tickwarp://near",
                          &client->url, &error));
    client->locator = rig_locator(&rig->net);
    client->window = (PlatformInput){.focused = true};
    client->core = client_create(&(ClientDesc){.settings = &node->settings,
                                               .log = &node->log,
                                               .clock = &node->clock.base,
                                               .console = &node->console,
                                               .platform = &client->platform,
                                               .transport = node->transport,
                                               .locator = &client->locator.base,
                                               .url = &client->url,
                                               .local_secret = "",
                                               .identities = &node->identity,
                                               .player_count = 1,
                                               .cache_folder = client->cache_folder,
                                               .state_folder = client->state_folder,
                                               .data_folder = client->data_folder,
                                               .seed = draw_seed(rig)});
}

RigClient *rig_add_client(Rig *rig, const char *settings) {
    assert_true(rig->client_count < RIG_CLIENTS_MAX);
    RigClient *client = rig->clients[rig->client_count++] = NEW(RigClient, 1);
    client->platform = (Platform){
        .poll = poll_window, .draw = take_picture, .stream = stream_one, .frames_per_second = 60};
    node_init(rig, &client->node, settings);
    rig_start_client(rig, client);
    return client;
}

RigClient *rig_join(Rig *rig, const char *settings) {
    RigClient *client = rig_add_client(rig, settings);
    if (rig_run_until_playing(rig, client, 20 * SECOND_US) == NEVER_US)
        fail_msg("it did not get to play:\n%s", node_output(&client->node));
    return client;
}

bool rig_quit_client(RigClient *client) {
    const bool succeeded = client_destroy(client->core);
    client->core = NULL;
    node_stop(&client->node);
    return succeeded;
}

void rig_kill_client(RigClient *client) {
    node_cut(&client->node, SECOND_US);
    rig_quit_client(client);
}

static int64_t due_us(Node *node) {
    if (!node->transport) return NEVER_US;
    const Endpoint *end = node->endpoint;
    int64_t at_us = node->wake.at_us;
    if (node->wake.on_packet) {
        node->transport->wait(node->transport, NEVER_US);
        const int64_t landing_us = virtual_clock_to_net_us(&node->clock, end->wait_until_us);
        at_us = end->inbox.used > 0 ? 0 : MIN(at_us, landing_us);
    }
    const int64_t free_us = MAX(end->frozen_until_us, node->clock.busy_until_us);
    return MAX(at_us, free_us);
}

static void note_wake(const Rig *rig, Node *node, Wake wake) {
    node->clock.busy_until_us = MAX(node->clock.busy_until_us, rig->net.now_us) + PASS_COST_US;
    node->wake = (Wake){virtual_clock_to_net_us(&node->clock, wake.at_us), wake.on_packet};
}

static void tick_server(Rig *rig, Node *host, Server *server) {
    // What the clients' network threads would have let go by now.
    for (size_t i = 0; i < rig->client_count; i++) {
        Node *node = &rig->clients[i]->node;
        if (node->transport && node->endpoint->frozen_until_us <= rig->net.now_us)
            node->transport->flush(node->transport);
    }
    const uint32_t tick = server->world->tick;
    note_wake(rig, host, server_tick(server));
    saves_wait(server->saves); // The disk takes no virtual time, so a seed replays exactly.
    if (rig->after_server_tick && server == rig->server && server->world->tick != tick)
        rig->after_server_tick(rig, rig->context);
}

void rig_run(Rig *rig, int64_t length_us) {
    for (const int64_t end_us = rig->net.now_us + length_us;;) {
        RigClient *next = NULL;
        const int64_t near_us = due_us(&rig->host), far_us = due_us(&rig->far_host);
        int64_t next_us = MIN(near_us, far_us);
        for (size_t i = 0; i < rig->client_count; i++) {
            RigClient *client = rig->clients[i];
            const bool running = client->core && client_running(client->core);
            const int64_t at_us = running ? due_us(&client->node) : NEVER_US;
            if (at_us >= next_us) continue;
            next = client;
            next_us = at_us;
        }
        rig->net.now_us = CLAMP(next_us, rig->net.now_us, end_us);
        if (rig->net.now_us - rig->links_checked_us > SECOND_US / 4) {
            virtual_net_time_out_links(&rig->net);
            rig->links_checked_us = rig->net.now_us;
        }
        if (next_us > end_us) return;
        if (next)
            note_wake(rig, &next->node, client_tick(next->core));
        else if (next_us == near_us)
            tick_server(rig, &rig->host, rig->server);
        else
            tick_server(rig, &rig->far_host, rig->far_server);
    }
}

uint16_t rig_seat(const RigClient *client) {
    return local_player_seat(client->core->players.items, client_world(client->core));
}

bool rig_is_far(const RigClient *client) {
    return client->core->destination.address.port == FAR_PORT;
}

bool rig_is_playing(const Rig *rig, const RigClient *client) {
    if (!client->core || !joined_game_is_live(client->core->game)) return false;
    const Server *server = rig_is_far(client) ? rig->far_server : rig->server;
    if (!server || server->travel.present.epoch != client->core->game->maps.epoch) return false;
    const LocalPlayer *player = client->core->players.items;
    const uint16_t seat = rig_seat(client);
    if (!player->in_control || seat == NO_SEAT) return false;
    const Seat *held = &server->seats.items[seat];
    return public_key_equal(&held->identity, &client->node.identity.public_key) &&
           held->silent_ticks < NEUTRAL_AFTER_TICKS && !server->world->players[seat].away;
}

int64_t rig_run_until_playing(Rig *rig, const RigClient *client, int64_t limit_us) {
    for (int64_t spent_us = 0; spent_us <= limit_us; spent_us += CHECK_INTERVAL_US) {
        if (rig_is_playing(rig, client)) return spent_us;
        rig_run(rig, CHECK_INTERVAL_US);
    }
    return NEVER_US;
}

int64_t rig_run_until_event(Rig *rig, Node *node, const char *pattern, int64_t limit_us) {
    const size_t before = events_count(node_events(node), pattern);
    size_t seen = json_array_size(node->events);
    for (int64_t spent_us = 0; spent_us <= limit_us; spent_us += CHECK_INTERVAL_US) {
        const size_t count = json_array_size(node_events(node));
        if (count > seen && events_count(node->events, pattern) > before) return spent_us;
        seen = count;
        rig_run(rig, CHECK_INTERVAL_US);
    }
    return NEVER_US;
}

bool rig_agrees(Rig *rig, RigClient *client) {
    if (rig_run_until_event(rig, &client->node, "checkpoint", 3 * SECOND_US) == NEVER_US)
        return false;
    const json_t *ours = events_last(client->node.events, "checkpoint");
    const Path pattern = path_format("checkpoint tick=%d hash=%s", (int)field_integer(ours, "tick"),
                                     field_text(ours, "hash"));
    return events_count(node_events(rig_is_far(client) ? &rig->far_host : &rig->host),
                        pattern.text) > 0 &&
           rig_run_until_playing(rig, client, SECOND_US) != NEVER_US;
}

uint16_t rig_count_people(const Rig *rig) {
    const World *world = rig->server->world;
    uint16_t count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present && !world->players[seat].bot) count++;
    return count;
}
