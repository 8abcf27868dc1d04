#include "server/seats/fill_frame.h"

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
        if (seat->silent_ticks > hold_ticks) seats_bench_holder(seats, index);
    }
}

// NULL when the frame is full.
static FrameCommand *add_command(Frame *frame, FrameCommandKind kind, uint16_t seat) {
    if (frame->command_count == FRAME_COMMANDS_MAX) return NULL;
    frame->commands[frame->command_count] = (FrameCommand){.kind = kind, .seat = seat};
    return &frame->commands[frame->command_count++];
}

static void log_seat_change(Seats *seats, uint16_t index, const char *name, bool bot,
                            const char *change) {
    const int64_t now_us = seats->world->tick * SECOND_US / TICKS_PER_SECOND;
    if (!bot)
        log_line(log_ration(&seats->ration, TOPIC_SEATS, seats->log, now_us), "Seat %u, %s: %s",
                 index, change, name);
    log_event(seats->log, "player", "{sssisssb}", "name", name, "player", index, "change", change,
              "bot", bot);
}

static bool add_join(Frame *frame, Seat *seat, uint16_t index) {
    FrameCommand *command = add_command(frame, FRAME_JOIN, index);
    if (!command) return false;
    command->serial = seat->serial;
    command->bot = seat->holder == HOLDER_BOT;
    command->standing = seat->arrival.standing;
    command->kit = seat->arrival.kit;
    command->portal = seat->arrival.portal;
    command->spot = seat->arrival.spot;
    command->team = seat->arrival.team;
    memcpy(command->name, seat->name, sizeof command->name);
    seat->rearriving = false;
    return true;
}

static void add_holder_changes(Seats *seats, uint16_t index, Frame *frame) {
    const Player *player = &seats->world->players[index];
    const Seat *seat = &seats->items[index];
    FrameCommand *command;
    const bool away = seat->silent_ticks >= AWAY_AFTER_TICKS;
    if (away != player->away && add_command(frame, away ? FRAME_AWAY : FRAME_BACK, index))
        log_seat_change(seats, index, seat->name, false, away ? "away" : "back");
    if (strcmp(player->name, seat->name) != 0 &&
        (command = add_command(frame, FRAME_RENAME, index)))
        memcpy(command->name, seat->name, sizeof command->name);
}

// False if the seat's holder has yet to get in.
static bool add_seat_commands(Seats *seats, uint16_t index, Frame *frame) {
    const Player *player = &seats->world->players[index];
    Seat *seat = &seats->items[index];
    if (seats_world_knows_holder(seats, index)) {
        // Both in one frame and with the same serial, so that the holder never loses control.
        if (seat->rearriving)
            return frame->command_count + 2 <= FRAME_COMMANDS_MAX &&
                   add_command(frame, FRAME_LEAVE, index) && add_join(frame, seat, index);
        add_holder_changes(seats, index, frame);
        return true;
    }
    if (player->present && add_command(frame, FRAME_LEAVE, index))
        log_seat_change(seats, index, player->name, player->bot, "left");
    if (seat->holder == HOLDER_NOBODY) return true;
    if (!add_join(frame, seat, index)) return false;
    log_seat_change(seats, index, seat->name, seat->holder == HOLDER_BOT, "joined");
    return true;
}

static Input take_input(Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    if (seat->inputs) return input_queue_take(seat->inputs, seats->world->tick + 1);
    if (seat->holder == HOLDER_BOT && seats_world_knows_holder(seats, index) &&
        !seats->world->paused)
        return bots_think(seats->bots, seats->world, index);
    return input_neutral(seats->world->players[index].input);
}

void seats_fill_frame(Seats *seats, Frame *frame) {
    const World *world = seats->world;
    frame->command_count = frame->input_count = 0;
    seats->behind = false;
    balance_bots(seats);
    const bool waiting = waits_for_lone_player(seats);
    if (!waiting) count_silence(seats);
    const bool paused = waiting || seats_want_pause(seats);
    if (paused != world->paused) add_command(frame, paused ? FRAME_PAUSE : FRAME_RESUME, 0);

    for (uint16_t index = 0; index < world->players_max; index++) {
        seats->behind |= !add_seat_commands(seats, index, frame);
        frame->inputs[index] = take_input(seats, index);
        if (seats->items[index].holder != HOLDER_NOBODY) frame->input_count = index + 1;
    }
}
