// A tick input is all that the world is told in one tick: every player's input, and commands. The
// server makes one for each tick and sends it to every client.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/util.h"
#include "shared/level/package.h"
#include "shared/sim/input.h"
#include "shared/sim/modes.h"

enum {
    TICKS_PER_SECOND = 60,
    PLAYERS_MAX = 1024,
    NO_SEAT = UINT16_MAX,
    TICK_COMMANDS_MAX = 32,
};

static inline uint32_t ticks_from_us(int64_t length_us) {
    return (uint32_t)(length_us * TICKS_PER_SECOND / SECOND_US);
}

enum { SCORE_MAX = 1000000000 }; // The least score is its negative.
enum { TALLIES_MAX = 4 };

// What a player has earned. It outlasts the loss of a seat.
typedef struct {
    int32_t score;
    int32_t earlier_score;         // The sum of the matches before this one.
    uint16_t tallies[TALLIES_MAX]; // What the game counts beside the score: see Game.tally_names.
} Standing;

static inline Standing standing_in_next_match(Standing standing) {
    const int32_t total = standing.earlier_score + standing.score;
    return (Standing){.earlier_score = CLAMP(total, -SCORE_MAX, SCORE_MAX)};
}

enum { INVENTORY_SIZE = 16 };

// What a player carries to another server or into a save, in the game's own layout. All zeros is
// nothing.
typedef struct {
    uint8_t bytes[INVENTORY_SIZE];
} Inventory;

enum { NO_PORTAL = 0 }; // Any other value is 1 + an index into the level's portals.

// Where a player stands. All zeros is nowhere.
typedef struct {
    uint16_t x_px, y_px;
} Spot;

// What a player brings to the world, and where they enter it.
typedef struct {
    Standing standing;
    Inventory inventory;
    uint8_t portal;
    Spot spot; // A saved position, which takes precedence over the portal.
    Team team; // The team wanted in a match of teams, if any.
} Arrival;

// How a co-operative match ended. With OUTCOME_NONE, the scores say who won.
typedef enum { OUTCOME_NONE, OUTCOME_WON, OUTCOME_LOST, OUTCOME_COUNT } Outcome;

enum { BANNER_SIZE = 80, BANNER_TICKS_MAX = 600 * TICKS_PER_SECOND };

// Recordings store these numbers, so a new kind goes last.
typedef enum {
    TICK_JOIN,
    TICK_LEAVE,
    TICK_AWAY, // The player has stalled or lost the connection, and keeps the seat.
    TICK_BACK,
    TICK_RENAME,
    TICK_PAUSE,
    TICK_RESUME,
    // Level scripts and saves change the world through these. Each names the fields that it uses.
    TICK_ANNOUNCE,    // Shows `text` for `amount` ticks, in place of the last banner.
    TICK_SCORE,       // Adds `amount` to the score of `seat`, and of its team.
    TICK_TEAM_SCORE,  // Adds `amount` to the score of `team` alone.
    TICK_END_MATCH,   // Ends the match with `outcome`.
    TICK_SET_CLOCK,   // Says that `amount` ticks of the match have gone.
    TICK_GAME,        // Does the game's own `action` to the level's `object`, with `amount`.
    TICK_CAPTION,     // Shows `text` under the clock, until another replaces it or the match ends.
    TICK_CHANGE_TEAM, // The holder of `seat` has asked to play for `team`.
    TICK_COMMAND_KIND_COUNT
} TickCommandKind;

typedef struct {
    TickCommandKind kind;
    uint16_t seat;

    // These are for TICK_JOIN, and the name is for TICK_RENAME too.
    uint16_t serial; // Tells this holder of the seat from earlier ones.
    bool bot;
    char name[NAME_SIZE];
    Arrival arrival;

    uint8_t action;
    uint16_t object; // In a tick with a swap, it is an object of the new level.
    int32_t amount;  // From -SCORE_MAX to SCORE_MAX.
    Team team;
    Outcome outcome;
    char text[BANNER_SIZE]; // Plain text.
} TickCommand;

// Whether a level script or a save gives the command, and not the server's list of seats.
static inline bool command_is_effect(const TickCommand *command) {
    return command->kind >= TICK_ANNOUNCE && command->kind <= TICK_CAPTION;
}

typedef enum {
    SWAP_NONE,
    SWAP_TRAVEL,   // A new match, which clients enter through the pending level.
    SWAP_SEAMLESS, // A new match, with no break.
    SWAP_COMMIT,   // The same match, with no break.
    SWAP_KIND_COUNT
} SwapKind;

// A change of map. Whoever steps the tick calls world_travel() first, and steps the new world.
typedef struct {
    SwapKind kind;
    uint32_t epoch; // Numbers the maps that a server has cooked, from 1.
    Hash level;
    uint32_t time_limit_ticks;
    uint8_t portal; // Where everyone arrives.
    GameMode mode;
} Swap;

typedef struct {
    bool predicted; // A client has guessed this tick input, and will roll its tick back.
    Swap swap;
    uint16_t command_count, input_count;
    TickCommand commands[TICK_COMMANDS_MAX];
    Input inputs[PLAYERS_MAX]; // By seat.
} TickInput;
