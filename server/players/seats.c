#include "server/players/seats.h"

#include <stdio.h>
#include <string.h>

#include "shared/base/text.h"

Seats seats_create(const Settings *settings, const Log *log, const World *world, uint64_t seed) {
    Seats seats = {.settings = settings,
                   .log = log,
                   .items = NEW(Seat, world->players_max),
                   .seed = seed,
                   .absent_players = absent_players_create()};
    seats_follow(&seats, world);
    return seats;
}

void seats_follow(Seats *seats, const World *world) {
    seats->world = world;
    bots_destroy(seats->bots);
    seats->bots = bots_create(world, BOT_STYLE_FIGHTER, seats->seed++);
}

void seats_destroy(Seats *seats) {
    bots_destroy(seats->bots);
    absent_players_destroy(&seats->absent_players);
    memory_free(seats->items);
}

uint16_t seats_find_own(const Seats *seats, const PublicKey *identity) {
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].holder == HOLDER_PERSON &&
            public_key_equal(&seats->items[index].identity, identity))
            return index;
    return NO_SEAT;
}

uint16_t seats_find_vacancy(const Seats *seats) {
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
    if (seats_find_own(seats, identity) != NO_SEAT) return true;
    const AbsentPlayer *absent = absent_players_find(&seats->absent_players, identity);
    return absent && absent->reason != ABSENT_SPECTATOR;
}

bool seats_expect(const Seats *seats, const PublicKey *identity) {
    if (seats_find_own(seats, identity) != NO_SEAT) return true;
    const AbsentPlayer *absent = absent_players_find(&seats->absent_players, identity);
    return absent && absent->reason != ABSENT_LEFT;
}

bool seats_vouch_for(const Seats *seats, const PublicKey *identity) {
    const uint16_t index = seats_find_own(seats, identity);
    if (index != NO_SEAT) return !seats->items[index].from_save;
    const AbsentPlayer *absent = absent_players_find(&seats->absent_players, identity);
    return absent && absent->reason != ABSENT_LEFT && !absent->from_save;
}

bool seats_have_room(const Seats *seats) { return seats_find_vacancy(seats) != NO_SEAT; }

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

void seat_hand_to(Seat *seat, Holder holder) {
    *seat = (Seat){.holder = holder, .serial = (uint16_t)(seat->serial + 1)};
}

Arrival seats_belongings(const Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    if (seat->rearriving || !seats_world_knows_holder(seats, index)) return seat->arrival;
    const Player *player = &seats->world->players[index];
    const Body *body = world_player_body(seats->world, index);
    return (Arrival){.standing = player->standing,
                     .inventory = world_inventory(seats->world, index),
                     .spot = {(uint16_t)(body->x_subpx / SUBPX_PER_PX),
                              (uint16_t)(body->y_subpx / SUBPX_PER_PX)},
                     .team = (Team)player->team};
}

void seat_note_ticket(Seat *seat, Standing standing, uint32_t match_number) {
    seat->ticketed = standing;
    seat->ticketed_match = match_number;
}

// A save does not say which points tickets have carried, so all of a saved score counts as carried.
AbsentPlayer seats_record_of_holder(const Seats *seats, uint16_t index) {
    const Seat *seat = &seats->items[index];
    const uint32_t match_number = seats->world->match.number;
    const Standing standing = seats_belongings(seats, index).standing;
    const Standing ticketed = standing_in_match(seat->ticketed, seat->ticketed_match, match_number);
    return (AbsentPlayer){.identity = seat->identity,
                          .standing = standing,
                          .ticketed = seat->from_save ? standing : ticketed,
                          .match_number = match_number,
                          .from_save = seat->from_save};
}

AbsentPlayer seats_take_record(Seats *seats, const PublicKey *identity) {
    const uint32_t match_number = seats->world->match.number;
    AbsentPlayer record = {.reason = ABSENT_SPECTATOR, .identity = *identity};
    const uint16_t index = seats_find_own(seats, identity);
    const AbsentPlayer *absent = absent_players_find(&seats->absent_players, identity);
    if (index != NO_SEAT) {
        record = seats_record_of_holder(seats, index);
        seat_hand_to(&seats->items[index], HOLDER_NOBODY);
    } else if (absent) {
        record = *absent;
        record.standing = absent_player_standing(absent, match_number);
        record.ticketed = standing_in_match(record.ticketed, record.match_number, match_number);
        if (record.from_save) record.ticketed = record.standing;
    }
    record.match_number = match_number;
    absent_players_remove(&seats->absent_players, &record.identity);
    return record;
}

static void move_to_absent(Seats *seats, uint16_t index, AbsenceReason reason) {
    AbsentPlayer record = seats_record_of_holder(seats, index);
    record.reason = reason;
    absent_players_put(&seats->absent_players, record);
    seat_hand_to(&seats->items[index], HOLDER_NOBODY);
}

void seats_reclaim(Seats *seats, uint16_t index) {
    move_to_absent(seats, index, ABSENT_ADDRESS_SHARE);
}

static uint16_t take_vacancy(Seats *seats, const PublicKey *identity, Arrival arrival) {
    const uint16_t index = seats_find_vacancy(seats);
    if (index == NO_SEAT) return NO_SEAT;
    const AbsentPlayer record = seats_take_record(seats, identity);
    if (record.reason != ABSENT_SPECTATOR) arrival.standing = record.standing;
    Seat *seat = &seats->items[index];
    if (seat->holder == HOLDER_PERSON) move_to_absent(seats, index, ABSENT_AWAY);
    seat_hand_to(seat, HOLDER_PERSON);
    seat->identity = *identity;
    seat->arrival = arrival;
    seat_note_ticket(seat, record.ticketed, record.match_number);
    seats->turnover++;
    return index;
}

uint16_t seats_claim(Seats *seats, const PublicKey *identity, const char *name, InputQueue *inputs,
                     const Arrival *arrival) {
    uint16_t index = seats_find_own(seats, identity);
    if (index == NO_SEAT) index = take_vacancy(seats, identity, *arrival);
    if (index == NO_SEAT) return NO_SEAT;
    Seat *seat = &seats->items[index];
    text_copy(seat->name, sizeof seat->name, name);
    seat->inputs = inputs;
    const AbsentPlayer record = seats_record_of_holder(seats, index);
    seat_note_ticket(seat, record.ticketed, record.match_number);
    seat->from_save = false;
    seats->visited = true;
    // The holder is reconnecting, so the seat must not go to anyone else meanwhile.
    seat->silent_ticks = MIN(seat->silent_ticks, AWAY_AFTER_TICKS);
    return index;
}

void seats_avoid_names(const Seats *seats, uint16_t own_seat, UniqueName *unique) {
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (index != own_seat && seats->items[index].holder != HOLDER_NOBODY)
            unique_name_avoid(unique, seats->items[index].name);
}

void seats_give_up(Seats *seats, const PublicKey *identity) {
    AbsentPlayer record = seats_take_record(seats, identity);
    if (record.reason != ABSENT_SPECTATOR) record.reason = ABSENT_UNSEATED;
    absent_players_put(&seats->absent_players, record);
}

static bool standing_is_empty(Standing standing) {
    return memcmp(&standing, &(Standing){0}, sizeof standing) == 0;
}

void seats_quit(Seats *seats, const PublicKey *identity) {
    AbsentPlayer record = seats_take_record(seats, identity);
    record.reason = ABSENT_LEFT;
    if (!standing_is_empty(record.standing) || !standing_is_empty(record.ticketed))
        absent_players_put(&seats->absent_players, record);
    seats->turnover++;
}

void seats_end_match(Seats *seats) {
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        Seat *seat = &seats->items[index];
        seat->arrival.standing = standing_in_next_match(seat->arrival.standing);
    }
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

// A local game pauses while its only player is stalled, and does not count them as away.
static bool waits_for_lone_player(const Seats *seats) {
    if (!seats->settings->server.local || count_holders(seats, HOLDER_PERSON) != 1) return false;
    const Seat *seat = seats->items;
    while (seat->holder != HOLDER_PERSON)
        seat++;
    return !seat->timed_stall && !was_heard(seat) && seat->silent_ticks >= NEUTRAL_AFTER_TICKS;
}

static void count_silence(Seats *seats) {
    const uint32_t hold_ticks = ticks_from_us(seats->settings->server.seat_hold_us);
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        Seat *seat = &seats->items[index];
        if (seat->holder != HOLDER_PERSON) continue;
        if (was_heard(seat)) seats->awaiting = false;
        seat->silent_ticks = was_heard(seat) ? 0 : seat->silent_ticks + 1;
        if (seat->silent_ticks > hold_ticks) move_to_absent(seats, index, ABSENT_AWAY);
    }
}

bool seats_tick(Seats *seats) {
    balance_bots(seats);
    if (waits_for_lone_player(seats)) return true;
    count_silence(seats);
    return wants_pause(seats);
}
