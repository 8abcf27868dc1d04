#include "server/seats.h"

#include <stdio.h>
#include <string.h>

#include "shared/base/text.h"

Seats seats_create(const Settings *settings, const Log *log, const World *world, uint64_t seed) {
    Seats seats = {.settings = settings,
                   .log = log,
                   .items = NEW(Seat, world->players_max),
                   .seed = seed,
                   .bench = NEW(Benched, BENCH_SIZE)};
    seats_follow(&seats, world);
    return seats;
}

void seats_follow(Seats *seats, const World *world) {
    seats->world = world;
    bots_destroy(seats->bots);
    seats->bots = bots_create(world->level, world->players_max, BOT_STYLE_FIGHTER, seats->seed++);
}

void seats_destroy(Seats *seats) {
    bots_destroy(seats->bots);
    memory_free(seats->bench);
    memory_free(seats->items);
}

static uint16_t find_own_seat(const Seats *seats, const PublicKey *identity) {
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].holder == HOLDER_PERSON &&
            public_key_equal(&seats->items[index].identity, identity))
            return index;
    return NO_SEAT;
}

static Benched *find_benched(const Seats *seats, const PublicKey *identity) {
    for (uint32_t i = 0; i < MIN(seats->benched_count, BENCH_SIZE); i++)
        if (seats->bench[i].used && public_key_equal(&seats->bench[i].identity, identity))
            return &seats->bench[i];
    return NULL;
}

// A free seat first, then a bot's, then the one that has been away the longest.
static uint16_t find_vacancy(const Seats *seats) {
    uint16_t bot = NO_SEAT, away = NO_SEAT;
    uint32_t longest_ticks = AWAY_AFTER_TICKS + YIELD_AFTER_TICKS;
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        const Seat *seat = &seats->items[index];
        if (seat->holder == HOLDER_NOBODY) return index;
        if (seat->holder == HOLDER_BOT) {
            bot = index;
        } else if (seat->silent_ticks > longest_ticks) {
            longest_ticks = seat->silent_ticks;
            away = index;
        }
    }
    return bot != NO_SEAT ? bot : away;
}

bool seats_know(const Seats *seats, const PublicKey *identity) {
    return find_own_seat(seats, identity) != NO_SEAT || find_benched(seats, identity);
}

bool seats_vouch_for(const Seats *seats, const PublicKey *identity) {
    const uint16_t index = find_own_seat(seats, identity);
    if (index != NO_SEAT) return !seats->items[index].from_save;
    const Benched *benched = find_benched(seats, identity);
    return benched && !benched->from_save;
}

bool seats_have_room(const Seats *seats) { return find_vacancy(seats) != NO_SEAT; }

bool seats_idle(const Seats *seats) {
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].holder != HOLDER_NOBODY || seats->world->players[index].present)
            return false;
    return seats->settings->server.bots == 0 && seats->paused == seats->world->paused;
}

bool seats_world_knows_holder(const Seats *seats, uint16_t index) {
    const Player *player = &seats->world->players[index];
    const Seat *seat = &seats->items[index];
    return player->present && seat->holder != HOLDER_NOBODY && player->serial == seat->serial;
}

static void hand_to(Seat *seat, Holder holder) {
    *seat = (Seat){.holder = holder, .serial = (uint16_t)(seat->serial + 1)};
}

static void bench_holder(Seats *seats, uint16_t index) {
    Seat *seat = &seats->items[index];
    const Standing standing = seats_world_knows_holder(seats, index)
                                  ? seats->world->players[index].standing
                                  : seat->arrival.standing;
    seats->bench[seats->benched_count++ % BENCH_SIZE] =
        (Benched){true, seat->identity, standing, seats->world->match.number, seat->from_save};
    hand_to(seat, HOLDER_NOBODY);
}

static uint16_t take_vacancy(Seats *seats, const PublicKey *identity, Arrival arrival) {
    const uint16_t index = find_vacancy(seats);
    if (index == NO_SEAT) return NO_SEAT;
    Benched *benched = find_benched(seats, identity);
    if (benched) {
        const bool same_match = benched->match_number == seats->world->match.number;
        arrival.standing =
            same_match ? benched->standing : standing_in_next_match(benched->standing);
        benched->used = false;
    }
    Seat *seat = &seats->items[index];
    if (seat->holder == HOLDER_PERSON) bench_holder(seats, index);
    hand_to(seat, HOLDER_PERSON);
    seat->identity = *identity;
    seat->arrival = arrival;
    return index;
}

uint16_t seats_claim(Seats *seats, const PublicKey *identity, const char *name, InputQueue *inputs,
                     const Arrival *arrival) {
    uint16_t index = find_own_seat(seats, identity);
    if (index == NO_SEAT) index = take_vacancy(seats, identity, *arrival);
    if (index == NO_SEAT) return NO_SEAT;
    Seat *seat = &seats->items[index];
    text_copy(seat->name, sizeof seat->name, name);
    seat->inputs = inputs;
    seat->from_save = false;
    // Its holder is on the way back, so it must not be given up meanwhile.
    seat->silent_ticks = MIN(seat->silent_ticks, AWAY_AFTER_TICKS);
    return index;
}

void seats_give_up(Seats *seats, const PublicKey *identity) {
    const uint16_t index = find_own_seat(seats, identity);
    if (index != NO_SEAT) bench_holder(seats, index);
}

void seats_quit(Seats *seats, const PublicKey *identity) {
    const uint16_t index = find_own_seat(seats, identity);
    Benched *benched = find_benched(seats, identity);
    if (index != NO_SEAT) hand_to(&seats->items[index], HOLDER_NOBODY);
    if (benched) benched->used = false;
}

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
        hand_to(&seats->items[index], HOLDER_BOT);
        name_bot(&seats->items[index], index);
        lacking--;
    }
    for (uint16_t index = seats->world->players_max; index-- > 0 && lacking < 0;) {
        if (seats->items[index].holder != HOLDER_BOT) continue;
        hand_to(&seats->items[index], HOLDER_NOBODY);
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
        seat->silent_ticks = was_heard(seat) ? 0 : seat->silent_ticks + 1;
        if (seat->silent_ticks > hold_ticks) bench_holder(seats, index);
    }
}

// NULL when the frame is full; the difference is then still there on the next tick.
static FrameCommand *add_command(Frame *frame, FrameCommandKind kind, uint16_t seat) {
    if (frame->command_count == FRAME_COMMANDS_MAX) return NULL;
    frame->commands[frame->command_count] = (FrameCommand){.kind = kind, .seat = seat};
    return &frame->commands[frame->command_count++];
}

static void announce(const Seats *seats, uint16_t index, const char *name, bool bot,
                     const char *change) {
    if (!bot) log_line(seats->log, "Seat %u, %s: %s", index, change, name);
    log_event(seats->log, "player", "{sssisssb}", "name", name, "player", index, "change", change,
              "bot", bot);
}

static void tell_world(const Seats *seats, uint16_t index, Frame *frame) {
    const Player *player = &seats->world->players[index];
    const Seat *seat = &seats->items[index];
    FrameCommand *command;
    if (seats_world_knows_holder(seats, index)) {
        const bool away = seat->silent_ticks >= AWAY_AFTER_TICKS;
        if (away != player->away && add_command(frame, away ? FRAME_AWAY : FRAME_BACK, index))
            announce(seats, index, seat->name, false, away ? "away" : "back");
        if (strcmp(player->name, seat->name) != 0 &&
            (command = add_command(frame, FRAME_RENAME, index)))
            memcpy(command->name, seat->name, sizeof command->name);
        return;
    }
    if (player->present && add_command(frame, FRAME_LEAVE, index))
        announce(seats, index, player->name, player->bot, "left");
    if (seat->holder == HOLDER_NOBODY || !(command = add_command(frame, FRAME_JOIN, index))) return;
    command->serial = seat->serial;
    command->bot = seat->holder == HOLDER_BOT;
    command->standing = seat->arrival.standing;
    command->kit = seat->arrival.kit;
    command->portal = seat->arrival.portal;
    memcpy(command->name, seat->name, sizeof command->name);
    announce(seats, index, seat->name, command->bot, "joined");
}

static Input take_input(Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    if (seat->inputs) return input_queue_take(seat->inputs, seats->world->tick + 1);
    if (seat->holder == HOLDER_BOT && seats_world_knows_holder(seats, index) &&
        !seats->world->paused)
        return bots_think(seats->bots, seats->world, index);
    return input_neutral(seats->world->players[index].input);
}

void seats_settle_frame(Seats *seats, Frame *frame) {
    const World *world = seats->world;
    frame->command_count = frame->input_count = 0;
    balance_bots(seats);
    const bool waiting = waits_for_lone_player(seats), paused = seats->paused || waiting;
    if (!waiting) count_silence(seats);
    if (paused != world->paused) add_command(frame, paused ? FRAME_PAUSE : FRAME_RESUME, 0);

    for (uint16_t index = 0; index < world->players_max; index++) {
        tell_world(seats, index, frame);
        frame->inputs[index] = take_input(seats, index);
        if (seats->items[index].holder != HOLDER_NOBODY) frame->input_count = index + 1;
    }
}
