// The world: flat integer state, a function of a snapshot and the frames since.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/state.h"
#include "shared/base/random.h"
#include "shared/geometry/walls.h"
#include "shared/level/level.h"
#include "shared/sim/tick_input.h"

typedef struct {
    uint16_t players_max;
    uint32_t time_limit_ticks; // Of a match; 0 for none.
    uint64_t seed;
    GameMode mode;
} WorldDesc;

// Who holds a seat. The pawn that they steer has the same index.
typedef struct {
    bool present, bot, away;
    uint16_t serial;
    Input input;       // The last one, and
    uint16_t aim_turn; // how far it turned, modulo AIM_STEPS: frames are coded against both.
    Standing standing;
    uint8_t team; // A Team.
    char name[NAME_SIZE];
} Player;

static inline bool players_are_allies(const Player *a, const Player *b) {
    return a != b && a->team != TEAM_NONE && a->team == b->team;
}

typedef struct WorldScratch WorldScratch; // What a step rebuilds, or derives from the level.

// The arrays are sized once, at creation, and hold no pointers.
typedef struct {
    const Level *level;
    Walls walls;   // The level's, and the doors that are shut.
    uint32_t tick; // How many frames it has seen: frame N takes it to tick N.
    bool paused;
    Random random;
    Match match;

    uint16_t players_max;
    uint16_t seat_count;  // No seat from here on has ever been taken.
    uint16_t input_count; // Nor from here on taken or given an input: at least seat_count.
    uint16_t creature_count, pickup_count;
    uint32_t projectile_count;
    uint32_t constraint_builds; // How often this copy has built its frames. No part of the state.
    Player *players;
    Pawn *pawns;
    Scent *scents;
    Creature *creatures;     // Each keeps its slot, dead or alive.
    Pickup *pickups;         // Likewise.
    Weight *weights;         // One for each of the level's tether ends.
    DoorState *doors;        // And for each of its doors.
    Projectile *projectiles; // Packed, so their slots change.
    WorldScratch *scratch;
} World;

// Past EVENTS_MAX only kills are added, so that no hail of shots crowds them out.
enum { EVENTS_MAX = 1024, WORLD_KILLS_MAX = 3072 };

// Effects leave a step as events, so that a catch-up can mute them. What does not fit is dropped.
typedef struct {
    uint16_t count;
    Event items[EVENTS_MAX + WORLD_KILLS_MAX];
} Events;

// The level must outlive the world.
World *world_create(const Level *level, const WorldDesc *desc);
World *world_clone(const World *world);
void world_copy(World *to, const World *from); // Between clones; allocates nothing.
void world_destroy(World *world);
// A new world on `level` at the same tick, with the same players. `from` is left as it is.
World *world_travel(const World *from, const Level *level, const Swap *swap);
Kit world_kit(const World *world, uint16_t seat);
// The living creatures of the nest at a marker, and those that TICK_SPAWN has yet to hatch.
uint16_t world_nest_count(const World *world, uint16_t marker);

// One tick: the commands in order, then the inputs into `players` (paused or not), then the rules.
// Adds to `events`, which may be NULL. Commands that make no sense are ignored.
void world_step(World *world, const TickInput *tick_input, Events *events);
