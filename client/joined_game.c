#include "client/joined_game.h"

#include <jansson.h>

#include "client/catch_up/timeline_feed.h"

JoinedGame *joined_game_create(const ClientDesc *desc, Level *level, const Welcome *welcome) {
    JoinedGame *game = NEW(JoinedGame, 1);
    game->maps = map_change_create(level, welcome->epoch);
    replica_init(&game->replica, desc, &game->maps, welcome);
    game->catch_up = catch_up_create();
    return game;
}

void joined_game_destroy(JoinedGame *game) {
    if (!game) return;
    chat_report_unsent(&game->chat, game->replica.desc->log);
    bots_destroy(game->bots);
    prediction_destroy(game->prediction);
    recovery_cancel(&game->recovery);
    replica_destroy(&game->replica);
    map_change_destroy(&game->maps);
    memory_free(game);
}

void joined_game_take_welcome(JoinedGame *game, const Welcome *welcome, bool first) {
    if (first) {
        recovery_cancel(&game->recovery);
        map_change_take_welcome(&game->maps, welcome->epoch);
    }
    replica_note_tick(&game->replica, welcome->tick);
    map_change_note_server_map(&game->maps, welcome->epoch, SWAP_NONE);
}

// Only a full-size chunk or the end of the fetch counts as progress. Each reconnection restarts a
// recovery, and a short last chunk would get through every time even on a path that drops large
// packets.
void joined_game_take_chunk(JoinedGame *game, const Message *message, int64_t arrived_us) {
    Fetch *recovery = game->recovery.fetch;
    const Chunk *chunk = message->kind == MESSAGE_CHUNK ? &message->chunk : NULL;
    if (recovery && fetch_take(recovery, message, arrived_us) && chunk &&
        (fetch_state(recovery) == FETCH_DONE ||
         part_size(chunk->object_size, chunk->index) == PART_SIZE))
        game->recovery_watchdog.stuck_us = 0;
    if (map_fetch_take(&game->maps.fetch, message, arrived_us) && chunk)
        game->map_watchdog.stuck_us = 0;
}

bool joined_game_watch_transfers(JoinedGame *game, const WatchdogPass *pass) {
    return transfer_watchdog_tick(&game->recovery_watchdog, game->recovery.fetch != NULL, pass) &&
           transfer_watchdog_tick(&game->map_watchdog, map_fetch_awaits_server(&game->maps.fetch),
                                  pass);
}

// The confirmed world

// Until it is live again the client predicts nothing, plays no effect and sends no input.
static void stop_playing(JoinedGame *game, LocalPlayers *players) {
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        input_stream_stop(&player->inputs, &player->connection.session);
        player->input.presses = (Input){0};
    }
    prediction_destroy(game->prediction);
    game->prediction = NULL;
    game->interpolation = (Interpolation){0};
    game->events.count = 0;
}

void joined_game_stall(JoinedGame *game, LocalPlayers *players) {
    catch_up_note_stall(&game->catch_up);
    stop_playing(game, players);
}

static void report_catch_up(const CatchUpReport *report, Meanwhile meanwhile, Notice *notice,
                            int64_t now_us) {
    const char *method = CATCH_UP_MODE_NAMES[report->method];
    const double seconds = seconds_from_us(report->took_us);
    const bool brief = seconds < 0.095;
    notice_announce(notice, now_us, "%.1f s behind, caught up in %.*f %s (%s)%s",
                    (double)report->behind_ticks / TICKS_PER_SECOND, brief ? 0 : 1,
                    brief ? seconds * 1e3 : seconds, brief ? "ms" : "s", method, meanwhile.text);
    log_event(notice->log, "catch_up", "{sssIsfsI}", "method", method, "behind_ticks",
              (json_int_t)report->behind_ticks, "seconds", seconds, "frames_drawn",
              (json_int_t)report->frames_drawn);
}

static void report_too_slow(int64_t step_cost_us, Notice *notice, int64_t now_us) {
    notice_announce(notice, now_us,
                    "This machine cannot keep up: it needs longer for a tick than a tick lasts.");
    log_event(notice->log, "too_slow", "{sf}", "step_ms", (double)step_cost_us / 1e3);
}

void joined_game_step(JoinedGame *game, LocalPlayers *players, FrameSkip *timing,
                      Timeline *timeline, Notice *notice) {
    Replica *replica = &game->replica;
    const Connection *connection = &players->items->connection;
    // Until a fresh connection is answered, the client cannot know how many ticks it has missed.
    const int64_t overdue_ticks =
        connection->answered
            ? connection_overdue_ticks(connection, replica->newest_tick, timing->now_us)
            : INT64_MAX;
    const CatchUpPass pass = {.now_us = timing->now_us,
                              .woke_from_stall = timing->woke_from_stall,
                              .draw_us = median_filter_us(&timing->draw_time),
                              .frame_us = frame_skip_expected_frame_us(timing),
                              .draw_ticks = frame_skip_slow_draw_ticks(timing),
                              .overdue_ticks = overdue_ticks,
                              .steps_max = frame_skip_steps_max(timing, replica->desc->settings),
                              .events = &game->events};
    const uint32_t steps_before = replica->step_count;
    const uint16_t events_before = game->events.count;
    const bool was_too_slow = game->catch_up.too_slow;

    timeline_feed_before_step(timeline, &game->catch_up, replica, connection, &pass);
    CatchUpReport report;
    const bool caught_up = catch_up_tick(&game->catch_up, replica, &pass, &report);
    const PlayerSummary before = game->last_live;
    if (joined_game_is_live(game))
        game->last_live =
            player_summary(replica->world, local_player_seat(players->items, replica->world));
    if (caught_up) {
        report_catch_up(&report, meanwhile_describe(replica->game, &before, &game->last_live),
                        notice, timing->now_us);
        stop_playing(game, players); // The whole catch-up may have taken only this pass.
    }
    if (game->catch_up.too_slow && !was_too_slow)
        report_too_slow(replica->step_cost_us, notice, timing->now_us);
    timeline_feed_after_step(timeline, &game->catch_up, replica, &pass);
    frame_skip_note_steps(timing, replica->step_count - steps_before);
    if (!game->prediction || game->prediction->reach_ticks == 0) return;
    for (uint8_t i = 0; i < players->viewport_count; i++)
        prediction_drop_played(replica->game, &game->events, events_before,
                               local_player_seat(&players->items[i], replica->world));
}

// Bots and prediction are rebuilt for a new map. Prediction keeps its reach, so play does not jump.
bool joined_game_follow_map(JoinedGame *game) {
    const World *world = game->replica.world;
    if (!world || !map_change_begin_play(&game->maps, joined_game_is_live(game))) return false;
    bots_destroy(game->bots);
    game->bots = NULL;
    if (game->prediction) prediction_change_level(game->prediction, world);
    return true;
}

// The players' inputs

static void take_bot_input(JoinedGame *game, LocalPlayer *player, uint16_t seat) {
    const ClientDesc *desc = game->replica.desc;
    const World *world = game->prediction ? game->prediction->world : game->replica.world;
    if (!game->bots && seat != NO_SEAT)
        game->bots = bots_create(world, desc->settings->client.bot_style, desc->seed);
    const Input thought = seat != NO_SEAT ? bots_think(game->bots, world, seat) : (Input){0};
    player->input.held = input_guess(player->inputs.schema, thought);
    for (size_t at = 0; at < INPUT_SIZE_MAX; at++)
        player->input.presses.bytes[at] = thought.bytes[at] != player->input.held.bytes[at];
}

// Says whether an input is due.
static bool run_input_clock(const LocalPlayers *players, LocalPlayer *player, uint32_t newest_tick,
                            const FrameSkip *timing) {
    InputStream *inputs = &player->inputs;
    const InputStream *first = &players->items->inputs;
    // Both halves of a split screen show the same tick, so the second player follows the first's
    // clock. Their packets take the same route, so it suits both.
    if (local_players_are_split(players) && inputs != first && first->sending) {
        const bool due = inputs->clock.tick != first->clock.tick;
        inputs->clock = first->clock;
        return due;
    }
    const int64_t rtt_us = connection_rtt_us(&player->connection);
    if (inputs->sending &&
        !input_clock_is_out_of_range(&inputs->clock, newest_tick, rtt_us, inputs->draw_ticks))
        input_clock_feed(&inputs->clock, timing->elapsed_us);
    else
        input_clock_start(&inputs->clock, newest_tick, rtt_us);
    if (timing->steady_draw_us > SLOW_DRAW_US) input_clock_miss_owed(&inputs->clock);
    return input_clock_take(&inputs->clock);
}

static void note_control(const LocalPlayers *players, LocalPlayer *player, const World *world,
                         uint16_t seat) {
    if (seat == NO_SEAT) player->in_control = false;
    if (seat == NO_SEAT || world->players[seat].away || player->in_control) return;
    const bool resumed = player->connection.pong.resumed || player->had_control;
    player->in_control = player->had_control = true;
    log_event(players->desc->log, "joined", "{sisb}", "player", seat, "resumed", resumed);
    if (player == players->items)
        log_line(players->desc->log, "%s %s, in seat %u on %s.", resumed ? "Rejoined" : "Joined",
                 players->destination->name, seat, world->level->name);
}

static void follow_prediction_setting(JoinedGame *game, const ClientDesc *desc) {
    const bool wanted = !desc->no_prediction && desc->settings->client.prediction != PREDICTION_OFF;
    if (wanted && !game->prediction) game->prediction = prediction_create(game->replica.world);
    if (wanted) return;
    prediction_destroy(game->prediction);
    game->prediction = NULL;
}

static void update_interpolation(JoinedGame *game, const InputClock *clock, int64_t elapsed_us) {
    const Replica *replica = &game->replica;
    if (game->prediction && replica->world->histories &&
        replica->desc->settings->client.prediction == PREDICTION_INTERPOLATE)
        interpolation_update(&game->interpolation, clock->tick, input_clock_blend(clock),
                             replica->world->tick, elapsed_us);
    else
        game->interpolation = (Interpolation){0};
}

static void set_view_lag(const JoinedGame *game, Input *input) {
    const Field *field = input_find(game->replica.game->input, INPUT_KIND_VIEW_LAG);
    if (field) input_set(input, field, interpolation_input_lag_ticks(&game->interpolation));
}

void joined_game_send_inputs(JoinedGame *game, LocalPlayers *players, const FrameSkip *timing) {
    const Replica *replica = &game->replica;
    if (!joined_game_is_live(game)) {
        stop_playing(game, players);
        return;
    }
    follow_prediction_setting(game, players->desc);
    const uint8_t draw_ticks = frame_skip_slow_draw_ticks(timing);
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        Connection *connection = &player->connection;
        InputStream *inputs = &player->inputs;
        if (!connection->answered) continue;
        inputs->schema = replica->game->input;
        inputs->draw_ticks = draw_ticks;
        const bool due = run_input_clock(players, player, replica->newest_tick, timing);
        inputs->sending = true;
        const uint16_t seat = local_player_seat(player, replica->world);
        if (player == players->items)
            update_interpolation(game, &inputs->clock, timing->elapsed_us);
        // On a missed tick the server has used the keys that were last sent.
        const bool send = due && inputs->clock.tick > inputs->clock.missed_tick;
        if (send && players->desc->settings->client.bot) take_bot_input(game, player, seat);
        set_view_lag(game, &player->input.held);
        if (send)
            input_stream_send(inputs, &connection->session, connection->pong.repeats,
                              player->input.held, &player->input.presses);
        note_control(players, player, replica->world, seat);
    }
}

void joined_game_ping(const JoinedGame *game, LocalPlayers *players, int64_t now_us) {
    const Replica *replica = &game->replica;
    const bool desync_is_recent =
        replica->world && replica->world->tick - replica->desync.tick < TICK_LOG_LENGTH;
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        Connection *connection = &player->connection;
        map_change_report(&game->maps, &connection->readiness);
        if (replica->world) connection->readiness.stepped_tick = (uint16_t)replica->world->tick;
        connection->wanted_team = players->desc->settings->client.team;
        connection->readiness.desync_tick =
            player == players->items && desync_is_recent ? replica->desync.tick : 0;
        connection_ping(connection, replica->newest_tick, players->desc->settings->client.spectate,
                        now_us);
    }
}

// The scene

static Input next_input(const Field *schema, PlayerInput input) {
    return input_take_presses(schema, input.held, &input.presses);
}

static void predict(JoinedGame *game, const LocalPlayers *players, int64_t elapsed_us) {
    const Replica *replica = &game->replica;
    PredictionPass pass = {.confirmed = replica->world,
                           .own_count = players->viewport_count,
                           .step_cost_us = replica->step_cost_us,
                           .elapsed_us = elapsed_us,
                           .others_age_ticks = game->others_age_ticks,
                           .interpolating = game->interpolation.lag_ticks > 0};
    for (uint8_t i = 0; i < players->viewport_count; i++) {
        const LocalPlayer *player = &players->items[i];
        pass.own[i] = (OwnPlayer){local_player_seat(player, replica->world), &player->inputs,
                                  next_input(replica->game->input, player->input)};
    }
    prediction_update(game->prediction, &pass, &game->events);
}

void joined_game_fill_scene(JoinedGame *game, const LocalPlayers *players, Scene *scene) {
    const World *world = game->replica.world;
    const LocalPlayer *first = players->items;
    if (!world || !map_change_draw(&game->maps)) return;
    scene->world = scene->confirmed = world;
    scene->chat = &game->chat.log;
    scene->rtts_ms = game->rtts_ms;
    scene->seat = local_player_seat(first, world);
    if (!game->catch_up.joining) scene->catch_up = game->catch_up.view;
    scene->split = local_players_are_split(players);
    scene->second_seat = local_player_seat(&players->items[1], world);
    const bool watching = scene->seat == NO_SEAT || scene->split;
    scene->watched = watching ? spectator_target(&game->spectator, world) : NO_SEAT;

    const Prediction *prediction = game->prediction;
    if (!prediction || !first->inputs.sending) return;
    STEP(scene->stats, "predict", predict(game, players, scene->elapsed_us));
    scene->world = prediction->has_coming ? prediction->coming : prediction->world;
    scene->smoothing = prediction->smoothing;
    const InputClock *clock = &first->inputs.clock;
    if (prediction->has_coming && !scene->world->paused) scene->blend = input_clock_blend(clock);
    if (game->interpolation.lag_ticks == 0) return;
    // Other players are drawn relative to the input clock, even when the prediction has not reached
    // it.
    const float age_ticks = game->interpolation.lag_ticks - input_clock_blend(clock);
    scene->interpolating = true;
    scene->others_age_ticks = age_ticks + (float)((int64_t)scene->world->tick - clock->tick);
    game->others_age_ticks = age_ticks + (float)((int64_t)prediction->world->tick - clock->tick);
}
