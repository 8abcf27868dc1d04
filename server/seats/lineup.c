#include "server/seats/lineup.h"

#include <string.h>

void lineup_free(Lineup *lineup) {
    memory_free(lineup->seated);
    memory_free(lineup->benched);
}

bool lineup_has_people(const Lineup *lineup) {
    for (size_t i = 0; i < lineup->seated_count; i++)
        if (!lineup->seated[i].bot) return true;
    return false;
}

Lineup seats_lineup(const Seats *seats) {
    const uint32_t bench_count = bench_length(&seats->bench);
    Lineup lineup = {.seated = NEW(Entrant, seats->world->players_max),
                     .benched = NEW(Entrant, bench_count)};
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        const Seat *seat = &seats->items[index];
        if (seat->holder == HOLDER_NOBODY) continue;
        Entrant *entrant = &lineup.seated[lineup.seated_count++];
        *entrant = (Entrant){seat->holder == HOLDER_BOT, seat->identity, index, "",
                             seats_belongings(seats, index)};
        memcpy(entrant->name, seat->name, sizeof entrant->name);
    }
    for (uint32_t i = 0; i < bench_count; i++) {
        const Benched *benched = bench_at(&seats->bench, i);
        if (benched)
            lineup.benched[lineup.benched_count++] = (Entrant){
                .identity = benched->identity,
                .arrival.standing = benched_standing(benched, seats->world->match.number)};
    }
    return lineup;
}

static bool restore_in_own_seat(Seats *seats, const Entrant *entrant, uint32_t match_number) {
    const uint16_t index = entrant->bot ? NO_SEAT : seats_find_own(seats, &entrant->identity);
    if (index == NO_SEAT) return false;
    seats->items[index].arrival = entrant->arrival;
    seats->items[index].rearriving = true;
    seat_note_ticket(&seats->items[index], entrant->arrival.standing, match_number);
    return true;
}

static bool restore_in_seat(Seats *seats, const Entrant *entrant, uint16_t index) {
    if (index >= seats->world->players_max || seats->items[index].holder != HOLDER_NOBODY)
        return false;
    Seat *seat = &seats->items[index];
    seat_hand_to(seat, entrant->bot ? HOLDER_BOT : HOLDER_PERSON);
    memcpy(seat->name, entrant->name, sizeof seat->name);
    seat->arrival = entrant->arrival;
    if (entrant->bot) return true;
    bench_remove(&seats->bench, &entrant->identity);
    seat->identity = entrant->identity;
    seat->silent_ticks = AWAY_AFTER_TICKS;
    seat->from_save = true;
    return true;
}

static void restore_on_bench(Seats *seats, const Entrant *entrant, uint32_t match_number) {
    bench_put(&seats->bench, (Benched){.identity = entrant->identity,
                                       .standing = entrant->arrival.standing,
                                       .match_number = match_number,
                                       .from_save = true});
}

// Those whose seats are taken wait for the rest, so as to take none of theirs.
static void restore_seated(Seats *seats, const Lineup *lineup, bool bots, uint32_t match_number) {
    const Entrant **displaced = NEW(const Entrant *, lineup->seated_count);
    size_t count = 0;
    for (const Entrant *one = lineup->seated; one < lineup->seated + lineup->seated_count; one++)
        if (one->bot == bots && !restore_in_own_seat(seats, one, match_number) &&
            !restore_in_seat(seats, one, one->seat))
            displaced[count++] = one;
    for (size_t i = 0; i < count; i++)
        if (!restore_in_own_seat(seats, displaced[i], match_number) &&
            !restore_in_seat(seats, displaced[i], seats_find_vacancy(seats)) && !bots)
            restore_on_bench(seats, displaced[i], match_number);
    memory_free(displaced);
}

void seats_restore(Seats *seats, const Lineup *lineup, uint32_t match_number) {
    for (Seat *seat = seats->items; seat < seats->items + seats->world->players_max; seat++)
        if (seat->holder == HOLDER_BOT) seat_hand_to(seat, HOLDER_NOBODY);
    for (const Entrant *one = lineup->benched; one < lineup->benched + lineup->benched_count; one++)
        if (!restore_in_own_seat(seats, one, match_number))
            restore_on_bench(seats, one, match_number);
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
