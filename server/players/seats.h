// Who holds each seat. A seat belongs to an identity, not to a connection, so it outlasts any
// stall or outage. The world learns of changes through commands in the next tick input.
#pragma once

#include "protocol/identity.h"
#include "server/net/log_limit.h"
#include "server/players/absent_players.h"
#include "server/players/input_queue.h"
#include "server/players/unique_name.h"
#include "shared/settings/settings.h"
#include "shared/sim/bots.h"

enum {
    AWAY_AFTER_TICKS = 3 * TICKS_PER_SECOND,
    YIELD_AFTER_TICKS = 120 * TICKS_PER_SECOND, // Away this long, a seat may go to a newcomer.
};

typedef enum { HOLDER_NOBODY, HOLDER_BOT, HOLDER_PERSON } Holder;

typedef struct {
    Holder holder;
    uint16_t serial;
    PublicKey identity;
    char name[NAME_SIZE];
    Arrival arrival;
    // The holder's standing when a travel ticket last carried it in or out, in the match with that
    // number. Another server may have those points too. Only this one has the points earned since.
    Standing ticketed;
    uint32_t ticketed_match;
    InputQueue *inputs; // NULL while the holder has no connection.
    uint32_t silent_ticks;
    uint16_t rtt_ms;  // As the holder last reported it.
    bool timed_stall; // Likewise. See Ping.
    Team wanted_team; // Likewise.
    bool rearriving;  // The holder must leave the world and join again, as `arrival` says.
    bool from_save;   // The holder comes from a save, and has not connected since.
} Seat;

typedef struct {
    const Settings *settings;
    const Log *log;
    LogLimit log_limit;
    const World *world;
    Seat *items; // One for each of the world's.
    uint64_t seed;
    Bots *bots;
    AbsentPlayers absent_players;
    bool paused;       // By the host.
    bool restoring;    // Paused, until all of a save is in the world.
    bool awaiting;     // Paused, until a person plays.
    bool visited;      // A person has had a seat.
    uint32_t turnover; // How many times a person has joined or quit.
    bool behind;       // The last tick input had no room for some commands.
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

// The identity's own seat, else a free one, a bot's or one long away. NO_SEAT if there is none.
// `arrival` counts only for a seat that is new.
uint16_t seats_claim(Seats *seats, const PublicKey *identity, const char *name, InputQueue *inputs,
                     const Arrival *arrival);
bool seats_world_knows_holder(const Seats *seats, uint16_t index);
Arrival seats_belongings(const Seats *seats, uint16_t index); // What its holder has now.

// Each of these frees the person's seat, if they have one, and keeps their score as an absent
// player's.
// Tells `unique` the names of all holders but that of `own_seat`, which may be NO_SEAT.
void seats_avoid_names(const Seats *seats, uint16_t own_seat, UniqueName *unique);
void seats_give_up(Seats *seats, const PublicKey *identity); // They become a spectator.
void seats_quit(Seats *seats, const PublicKey *identity);    // They quit, or are sent away.
void seats_reclaim(Seats *seats, uint16_t index); // Their address has over its share of the seats.

// Returns the standing that a travel ticket carries out, and records that it has been carried.
Standing seats_issue_ticket(Seats *seats, uint16_t index, bool with_tallies);
// For a player who arrives with a travel ticket. Their standing becomes the ticket's, plus what
// they earned here that no ticket has carried, so no point counts twice.
void seats_redeem_ticket(Seats *seats, const PublicKey *identity, Standing carried,
                         bool with_tallies);

// Starts the next tick input with every seat's input, and with a command for each difference
// between the seats and the world. A command that does not fit is found again on the next tick.
void seats_fill_tick_input(Seats *seats, TickInput *tick_input);

// The rest is for roster.c.

// Records that another server may have `standing` too.
void seat_note_ticket(Seat *seat, Standing standing, uint32_t match_number);
// A free seat first, then a bot's, then the one that has been away the longest. Or NO_SEAT.
uint16_t seats_find_vacancy(const Seats *seats);
void seat_hand_to(Seat *seat, Holder holder); // Clears it, and gives it a new serial.
