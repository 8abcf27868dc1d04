// A roster is a copy of the seats and the absent players, as a save holds them.
#pragma once

#include "server/players/seats.h"

typedef struct {
    bool bot;
    PublicKey identity;
    uint16_t seat;
    char name[NAME_SIZE];
    Arrival arrival;
} RosterEntry;

// Everyone who has a part in a match. An absent player's entry has only an identity and a standing.
typedef struct {
    size_t seated_count, absent_count;
    RosterEntry *seated, *absent;
} Roster;

void roster_free(Roster *roster);
bool roster_has_people(const Roster *roster); // Absent players do not count.

Roster seats_roster(const Seats *seats);
// Hands out the seats for the match numbered `match_number`. A player who has a seat stays in it. A
// disconnected player's saved seat is held for them, or another if it is taken; if none is free
// they become an absent player. The roster's bots replace the present ones.
void seats_restore(Seats *seats, const Roster *roster, uint32_t match_number);
void seats_await_people(Seats *seats); // Pauses the match, unless a person is connected.
// The most commands that it can take to bring every holder into the world.
size_t seats_count_owed(const Seats *seats);
