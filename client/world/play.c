#include "client/world/play.h"

#include <jansson.h>

#include "client/net/joined_game.h"
#include "client/net/split_screen.h"
#include "client/present/notice.h"

#define CROWD_PASS_US (2 * MILLISECOND_US) // --count's players each have their own phase.
#define SLOW_DRAW_US (100 * MILLISECOND_US)

enum { PRESSES_WAITING_MAX = 7 };

bool play_is_live(const Client *client) {
    return client->game && catch_up_is_live(&client->game->catch_up);
}

// How many ticks a draw is expected to take, or 0 if it is too quick to need allowing for.
static uint8_t slow_draw_ticks(const Client *client) {
    const int64_t draw_us = median_filter_us(&client->draw_time);
    return draw_us > SLOW_DRAW_US ? (uint8_t)MIN(draw_us / TICK_US, DRAW_MAX_TICKS) : 0;
}

static void report_catch_up(Client *client, const CatchUpReport *report) {
    const char *method = CATCH_UP_MODE_NAMES[report->method];
    const double seconds = seconds_from_us(report->took_us);
    const bool brief = seconds < 0.095;
    notice_announce(client, "%.1f s behind, caught up in %.*f %s (%s)",
                    (double)report->behind_ticks / TICKS_PER_SECOND, brief ? 0 : 1,
                    brief ? seconds * 1e3 : seconds, brief ? "ms" : "s", method);
    log_event(client->desc.log, "catch_up", "{sssIsfsI}", "method", method, "behind_ticks",
              (json_int_t)report->behind_ticks, "seconds", seconds, "frames_drawn",
              (json_int_t)report->frames_drawn);
}

static void report_too_slow(Client *client) {
    notice_announce(client,
                    "This machine cannot keep up: it needs longer for a tick than a tick lasts.");
    log_event(client->desc.log, "too_slow", "{sf}", "step_ms",
              (double)client->game->replica.step_cost_us / 1e3);
}

// What was made for the old map is made again. Prediction keeps its reach, so play does not jump.
static void follow_map(Client *client) {
    JoinedGame *game = client->game;
    const Replica *replica = &game->replica;
    if (!replica->world || game->followed_epoch == replica->epoch) return;
    game->followed_epoch = replica->epoch;
    game->precaching |= !play_is_live(client);
    bots_destroy(game->bots);
    game->bots = NULL;
    if (game->prediction) prediction_change_level(game->prediction, replica->world);
}

static Input ask_bot(Client *client, uint16_t seat) {
    JoinedGame *game = client->game;
    const World *world = game->prediction ? game->prediction->world : game->replica.world;
    if (!game->bots)
        game->bots = bots_create(world, client->desc.settings->client.bot_style, client->desc.seed);
    return bots_think(game->bots, world, seat);
}

static void drop_taps(LocalPlayer *player) { player->input.presses = (Input){0}; }

// Until it is live again the client predicts nothing, plays no effect and sends no input.
static void stop_playing(Client *client) {
    for (uint16_t i = 0; i < client->player_count; i++) {
        LocalPlayer *player = &client->players[i];
        input_stream_stop(&player->inputs, &player->connection.session);
        drop_taps(player);
    }
    prediction_destroy(client->game->prediction);
    client->game->prediction = NULL;
    client->events.count = 0;
}

static void step_confirmed_world(Client *client) {
    JoinedGame *game = client->game;
    Replica *replica = &game->replica;
    const Connection *connection = &client->players->connection;
    // Until a fresh connection is answered, there is no telling what fell between the two.
    const int64_t overdue_ticks =
        connection->answered
            ? connection_overdue_ticks(connection, replica->newest_tick, client->now_us)
            : INT64_MAX;
    const CatchUpPass pass = {.now_us = client->now_us,
                              .woke_from_stall = client->woke_from_stall,
                              .draw_us = median_filter_us(&client->draw_time),
                              .draw_ticks = slow_draw_ticks(client),
                              .overdue_ticks = overdue_ticks,
                              .events = &client->events};
    const uint32_t steps_before = replica->step_count;
    const uint16_t events_before = client->events.count;
    const bool was_too_slow = game->catch_up.too_slow;
    net_stats_note(&client->net_stats, replica_backlog_ticks(replica), 0);

    CatchUpReport report;
    if (catch_up_tick(&game->catch_up, replica, &pass, &report)) {
        report_catch_up(client, &report);
        stop_playing(client); // In case it all took this one pass.
    }
    if (game->catch_up.too_slow && !was_too_slow) report_too_slow(client);
    client->pacer.counting.ticks += replica->step_count - steps_before;
    if (!game->prediction || game->prediction->reach_ticks == 0) return;
    for (uint8_t i = 0; i < split_screen_viewport_count(client); i++)
        prediction_drop_played(replica->game, &client->events, events_before,
                               joined_game_seat(client, &client->players[i]));
}

void play_take_input(Client *client, const PlatformInput *input, bool stale) {
    if (client->desc.settings->client.bot) return;
    const PlayerInput polled[VIEWPORTS_MAX] = {input->first, input->second};
    for (uint8_t i = 0; i < split_screen_viewport_count(client); i++) {
        LocalPlayer *player = &client->players[i];
        if (stale) drop_taps(player);
        player->input.held = polled[i].held;
        uint8_t *counts = player->input.presses.bytes;
        for (size_t at = 0; at < INPUT_SIZE_MAX; at++)
            counts[at] =
                (uint8_t)MIN(counts[at] + polled[i].presses.bytes[at], PRESSES_WAITING_MAX);
    }
}

static Input next_input(const Field *schema, PlayerInput input) {
    return input_take_presses(schema, input.held, &input.presses);
}

static void send_input(Client *client, LocalPlayer *player, uint16_t seat) {
    if (client->desc.settings->client.bot) {
        const Input thought = seat != NO_SEAT ? ask_bot(client, seat) : (Input){0};
        player->input.held = input_guess(player->inputs.schema, thought);
        for (size_t at = 0; at < INPUT_SIZE_MAX; at++)
            player->input.presses.bytes[at] = thought.bytes[at] != player->input.held.bytes[at];
    }
    Connection *connection = &player->connection;
    player->inputs.draw_ticks = slow_draw_ticks(client);
    input_stream_send(&player->inputs, &connection->session, connection->pong.repeats,
                      player->input.held, &player->input.presses);
}

static void note_control(Client *client, LocalPlayer *player, uint16_t seat) {
    const World *world = client->game->replica.world;
    const Pong *pong = &player->connection.pong;
    const bool gained = seat != NO_SEAT && !world->players[seat].away && !player->in_control;
    client->game->begun |= player == client->players && (gained || pong->seat == NO_SEAT);
    if (client->game->begun) client->joined_us = MIN(client->joined_us, client->now_us);
    if (seat == NO_SEAT) player->in_control = false;
    if (!gained) return;
    const bool resumed = pong->resumed || player->had_control;
    player->in_control = player->had_control = true;
    log_event(client->desc.log, "joined", "{sisb}", "player", seat, "resumed", resumed);
    if (player == client->players)
        log_line(client->desc.log, "%s %s, in seat %u on %s.", resumed ? "Rejoined" : "Joined",
                 client->destination.name, seat, world->level->name);
}

// Says whether an input is due.
static bool run_input_clock(Client *client, LocalPlayer *player) {
    InputStream *inputs = &player->inputs;
    const InputStream *first = &client->players->inputs;
    // One picture shows one moment, so those who share it keep one time. They share the route too.
    if (split_screen_is_on(client) && inputs != first && first->flowing) {
        const bool due = inputs->clock.tick != first->clock.tick;
        inputs->clock = first->clock;
        return due;
    }
    const uint32_t newest_tick = client->game->replica.newest_tick;
    const int64_t rtt_us = connection_rtt_us(&player->connection);
    if (inputs->flowing &&
        !input_clock_is_out_of_range(&inputs->clock, newest_tick, rtt_us, slow_draw_ticks(client)))
        input_clock_feed(&inputs->clock, client->elapsed_us);
    else
        input_clock_start(&inputs->clock, newest_tick, rtt_us);
    if (client->steady_draw_us > SLOW_DRAW_US) input_clock_miss_owed(&inputs->clock);
    return input_clock_take(&inputs->clock);
}

static void tick_player(Client *client, LocalPlayer *player) {
    if (!player->connection.answered) return;
    const bool due = run_input_clock(client, player);
    player->inputs.flowing = true;
    player->inputs.schema = client->game->replica.game->input;
    const uint16_t seat = joined_game_seat(client, player);
    // On a missed tick the server has used the keys that were last sent.
    const InputClock *clock = &player->inputs.clock;
    if (due && clock->tick > clock->missed_tick) send_input(client, player, seat);
    note_control(client, player, seat);
}

void play_note_stall(Client *client) {
    if (!client->game) return;
    catch_up_note_stall(&client->game->catch_up);
    stop_playing(client);
}

void play_tick(Client *client) {
    JoinedGame *game = client->game;
    if (!game) return;
    step_confirmed_world(client);
    follow_map(client);
    const LocalPlayer *first = client->players;
    const int64_t lead_ticks = (int64_t)first->inputs.clock.tick - game->replica.newest_tick;
    net_stats_tick(&client->net_stats, &first->connection, lead_ticks, client->elapsed_us);
    if (!play_is_live(client)) {
        stop_playing(client);
        return;
    }
    if (!game->prediction && client->desc.player_count == 1)
        game->prediction = prediction_create(game->replica.world);
    for (uint16_t i = 0; i < client->player_count; i++)
        tick_player(client, &client->players[i]);
}

const Prediction *play_predict(Client *client, int64_t elapsed_us) {
    JoinedGame *game = client->game;
    if (!game->prediction || !client->players->inputs.flowing) return NULL;
    PredictionPass pass = {.confirmed = game->replica.world,
                           .own_count = split_screen_viewport_count(client),
                           .step_cost_us = game->replica.step_cost_us,
                           .elapsed_us = elapsed_us};
    for (uint8_t i = 0; i < pass.own_count; i++) {
        const LocalPlayer *player = &client->players[i];
        pass.own[i] = (OwnPlayer){joined_game_seat(client, player), &player->inputs,
                                  next_input(game->replica.game->input, player->input)};
    }
    STEP(client->stats, "predict", prediction_update(game->prediction, &pass, &client->events));
    net_stats_note(&client->net_stats, 0, game->prediction->correction_px);
    return game->prediction;
}

bool play_is_behind(const Client *client) {
    if (!client->game || client->game->catch_up.joining) return false;
    const InputStream *inputs = &client->players->inputs;
    if (play_is_live(client)) return inputs->flowing && rate_behind(&inputs->clock.rate);
    // A backlog is not "behind" for a fast-forward, whose point is to be seen.
    return client->desc.settings->client.catch_up == CATCH_UP_INSTANT &&
           client->game->catch_up.view.phase == PHASE_CATCHING_UP;
}

int64_t play_wake_us(const Client *client) {
    if (play_is_behind(client)) return client->now_us;
    if (!play_is_live(client)) return NEVER_US;
    if (client->desc.player_count > 1) return client->now_us + CROWD_PASS_US;
    const InputStream *inputs = &client->players->inputs;
    return inputs->flowing ? pacer_deadline_us(&client->pacer, &inputs->clock.rate) : NEVER_US;
}
