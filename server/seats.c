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

static bool wants_pause(const Seats *seats) {
    return seats->paused || seats->restoring || seats->awaiting;
}

bool seats_idle(const Seats *seats) {
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].holder != HOLDER_NOBODY || seats->world->players[index].present)
            return false;
    return seats->settings->server.bots == 0 && wants_pause(seats) == seats->world->paused;
}

bool seats_world_knows_holder(const Seats *seats, uint16_t index) {
    const Player *player = &seats->world->players[index];
    const Seat *seat = &seats->items[index];
    return player->present && seat->holder != HOLDER_NOBODY && player->serial == seat->serial;
}

static void hand_to(Seat *seat, Holder holder) {
    *seat = (Seat){.holder = holder, .serial = (uint16_t)(seat->serial + 1)};
}

// What the seat's holder has now.
static Arrival belongings(const Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    if (seat->rearriving || !seats_world_knows_holder(seats, index)) return seat->arrival;
    const Player *player = &seats->world->players[index];
    const Body *body = &seats->world->pawns[index].body;
    return (Arrival){.standing = player->standing,
                     .kit = world_kit(seats->world, index),
                     .spot = {(uint16_t)(body->x_subpx / SUBPX_PER_PX),
                              (uint16_t)(body->y_subpx / SUBPX_PER_PX)},
                     .team = (Team)player->team};
}

// The oldest makes way, but one with a score only if all have one: anyone can come and go.
static Benched *next_on_bench(Seats *seats) {
    for (uint32_t passed = 0;; passed++) {
        Benched *benched = &seats->bench[seats->benched_count++ % BENCH_SIZE];
        const bool scored = benched->standing.score != 0 || benched->standing.earlier_score != 0;
        if (!benched->used || !scored || passed == BENCH_SIZE) return benched;
    }
}

static void bench_holder(Seats *seats, uint16_t index) {
    Seat *seat = &seats->items[index];
    *next_on_bench(seats) = (Benched){true, seat->identity, belongings(seats, index).standing,
                                      seats->world->match.number, seat->from_save};
    hand_to(seat, HOLDER_NOBODY);
}

static Standing standing_now(const Seats *seats, const Benched *benched) {
    const bool same_match = benched->match_number == seats->world->match.number;
    return same_match ? benched->standing : standing_in_next_match(benched->standing);
}

static uint16_t take_vacancy(Seats *seats, const PublicKey *identity, Arrival arrival) {
    const uint16_t index = find_vacancy(seats);
    if (index == NO_SEAT) return NO_SEAT;
    Benched *benched = find_benched(seats, identity);
    if (benched) {
        arrival.standing = standing_now(seats, benched);
        benched->used = false;
    }
    Seat *seat = &seats->items[index];
    if (seat->holder == HOLDER_PERSON) bench_holder(seats, index);
    hand_to(seat, HOLDER_PERSON);
    seat->identity = *identity;
    seat->arrival = arrival;
    seats->turnover++;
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
    seats->visited = true;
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
    seats->turnover++;
    if (benched) benched->used = false;
}

void lineup_free(Lineup *lineup) {
    memory_free(lineup->seated);
    memory_free(lineup->benched);
}

Lineup seats_lineup(const Seats *seats) {
    const uint32_t bench_count = MIN(seats->benched_count, BENCH_SIZE);
    Lineup lineup = {.seated = NEW(Entrant, seats->world->players_max),
                     .benched = NEW(Entrant, bench_count)};
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        const Seat *seat = &seats->items[index];
        if (seat->holder == HOLDER_NOBODY) continue;
        Entrant *entrant = &lineup.seated[lineup.seated_count++];
        *entrant = (Entrant){seat->holder == HOLDER_BOT, seat->identity, index, "",
                             belongings(seats, index)};
        memcpy(entrant->name, seat->name, sizeof entrant->name);
    }
    for (uint32_t i = seats->benched_count - bench_count; i < seats->benched_count; i++) {
        const Benched *benched = &seats->bench[i % BENCH_SIZE];
        if (benched->used)
            lineup.benched[lineup.benched_count++] = (Entrant){
                .identity = benched->identity, .arrival.standing = standing_now(seats, benched)};
    }
    return lineup;
}

static bool restore_in_own_seat(Seats *seats, const Entrant *entrant) {
    const uint16_t index = entrant->bot ? NO_SEAT : find_own_seat(seats, &entrant->identity);
    if (index == NO_SEAT) return false;
    seats->items[index].arrival = entrant->arrival;
    seats->items[index].rearriving = true;
    return true;
}

static bool restore_in_seat(Seats *seats, const Entrant *entrant, uint16_t index) {
    if (index >= seats->world->players_max || seats->items[index].holder != HOLDER_NOBODY)
        return false;
    Seat *seat = &seats->items[index];
    hand_to(seat, entrant->bot ? HOLDER_BOT : HOLDER_PERSON);
    memcpy(seat->name, entrant->name, sizeof seat->name);
    seat->arrival = entrant->arrival;
    if (entrant->bot) return true;
    Benched *benched = find_benched(seats, &entrant->identity);
    if (benched) benched->used = false;
    seat->identity = entrant->identity;
    seat->silent_ticks = AWAY_AFTER_TICKS;
    seat->from_save = true;
    return true;
}

static void restore_on_bench(Seats *seats, const Entrant *entrant, uint32_t match_number) {
    Benched *benched = find_benched(seats, &entrant->identity);
    if (!benched) benched = next_on_bench(seats);
    *benched = (Benched){true, entrant->identity, entrant->arrival.standing, match_number, true};
}

// Those whose seats are taken wait for the rest, so as to take none of theirs.
static void restore_seated(Seats *seats, const Lineup *lineup, bool bots, uint32_t match_number) {
    const Entrant **displaced = NEW(const Entrant *, lineup->seated_count);
    size_t count = 0;
    for (const Entrant *one = lineup->seated; one < lineup->seated + lineup->seated_count; one++)
        if (one->bot == bots && !restore_in_own_seat(seats, one) &&
            !restore_in_seat(seats, one, one->seat))
            displaced[count++] = one;
    for (size_t i = 0; i < count; i++)
        if (!restore_in_own_seat(seats, displaced[i]) &&
            !restore_in_seat(seats, displaced[i], find_vacancy(seats)) && !bots)
            restore_on_bench(seats, displaced[i], match_number);
    memory_free(displaced);
}

void seats_restore(Seats *seats, const Lineup *lineup, uint32_t match_number) {
    for (Seat *seat = seats->items; seat < seats->items + seats->world->players_max; seat++)
        if (seat->holder == HOLDER_BOT) hand_to(seat, HOLDER_NOBODY);
    for (const Entrant *one = lineup->benched; one < lineup->benched + lineup->benched_count; one++)
        if (!restore_in_own_seat(seats, one)) restore_on_bench(seats, one, match_number);
    restore_seated(seats, lineup, false, match_number);
    restore_seated(seats, lineup, true, match_number);
    seats->awaiting = false;
}

void seats_await_people(Seats *seats) {
    seats->awaiting = true;
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].inputs) seats->awaiting = false;
}

size_t seats_count_owed(const Seats *seats) {
    size_t count = 0;
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        count += (size_t)seats->world->players[index].present +
                 (seats->items[index].holder != HOLDER_NOBODY);
    return count;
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
        if (was_heard(seat)) seats->awaiting = false;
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

static void announce(Seats *seats, uint16_t index, const char *name, bool bot, const char *change) {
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

static void tell_of_holder(Seats *seats, uint16_t index, Frame *frame) {
    const Player *player = &seats->world->players[index];
    const Seat *seat = &seats->items[index];
    FrameCommand *command;
    const bool away = seat->silent_ticks >= AWAY_AFTER_TICKS;
    if (away != player->away && add_command(frame, away ? FRAME_AWAY : FRAME_BACK, index))
        announce(seats, index, seat->name, false, away ? "away" : "back");
    if (strcmp(player->name, seat->name) != 0 &&
        (command = add_command(frame, FRAME_RENAME, index)))
        memcpy(command->name, seat->name, sizeof command->name);
}

// False if the seat's holder has yet to get in.
static bool tell_world(Seats *seats, uint16_t index, Frame *frame) {
    const Player *player = &seats->world->players[index];
    Seat *seat = &seats->items[index];
    if (seats_world_knows_holder(seats, index)) {
        // Both in one frame and with the same serial, so that the holder never loses control.
        if (seat->rearriving)
            return frame->command_count + 2 <= FRAME_COMMANDS_MAX &&
                   add_command(frame, FRAME_LEAVE, index) && add_join(frame, seat, index);
        tell_of_holder(seats, index, frame);
        return true;
    }
    if (player->present && add_command(frame, FRAME_LEAVE, index))
        announce(seats, index, player->name, player->bot, "left");
    if (seat->holder == HOLDER_NOBODY) return true;
    if (!add_join(frame, seat, index)) return false;
    announce(seats, index, seat->name, seat->holder == HOLDER_BOT, "joined");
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

void seats_settle_frame(Seats *seats, Frame *frame) {
    const World *world = seats->world;
    frame->command_count = frame->input_count = 0;
    seats->behind = false;
    balance_bots(seats);
    const bool waiting = waits_for_lone_player(seats);
    if (!waiting) count_silence(seats);
    const bool paused = waiting || wants_pause(seats);
    if (paused != world->paused) add_command(frame, paused ? FRAME_PAUSE : FRAME_RESUME, 0);

    for (uint16_t index = 0; index < world->players_max; index++) {
        seats->behind |= !tell_world(seats, index, frame);
        frame->inputs[index] = take_input(seats, index);
        if (seats->items[index].holder != HOLDER_NOBODY) frame->input_count = index + 1;
    }
}
