// The people who have been on this server and hold no seat now, with their scores, kept for when
// they come back.
#pragma once

#include "protocol/identity.h"
#include "shared/sim/world.h"

enum { ABSENT_PLAYERS_MAX = 2048 };

typedef enum {
    ABSENT_UNSEATED,      // They gave their seat up to watch, or a save or a ticket brought them.
    ABSENT_SPECTATOR,     // They have only watched.
    ABSENT_AWAY,          // They were away for too long.
    ABSENT_ADDRESS_SHARE, // Their address had over its share of a full server.
    ABSENT_LEFT,          // They quit or were sent away, so they are admitted as a newcomer is.
} AbsenceReason;

typedef struct {
    bool used;
    AbsenceReason reason;
    PublicKey identity;
    Standing standing;
    Standing ticketed; // As Seat.ticketed.
    uint32_t match_number;
    bool from_save; // They come from a save, and have not connected since.
} AbsentPlayer;

typedef struct {
    AbsentPlayer *items; // A ring.
    uint32_t count;      // How far the ring has advanced in all.
} AbsentPlayers;

AbsentPlayers absent_players_create(void);
void absent_players_destroy(AbsentPlayers *list);

// NULL if the player has no entry.
const AbsentPlayer *absent_players_find(const AbsentPlayers *list, const PublicKey *identity);
// Replaces any entry that the player has.
void absent_players_put(AbsentPlayers *list, AbsentPlayer absent);
void absent_players_remove(AbsentPlayers *list, const PublicKey *identity);

// The ring's entries, oldest first. An unused one gives NULL.
uint32_t absent_players_length(const AbsentPlayers *list);
const AbsentPlayer *absent_players_at(const AbsentPlayers *list, uint32_t index);

// A standing of the match numbered `from_match`, as it counts in the one numbered `to_match`.
Standing standing_in_match(Standing standing, uint32_t from_match, uint32_t to_match);
// The standing that the player would bring to the match numbered `match_number`.
Standing absent_player_standing(const AbsentPlayer *absent, uint32_t match_number);
