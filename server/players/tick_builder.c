#include "server/players/tick_builder.h"

#include <string.h>

#include "shared/sim/match.h"

static const LogTopic SEAT_CHANGES = {"seats", {2048, SECOND_US}};

// NULL when the tick input is full.
static TickCommand *add_command(TickInput *tick_input, TickCommandKind kind, uint16_t seat) {
    if (tick_input->command_count == TICK_COMMANDS_MAX) return NULL;
    tick_input->commands[tick_input->command_count] = (TickCommand){.kind = kind, .seat = seat};
    return &tick_input->commands[tick_input->command_count++];
}

static void log_seat_change(Seats *seats, uint16_t index, const char *name, bool bot,
                            const char *change) {
    const int64_t now_us = seats->world->tick * SECOND_US / TICKS_PER_SECOND;
    if (!bot)
        log_line(log_within_limit(&seats->log_limit, SEAT_CHANGES, seats->log, now_us),
                 "Seat %u, %s: %s", index, change, name);
    log_event(seats->log, "player", "{sssisssb}", "name", name, "player", index, "change", change,
              "bot", bot);
}

static bool add_join(TickInput *tick_input, Seat *seat, uint16_t index) {
    TickCommand *command = add_command(tick_input, TICK_JOIN, index);
    if (!command) return false;
    command->serial = seat->serial;
    command->bot = seat->holder == HOLDER_BOT;
    command->arrival = seat->arrival;
    memcpy(command->name, seat->name, sizeof command->name);
    seat->rearriving = false;
    return true;
}

static void add_holder_changes(Seats *seats, uint16_t index, TickInput *tick_input) {
    const Player *player = &seats->world->players[index];
    const Seat *seat = &seats->items[index];
    TickCommand *command;
    const bool away = seat->silent_ticks >= AWAY_AFTER_TICKS;
    if (away != player->away && add_command(tick_input, away ? TICK_AWAY : TICK_BACK, index))
        log_seat_change(seats, index, seat->name, false, away ? "away" : "back");
    if (seat->wanted_team != TEAM_NONE &&
        match_allows_team_change(seats->world, index, seat->wanted_team) &&
        (command = add_command(tick_input, TICK_CHANGE_TEAM, index)))
        command->team = seat->wanted_team;
    if (strcmp(player->name, seat->name) != 0 &&
        (command = add_command(tick_input, TICK_RENAME, index)))
        memcpy(command->name, seat->name, sizeof command->name);
}

// Gives a unique name to a bot or a player from a save. The handshake has named everyone else.
static void make_name_unique(Seats *seats, uint16_t index) {
    UniqueName unique = unique_name_start(seats->items[index].name);
    seats_avoid_names(seats, index, &unique);
    unique_name_choose(&unique, seats->items[index].name);
}

// Returns false if the seat's holder has yet to join the world.
static bool add_seat_commands(Seats *seats, uint16_t index, TickInput *tick_input) {
    const Player *player = &seats->world->players[index];
    Seat *seat = &seats->items[index];
    if (seats_world_knows_holder(seats, index)) {
        // The leave and the join share a tick and a serial, so that the holder never loses control.
        if (seat->rearriving)
            return tick_input->command_count + 2 <= TICK_COMMANDS_MAX &&
                   add_command(tick_input, TICK_LEAVE, index) && add_join(tick_input, seat, index);
        add_holder_changes(seats, index, tick_input);
        return true;
    }
    if (player->present && add_command(tick_input, TICK_LEAVE, index))
        log_seat_change(seats, index, player->name, player->bot, "left");
    if (seat->holder == HOLDER_NOBODY) return true;
    if (!seat->inputs && tick_input->command_count < TICK_COMMANDS_MAX)
        make_name_unique(seats, index);
    if (!add_join(tick_input, seat, index)) return false;
    log_seat_change(seats, index, seat->name, seat->holder == HOLDER_BOT, "joined");
    return true;
}

static Input take_input(Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    if (seat->inputs) return input_queue_take(seat->inputs, seats->world->tick + 1);
    if (seat->holder == HOLDER_BOT && seats_world_knows_holder(seats, index) &&
        !seats->world->paused)
        return bots_handicap(seats->world, index, seats->settings->server.bot_skill,
                             bots_think(seats->bots, seats->world, index));
    return input_neutral(seats->world->game->input, seats->world->inputs[index]);
}

void tick_builder_begin(Seats *seats, TickInput *tick_input) {
    const World *world = seats->world;
    tick_input->command_count = tick_input->input_count = 0;
    seats->behind = false;
    const bool paused = seats_tick(seats);
    if (paused != world->paused) add_command(tick_input, paused ? TICK_PAUSE : TICK_RESUME, 0);

    const Field *silent = input_find(world->game->input, INPUT_KIND_SILENT);
    for (uint16_t index = 0; index < world->players_max; index++) {
        seats->behind |= !add_seat_commands(seats, index, tick_input);
        tick_input->inputs[index] = take_input(seats, index);
        if (silent)
            input_set(&tick_input->inputs[index], silent,
                      seats->items[index].silent_ticks >= SILENT_AFTER_TICKS);
        if (seats->items[index].holder != HOLDER_NOBODY) tick_input->input_count = index + 1;
    }
}
