// The arena's input, state and events. schema.c describes the first two to the engine.
#pragma once

#include <assert.h>
#include <string.h>

#include "games/arena/rules/map_objects.h"
#include "shared/sim/world.h"

extern const Game arena_game;

typedef struct {
    uint16_t aim;
    uint8_t move;   // 0 stands still; otherwise 1 + the direction.
    uint8_t weapon; // The one that the player wants in hand.
    bool fire;      // Held.
    bool dash;      // Pressed on this tick.
    uint8_t view_lag_ticks;
    bool silent;
} ArenaInput;

enum {
    PAWN_RADIUS_PX = 12,
    CREATURE_RADIUS_PX = 9,
    BALL_RADIUS_PX = 14,
    PAWN_HEALTH_MAX = 100,
    DASH_COOLDOWN_TICKS = 70,
    DOOR_SLIDE_TICKS = 18,
};

enum { WAIT_FOREVER = UINT16_MAX }; // A respawn time that only ARENA_SPAWN ends.

enum { TALLY_KILLS, TALLY_DEATHS };

typedef struct {
    Body body;
    uint16_t grace_ticks;       // A newcomer is left in peace for this long, or until they act.
    uint16_t unnoticed_ticks;   // Creatures ignore a pawn that has just spawned.
    uint8_t health;             // 0 while dead, and for an empty seat.
    uint8_t weapon;             // In hand.
    uint8_t ammo[WEAPON_COUNT]; // The pulse gun needs none.
    uint8_t reload_ticks, dash_ticks, dash_cooldown_ticks;
    uint8_t shield_ticks; // Of safety after a spawn.
    uint8_t hurt_ticks;   // Counts down from a hit.
    uint8_t respawn_ticks;
    uint8_t found_weapon; // The last one picked up. A client asks for it until its player chooses.
    uint8_t duel_ticks;   // Counts down from a hit on another player, or by one.
    uint8_t silent_ticks; // Since its player's inputs stopped coming.
    uint8_t health_floor; // While its player is stalled, later attacks leave it this much.
} Pawn;

// Whether its player has been silent for so long that the server has released their keys.
static inline bool pawn_is_stalled(const Pawn *pawn) {
    return pawn->silent_ticks > NEUTRAL_AFTER_TICKS - SILENT_AFTER_TICKS;
}

// Whether a shot that is fired now would do it no harm.
static inline bool pawn_is_shielded(const Pawn *pawn) {
    return pawn->shield_ticks > 0 || (pawn_is_stalled(pawn) && pawn->health <= pawn->health_floor);
}

// Where creatures last smelled a seat's pawn. Their path field follows from the scents.
typedef struct {
    uint16_t x_cell, y_cell;
    bool fresh;
} Scent;

typedef struct {
    Body body;
    uint16_t nest;          // An index in the level's objects.
    uint16_t respawn_ticks; // Or WAIT_FOREVER.
    uint16_t heading;       // In aim steps.
    uint8_t health;         // 0 while dead.
    uint8_t hurt_ticks, bite_ticks;
    bool hunting;
} Creature;

typedef struct {
    Body body;
    uint16_t owner; // A seat.
    uint8_t weapon, life_ticks;
} Projectile;

typedef struct {
    uint16_t marker;        // An index in the level's objects.
    uint16_t respawn_ticks; // 0 while it can be taken; or WAIT_FOREVER.
} Pickup;

enum { NO_HOLDER = UINT8_MAX };

// A ball, or an anchor, which never moves.
typedef struct {
    Body body;
    uint16_t object; // An index in the level's objects.
    uint8_t holder;  // The weight that a ball is chained to; NO_HOLDER for an anchor.
} Weight;

static inline bool weight_is_ball(const Weight *weight) { return weight->holder != NO_HOLDER; }

typedef struct {
    uint16_t object; // An index in the level's objects.
    bool shut;
    uint8_t sliding_ticks; // Counts down from a change. Only for show: the cells change at once.
} DoorState;

typedef struct ArenaCache ArenaCache; // What a step rebuilds, or derives from the level.

typedef struct {
    DoorState *doors;        // One for each of the level's doors.
    Pawn *pawns;             // By seat.
    Scent *scents;           // By seat.
    Creature *creatures;     // Each keeps its slot, dead or alive.
    Pickup *pickups;         // Each keeps its slot, taken or not.
    Weight *weights;         // One for each of the level's balls and anchors.
    Projectile *projectiles; // Packed, so their slots change.
    uint32_t projectile_count;

    uint16_t creature_count, pickup_count;
    uint8_t door_count, weight_count;
    ArenaCache *cache;
} Arena;

static inline Arena *arena_of(const World *world) { return world_state(world); }

static inline const ArenaInput *arena_input(const World *world, uint16_t seat) {
    return world_input(world, seat);
}

// The living creatures of the nest at a marker, and those that ARENA_SPAWN has yet to hatch.
uint16_t nest_count(const World *world, uint16_t marker);

// The Inventory of an arena player.
typedef struct {
    uint8_t health; // 0 for no kit: the pawn starts as any other does.
    uint8_t weapon, ammo[WEAPON_COUNT];
} Kit;

static_assert(sizeof(Kit) <= sizeof(Inventory), "a kit travels as an inventory");

static inline Kit kit_from_inventory(Inventory inventory) {
    Kit kit;
    memcpy(&kit, &inventory, sizeof kit);
    return kit;
}

static inline Inventory kit_to_inventory(Kit kit) {
    Inventory inventory = {0};
    memcpy(&inventory, &kit, sizeof kit);
    return inventory;
}

// The actions of TICK_GAME, by which level scripts and saves change the arena. The command's
// `object` is an index in the level's objects.
typedef enum {
    ARENA_SPAWN,      // From the marker `object`: up to `amount` creatures, or its pickup.
    ARENA_OPEN_DOOR,  // The door `object`.
    ARENA_SHUT_DOOR,  // Whoever stands in it is set down on the nearest floor beside it.
    ARENA_SET_NEST,   // The marker `object` has `amount` creatures, and the rest are dead.
    ARENA_SET_PICKUP, // The pickup `object` is back in `amount` ticks, or WAIT_FOREVER.
} ArenaAction;

// In an Event, `actor` is NO_SEAT for a creature. `object` is the door, the pickup's marker, or the
// nest of a creature that hit or was hit. `detail` is a Weapon, or an ArenaClass for a pickup.
typedef enum {
    EVENT_SHOT,
    EVENT_DASH,
    EVENT_IMPACT, // A projectile met a wall or a ball, or a ball met a pawn.
    EVENT_EXPLOSION,
    EVENT_HIT, // Of `target`, or of a creature if that is NO_SEAT.
    EVENT_KILL,
    EVENT_CREATURE_KILL,
    EVENT_PICKUP,
    EVENT_SPAWN,
    EVENT_DOOR, // It opened, or shut if `detail` is 1.
} ArenaEventKind;
