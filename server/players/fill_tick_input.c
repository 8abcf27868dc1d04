#include "server/players/fill_tick_input.h"

#include <stdio.h>
#include <string.h>

static uint16_t count_holders(const Seats *seats, Holder holder) {
    uint16_t count = 0;
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].holder == holder) count++;
    return count;
}

static void name_bot(Seat *seat, uint16_t index) {
    static const char *const names[] = {"Anvil", "Bolt",   "Cinder", "Dross", "Ember", "Flux",
                                        "Gauge", "Helix",  "Ingot",  "Jolt",  "Kiln",  "Lathe",
                                        "Mica",  "Nickel", "Onyx",   "Piston"};
    const size_t round = index / COUNT_OF(names);
    const int length =
        snprintf(seat->name, sizeof seat->name, "%s", names[index % COUNT_OF(names)]);
    if (round > 0)
        snprintf(seat->name + length, sizeof seat->name - (size_t)length, " %zu", round + 1);
}

static void balance_bots(Seats *seats) {
    int32_t lacking = seats->settings->server.bots - count_holders(seats, HOLDER_BOT);
    for (uint16_t index = 0; index < seats->world->players_max && lacking > 0; index++) {
        if (seats->items[index].holder != HOLDER_NOBODY) continue;
        seat_hand_to(&seats->items[index], HOLDER_BOT);
        name_bot(&seats->items[index], index);
        lacking--;
    }
    for (uint16_t index = seats->world->players_max; index-- > 0 && lacking < 0;) {
        if (seats->items[index].holder != HOLDER_BOT) continue;
        seat_hand_to(&seats->items[index], HOLDER_NOBODY);
        lacking++;
    }
}

static bool was_heard(const Seat *seat) { return seat->inputs && seat->inputs->silent_ticks == 0; }

// A local game waits for its one player. Their silence stops counting, so they are never away.
static bool waits_for_lone_player(const Seats *seats) {
    if (!seats->settings->server.local || count_holders(seats, HOLDER_PERSON) != 1) return false;
    const Seat *seat = seats->items;
    while (seat->holder != HOLDER_PERSON)
        seat++;
    return !was_heard(seat) && seat->silent_ticks >= NEUTRAL_AFTER_TICKS;
}

static void count_silence(Seats *seats) {
    const uint32_t hold_ticks = ticks_from_us(seats->settings->server.seat_hold_us);
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        Seat *seat = &seats->items[index];
        if (seat->holder != HOLDER_PERSON) continue;
        if (was_heard(seat)) seats->awaiting = false;
        seat->silent_ticks = was_heard(seat) ? 0 : seat->silent_ticks + 1;
        if (seat->silent_ticks > hold_ticks) seats_move_to_absent(seats, index);
    }
}

// NULL when the frame is full.
static TickCommand *add_command(TickInput *tick_input, TickCommandKind kind, uint16_t seat) {
    if (tick_input->command_count == TICK_COMMANDS_MAX) return NULL;
    tick_input->commands[tick_input->command_count] = (TickCommand){.kind = kind, .seat = seat};
    return &tick_input->commands[tick_input->command_count++];
}

static void log_seat_change(Seats *seats, uint16_t index, const char *name, bool bot,
                            const char *change) {
    const int64_t now_us = seats->world->tick * SECOND_US / TICKS_PER_SECOND;
    if (!bot)
        log_line(log_within_limit(&seats->log_limit, TOPIC_SEATS, seats->log, now_us),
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
    if (strcmp(player->name, seat->name) != 0 &&
        (command = add_command(tick_input, TICK_RENAME, index)))
        memcpy(command->name, seat->name, sizeof command->name);
}

// False if the seat's holder has yet to get in.
static bool add_seat_commands(Seats *seats, uint16_t index, TickInput *tick_input) {
    const Player *player = &seats->world->players[index];
    Seat *seat = &seats->items[index];
    if (seats_world_knows_holder(seats, index)) {
        // Both in one frame and with the same serial, so that the holder never loses control.
        if (seat->rearriving)
            return tick_input->command_count + 2 <= TICK_COMMANDS_MAX &&
                   add_command(tick_input, TICK_LEAVE, index) && add_join(tick_input, seat, index);
        add_holder_changes(seats, index, tick_input);
        return true;
    }
    if (player->present && add_command(tick_input, TICK_LEAVE, index))
        log_seat_change(seats, index, player->name, player->bot, "left");
    if (seat->holder == HOLDER_NOBODY) return true;
    if (!add_join(tick_input, seat, index)) return false;
    log_seat_change(seats, index, seat->name, seat->holder == HOLDER_BOT, "joined");
    return true;
}

static Input take_input(Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    if (seat->inputs) return input_queue_take(seat->inputs, seats->world->tick + 1);
    if (seat->holder == HOLDER_BOT && seats_world_knows_holder(seats, index) &&
        !seats->world->paused)
        return bots_think(seats->bots, seats->world, index);
    return input_neutral(seats->world->game->input, seats->world->inputs[index]);
}

void seats_fill_tick_input(Seats *seats, TickInput *tick_input) {
    const World *world = seats->world;
    tick_input->command_count = tick_input->input_count = 0;
    seats->behind = false;
    balance_bots(seats);
    const bool waiting = waits_for_lone_player(seats);
    if (!waiting) count_silence(seats);
    const bool paused = waiting || seats_want_pause(seats);
    if (paused != world->paused) add_command(tick_input, paused ? TICK_PAUSE : TICK_RESUME, 0);

    for (uint16_t index = 0; index < world->players_max; index++) {
        seats->behind |= !add_seat_commands(seats, index, tick_input);
        tick_input->inputs[index] = take_input(seats, index);
        if (seats->items[index].holder != HOLDER_NOBODY) tick_input->input_count = index + 1;
    }
}
