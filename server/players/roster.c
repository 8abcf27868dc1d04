#include "server/players/roster.h"

#include <string.h>

void roster_free(Roster *roster) {
    memory_free(roster->seated);
    memory_free(roster->absent);
}

bool roster_has_people(const Roster *roster) {
    for (size_t i = 0; i < roster->seated_count; i++)
        if (!roster->seated[i].bot) return true;
    return false;
}

Roster seats_roster(const Seats *seats) {
    const uint32_t absent_count = absent_players_length(&seats->absent_players);
    Roster roster = {.seated = NEW(RosterEntry, seats->world->players_max),
                     .absent = NEW(RosterEntry, absent_count)};
    for (uint16_t index = 0; index < seats->world->players_max; index++) {
        const Seat *seat = &seats->items[index];
        if (seat->holder == HOLDER_NOBODY) continue;
        RosterEntry *entry = &roster.seated[roster.seated_count++];
        *entry = (RosterEntry){seat->holder == HOLDER_BOT, seat->identity, index, "",
                               seats_belongings(seats, index)};
        memcpy(entry->name, seat->name, sizeof entry->name);
    }
    for (uint32_t i = 0; i < absent_count; i++) {
        const AbsentPlayer *absent = absent_players_at(&seats->absent_players, i);
        if (absent)
            roster.absent[roster.absent_count++] = (RosterEntry){
                .identity = absent->identity,
                .arrival.standing = absent_player_standing(absent, seats->world->match.number)};
    }
    return roster;
}

static bool restore_in_own_seat(Seats *seats, const RosterEntry *entry, uint32_t match_number) {
    const uint16_t index = entry->bot ? NO_SEAT : seats_find_own(seats, &entry->identity);
    if (index == NO_SEAT) return false;
    seats->items[index].arrival = entry->arrival;
    seats->items[index].rearriving = true;
    seat_note_ticket(&seats->items[index], entry->arrival.standing, match_number);
    return true;
}

static bool restore_in_seat(Seats *seats, const RosterEntry *entry, uint16_t index) {
    if (index >= seats->world->players_max || seats->items[index].holder != HOLDER_NOBODY)
        return false;
    Seat *seat = &seats->items[index];
    seat_hand_to(seat, entry->bot ? HOLDER_BOT : HOLDER_PERSON);
    memcpy(seat->name, entry->name, sizeof seat->name);
    seat->arrival = entry->arrival;
    if (entry->bot) return true;
    absent_players_remove(&seats->absent_players, &entry->identity);
    seat->identity = entry->identity;
    seat->silent_ticks = AWAY_AFTER_TICKS;
    seat->from_save = true;
    return true;
}

static void restore_as_absent(Seats *seats, const RosterEntry *entry, uint32_t match_number) {
    absent_players_put(&seats->absent_players, (AbsentPlayer){.identity = entry->identity,
                                                              .standing = entry->arrival.standing,
                                                              .match_number = match_number,
                                                              .from_save = true});
}

// Players whose saved seats are taken are placed last, so that they take nobody else's saved seat.
static void restore_seated(Seats *seats, const Roster *roster, bool bots, uint32_t match_number) {
    const RosterEntry **displaced = NEW(const RosterEntry *, roster->seated_count);
    size_t count = 0;
    for (const RosterEntry *one = roster->seated; one < roster->seated + roster->seated_count;
         one++)
        if (one->bot == bots && !restore_in_own_seat(seats, one, match_number) &&
            !restore_in_seat(seats, one, one->seat))
            displaced[count++] = one;
    for (size_t i = 0; i < count; i++)
        if (!restore_in_own_seat(seats, displaced[i], match_number) &&
            !restore_in_seat(seats, displaced[i], seats_find_vacancy(seats)) && !bots)
            restore_as_absent(seats, displaced[i], match_number);
    memory_free(displaced);
}

void seats_restore(Seats *seats, const Roster *roster, uint32_t match_number) {
    for (Seat *seat = seats->items; seat < seats->items + seats->world->players_max; seat++)
        if (seat->holder == HOLDER_BOT) seat_hand_to(seat, HOLDER_NOBODY);
    for (const RosterEntry *one = roster->absent; one < roster->absent + roster->absent_count;
         one++)
        if (!restore_in_own_seat(seats, one, match_number))
            restore_as_absent(seats, one, match_number);
    restore_seated(seats, roster, false, match_number);
    restore_seated(seats, roster, true, match_number);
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
