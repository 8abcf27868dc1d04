// The seats as a save holds them: copied out of a match, and handed out again in another.
#pragma once

#include "server/players/seats.h"

typedef struct {
    bool bot;
    PublicKey identity;
    uint16_t seat;
    char name[NAME_SIZE];
    Arrival arrival;
} RosterEntry;

// Everyone with a part in a match. Of the benched, only the identity and the standing count.
typedef struct {
    size_t seated_count, absent_count;
    RosterEntry *seated, *absent;
} Roster;

void roster_free(Roster *roster);
bool roster_has_people(const Roster *roster); // In seats; the bench does not count.

Roster seats_roster(const Seats *seats);
// For the match numbered `match_number`. Whoever has a seat stays in it. The absent have theirs
// held, or another if it is taken, or else go to the bench. The lineup's bots replace those there
// are.
void seats_restore(Seats *seats, const Roster *roster, uint32_t match_number);
void seats_await_people(Seats *seats);       // Unless one is connected.
size_t seats_count_owed(const Seats *seats); // At most this many commands bring everyone in.
