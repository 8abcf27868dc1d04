#include "server/seats/seats.h"

#include "shared/base/text.h"

Seats seats_create(const Settings *settings, const Log *log, const World *world, uint64_t seed) {
    Seats seats = {.settings = settings,
                   .log = log,
                   .items = NEW(Seat, world->players_max),
                   .seed = seed,
                   .bench = bench_create()};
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
    bench_destroy(&seats->bench);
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
    return seats_find_own(seats, identity) != NO_SEAT || bench_find(&seats->bench, identity);
}

bool seats_vouch_for(const Seats *seats, const PublicKey *identity) {
    const uint16_t index = seats_find_own(seats, identity);
    if (index != NO_SEAT) return !seats->items[index].from_save;
    const Benched *benched = bench_find(&seats->bench, identity);
    return benched && !benched->from_save;
}

bool seats_have_room(const Seats *seats) { return seats_find_vacancy(seats) != NO_SEAT; }

bool seats_want_pause(const Seats *seats) {
    return seats->paused || seats->restoring || seats->awaiting;
}

bool seats_idle(const Seats *seats) {
    for (uint16_t index = 0; index < seats->world->players_max; index++)
        if (seats->items[index].holder != HOLDER_NOBODY || seats->world->players[index].present)
            return false;
    return seats->settings->server.bots == 0 && seats_want_pause(seats) == seats->world->paused;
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
    const Body *body = &seats->world->pawns[index].body;
    return (Arrival){.standing = player->standing,
                     .kit = world_kit(seats->world, index),
                     .spot = {(uint16_t)(body->x_subpx / SUBPX_PER_PX),
                              (uint16_t)(body->y_subpx / SUBPX_PER_PX)},
                     .team = (Team)player->team};
}

void seats_bench_holder(Seats *seats, uint16_t index) {
    Seat *seat = &seats->items[index];
    bench_put(&seats->bench, (Benched){.identity = seat->identity,
                                       .standing = seats_belongings(seats, index).standing,
                                       .match_number = seats->world->match.number,
                                       .from_save = seat->from_save});
    seat_hand_to(seat, HOLDER_NOBODY);
}

static uint16_t take_vacancy(Seats *seats, const PublicKey *identity, Arrival arrival) {
    const uint16_t index = seats_find_vacancy(seats);
    if (index == NO_SEAT) return NO_SEAT;
    const Benched *benched = bench_find(&seats->bench, identity);
    if (benched) arrival.standing = benched_standing(benched, seats->world->match.number);
    bench_remove(&seats->bench, identity);
    Seat *seat = &seats->items[index];
    if (seat->holder == HOLDER_PERSON) seats_bench_holder(seats, index);
    seat_hand_to(seat, HOLDER_PERSON);
    seat->identity = *identity;
    seat->arrival = arrival;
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
    seat->from_save = false;
    seats->visited = true;
    // Its holder is on the way back, so it must not be given up meanwhile.
    seat->silent_ticks = MIN(seat->silent_ticks, AWAY_AFTER_TICKS);
    return index;
}

void seats_give_up(Seats *seats, const PublicKey *identity) {
    const uint16_t index = seats_find_own(seats, identity);
    if (index != NO_SEAT) seats_bench_holder(seats, index);
}

void seats_quit(Seats *seats, const PublicKey *identity) {
    const uint16_t index = seats_find_own(seats, identity);
    if (index != NO_SEAT) seat_hand_to(&seats->items[index], HOLDER_NOBODY);
    bench_remove(&seats->bench, identity);
    seats->turnover++;
}
