// A frame is all that the outside tells the world in one tick: inputs and commands.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/weapon_kinds.h"
#include "shared/level/package.h"
#include "shared/settings/settings.h"
#include "shared/system/clock.h"

enum {
    TICKS_PER_SECOND = 60,
    PLAYERS_MAX = 1024,
    NO_SEAT = UINT16_MAX,
    TICK_COMMANDS_MAX = 32,
    AIM_STEPS = 1024,     // To a turn. Angles start at +x and grow towards +y, which is down.
    MOVE_DIRECTIONS = 16, // Likewise.
    WEAPON_SLOTS = WEAPON_COUNT,
};

static inline uint32_t ticks_from_us(int64_t length_us) {
    return (uint32_t)(length_us * TICKS_PER_SECOND / SECOND_US);
}

// All zeros does nothing.
typedef struct {
    uint16_t aim;
    uint8_t move;   // 0 stands still; otherwise 1 + the direction.
    uint8_t weapon; // The slot that the player wants in hand.
    bool fire;      // Held.
    bool dash;      // Pressed on this tick.
} Input;

// The same aim and weapon, with nothing held.
static inline Input input_neutral(Input input) {
    return (Input){.aim = input.aim, .weapon = input.weapon};
}

typedef enum {
    TICK_JOIN,
    TICK_LEAVE,
    TICK_AWAY, // The pawn stays, but can neither be hit nor block.
    TICK_BACK,
    TICK_RENAME,
    TICK_PAUSE,
    TICK_RESUME,
    // What a level script does, and what restores a save. Each names the fields that it uses.
    TICK_SPAWN,      // From the marker `object`: up to `amount` creatures, or its pickup.
    TICK_OPEN_DOOR,  // `object`.
    TICK_SHUT_DOOR,  // `object`. Whoever stands in it is set down on the nearest floor beside it.
    TICK_ANNOUNCE,   // `text`, for `amount` ticks, in place of the last banner.
    TICK_SCORE,      // Adds `amount` to the score of `seat`, and of its team.
    TICK_TEAM_SCORE, // Adds `amount` to the score of `team` alone.
    TICK_END_MATCH,  // With `outcome`.
    TICK_SET_CLOCK,  // `amount` ticks of the match have gone.
    TICK_SET_NEST,   // The marker `object` has `amount` creatures, and the rest are dead.
    TICK_SET_PICKUP, // That of the marker `object` is back in `amount` ticks, or WAIT_FOREVER.
    TICK_COMMAND_KIND_COUNT
} TickCommandKind;

// What a player has earned, which outlasts the loss of a seat.
typedef struct {
    int32_t score;
    int32_t earlier_score; // The sum of the matches before this one.
    uint16_t kills, deaths;
} Standing;

enum { SCORE_MAX = 1000000000 }; // And its negative is the least.

static inline Standing standing_in_next_match(Standing standing) {
    const int32_t total = standing.earlier_score + standing.score;
    return (Standing){.earlier_score = CLAMP(total, -SCORE_MAX, SCORE_MAX)};
}

// What a pawn carries from one server to another.
typedef struct {
    uint8_t health; // 0 for no kit: the pawn starts as any other does.
    uint8_t weapon, ammo[WEAPON_SLOTS];
} Kit;

enum { NO_PORTAL = 0 }; // Otherwise, 1 + an index into the level's portals.

typedef enum { TEAM_NONE, TEAM_BLUE, TEAM_RED, TEAM_COUNT } Team;
// How a co-operative match ended. With none, the scores say who won.
typedef enum { OUTCOME_NONE, OUTCOME_WON, OUTCOME_LOST, OUTCOME_COUNT } Outcome;

enum { BANNER_SIZE = 80, BANNER_TICKS_MAX = 600 * TICKS_PER_SECOND };
enum { WAIT_FOREVER = UINT16_MAX }; // The wait of what only TICK_SPAWN brings back.

// Where a pawn stands. All zeros is nowhere.
typedef struct {
    uint16_t x_px, y_px;
} Spot;

// In a frame with a swap, objects are those of the new level.
typedef struct {
    TickCommandKind kind;
    uint16_t seat;
    // These are for TICK_JOIN, and the name for TICK_RENAME too.
    uint16_t serial; // Tells this holder of the seat from earlier ones.
    bool bot;
    Standing standing;
    char name[NAME_SIZE];
    Kit kit;
    uint8_t portal;
    Spot spot; // It comes before the portal, unless it is in a wall.
    Team team; // For a join, the side wanted in a match of teams, if any.

    uint16_t object; // An index into the level's markers or doors.
    int32_t amount;  // From -SCORE_MAX to SCORE_MAX.
    Outcome outcome;
    char text[BANNER_SIZE]; // Plain text.
} TickCommand;

static inline bool command_is_effect(const TickCommand *command) {
    return command->kind >= TICK_SPAWN;
}

typedef enum {
    SWAP_NONE,
    SWAP_TRAVEL,   // A new match, which clients enter through the pending level.
    SWAP_SEAMLESS, // A new match, with no break.
    SWAP_COMMIT,   // The same match, with no break.
    SWAP_KIND_COUNT
} SwapKind;

// A change of map. Whoever steps the frame calls world_travel() first, and steps the new world.
typedef struct {
    SwapKind kind;
    uint32_t epoch; // Numbers the maps that a server has cooked, from 1.
    Hash level;
    uint32_t time_limit_ticks;
    uint8_t portal; // Where everyone arrives.
    GameMode mode;
} Swap;

typedef struct {
    bool predicted; // A client's guess: nobody is hurt or scores, so no kill is ever taken back.
    Swap swap;
    uint16_t command_count, input_count;
    TickCommand commands[TICK_COMMANDS_MAX];
    Input inputs[PLAYERS_MAX]; // By seat.
} TickInput;
