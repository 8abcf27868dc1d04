// Who holds each seat. A seat belongs to an identity, not to a connection, so it outlasts any
// stall or outage. tick_builder.c tells the world of each change, in the next tick input.
#pragma once

#include "protocol/identity.h"
#include "server/players/absent_players.h"
#include "server/players/input_queue.h"
#include "server/players/unique_name.h"
#include "shared/log/log_limit.h"
#include "shared/settings/settings.h"
#include "shared/sim/bots.h"

enum {
    AWAY_AFTER_TICKS = 3 * TICKS_PER_SECOND,
    YIELD_AFTER_TICKS = 120 * TICKS_PER_SECOND, // Away this long, a seat may go to a newcomer.
};

typedef enum { HOLDER_NOBODY, HOLDER_BOT, HOLDER_PERSON } Holder;

typedef struct {
    Holder holder;
    uint16_t serial; // Changes with the holder.
    PublicKey identity;
    char name[NAME_SIZE];
    Arrival arrival; // What the holder brings when they next join the world.
    // The holder's standing when a travel ticket last carried it in or out, and the number of that
    // match. Another server may have those points too. Only this one has the points earned since.
    Standing ticketed;
    uint32_t ticketed_match;
    InputQueue *inputs; // NULL while the holder has no connection.
    uint32_t silent_ticks;
    // These three come from the holder's last Ping.
    uint16_t rtt_ms;
    bool timed_stall;
    Team wanted_team;

    bool rearriving; // The holder must leave the world and join again, as `arrival` says.
    bool from_save;  // The holder comes from a save, and has not connected since.
} Seat;

typedef struct {
    const Settings *settings;
    const Log *log;
    LogLimit log_limit;
    const World *world;
    Seat *items; // As many as the world's players_max.
    uint64_t seed;
    Bots *bots;
    AbsentPlayers absent_players;
    bool paused;       // By the host.
    bool restoring;    // Paused, until all of a save is in the world.
    bool awaiting;     // Paused, until a person plays.
    bool visited;      // A person has had a seat.
    uint32_t turnover; // How many times a person has joined or quit.
    bool behind;       // The last tick input had no room for every holder to join.
} Seats;

Seats seats_create(const Settings *settings, const Log *log, const World *world, uint64_t seed);
void seats_destroy(Seats *seats);
void seats_follow(Seats *seats, const World *world); // After a change of map.

// Whether the player has a seat here, or had one and is now an absent player.
bool seats_know(const Seats *seats, const PublicKey *identity);
// Whether the player or spectator has been admitted before, and has not quit or been sent away.
bool seats_expect(const Seats *seats, const PublicKey *identity);
// Whether the player is expected, and was admitted by this run of the server. A player from a save
// may never have given the present password.
bool seats_vouch_for(const Seats *seats, const PublicKey *identity);
uint16_t seats_find_own(const Seats *seats, const PublicKey *identity); // Or NO_SEAT.
bool seats_have_room(const Seats *seats);
bool seats_idle(const Seats *seats); // No seat is held, and the world agrees.

// Returns the identity's own seat, or else gives it one as seats_find_vacancy() chooses. NO_SEAT if
// there is none. `arrival` is used only for a new seat.
uint16_t seats_claim(Seats *seats, const PublicKey *identity, const char *name, InputQueue *inputs,
                     const Arrival *arrival);
bool seats_world_knows_holder(const Seats *seats, uint16_t index); // The holder has joined it.
Arrival seats_belongings(const Seats *seats, uint16_t index);      // What its holder has now.

// Tells `unique` the names of all holders but that of `own_seat`, which may be NO_SEAT.
void seats_avoid_names(const Seats *seats, uint16_t own_seat, UniqueName *unique);

// These three free the person's seat, if they have one, and keep their score as an absent player's.
void seats_give_up(Seats *seats, const PublicKey *identity); // They become a spectator.
void seats_quit(Seats *seats, const PublicKey *identity);    // They quit, or are sent away.
void seats_reclaim(Seats *seats, uint16_t index); // Their address has over its share of the seats.

// Call it before a swap that starts a new match. A holder who has yet to join the world then brings
// their score as part of their running total, as the players in the world do.
void seats_end_match(Seats *seats);

// The rest is for the other modules of this folder.

// Adds or removes bots, counts each holder's silence, and frees the seats that have been silent for
// too long. Returns whether the match should be paused.
bool seats_tick(Seats *seats);
// A free seat first, then a bot's, then the one that has been away the longest. Or NO_SEAT.
uint16_t seats_find_vacancy(const Seats *seats);
void seat_hand_to(Seat *seat, Holder holder); // Clears it, and gives it a new serial.
// Records that another server may have `standing` too.
void seat_note_ticket(Seat *seat, Standing standing, uint32_t match_number);
// What would be kept of the seat's holder if they left now.
AbsentPlayer seats_record_of_holder(const Seats *seats, uint16_t index);
// Removes a person from their seat or from the absent players, and returns their record as it
// counts in the present match. A stranger has an empty record.
AbsentPlayer seats_take_record(Seats *seats, const PublicKey *identity);
