// The state of this game: what the rules keep in the world, and the events that they report.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/level/level.h"
#include "shared/sim/tick_input.h"

enum {
    SUBPX_PER_PX = 256,
    CELL_SUBPX = CELL_PX * SUBPX_PER_PX,
    PAWN_RADIUS_PX = 12,
    CREATURE_RADIUS_PX = 9,
    BALL_RADIUS_PX = 14,
    PAWN_HEALTH_MAX = 100,
    DASH_COOLDOWN_TICKS = 70,
    DOOR_SLIDE_TICKS = 18,
    INTERMISSION_TICKS = 8 * TICKS_PER_SECOND,
};

// The velocity is per tick, and is what the last step moved by, so a view can interpolate.
typedef struct {
    int32_t x_subpx, y_subpx;
    int16_t vx_subpx, vy_subpx;
} Body;

typedef struct {
    Body body;
    uint16_t grace_ticks;       // A newcomer is left in peace for this long, or until they act.
    uint8_t health;             // 0 while dead, and for an empty seat.
    uint8_t weapon;             // In hand.
    uint8_t ammo[WEAPON_COUNT]; // The pulse gun needs none.
    uint8_t reload_ticks, dash_ticks, dash_cooldown_ticks;
    uint8_t shield_ticks; // Of safety after a spawn.
    uint8_t hurt_ticks;   // Counts down from a hit.
    uint8_t respawn_ticks;
    uint8_t found_weapon; // The last one picked up. A client asks for it until its player chooses.
} Pawn;

// Where creatures last smelled a seat's pawn. Their path field follows from the scents.
typedef struct {
    uint16_t x_cell, y_cell;
    bool fresh;
} Scent;

typedef struct {
    Body body;
    uint16_t nest;          // A marker.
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
    uint16_t marker;        // Says where it lies and what it is.
    uint16_t respawn_ticks; // 0 while it can be taken; or WAIT_FOREVER.
} Pickup;

// A ball, or an anchor, which never moves.
typedef struct {
    Body body;
} Weight;

typedef struct {
    bool shut;
    uint8_t sliding_ticks; // Counts down from a change. Only for show: the cells change at once.
} DoorState;

// Being state, it is there for those who join or skip ahead while it lasts, and for no others.
typedef struct {
    uint16_t ticks; // That it has left.
    char text[BANNER_SIZE];
} Banner;

typedef struct {
    uint32_t number; // Counts matches from 1.
    uint32_t elapsed_ticks, limit_ticks;
    uint16_t intermission_ticks;     // Over 0 while the result is shown, before the next match.
    uint8_t mode;                    // A GameMode.
    int32_t team_scores[TEAM_COUNT]; // What players have earned stays when they leave.
    uint8_t outcome;                 // An Outcome, in the intermission.
    Banner banner;
} Match;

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
} WorldEventKind;

typedef struct {
    WorldEventKind kind;
    int32_t x_subpx, y_subpx;
    uint16_t actor;  // The seat that caused it; NO_SEAT for a creature.
    uint16_t target; // The seat that suffered it, or NO_SEAT.
    uint16_t angle;  // In aim steps, where a direction makes sense.
    uint16_t
        object;     // The door, the pickup's marker, or the nest of a creature that hit or was hit.
    uint8_t detail; // A Weapon; a MarkerKind for a pickup.
} Event;

// Whether an event only shows what happened, and so may be played from a prediction.
static inline bool event_is_cosmetic(const Event *event) { return event->kind <= EVENT_EXPLOSION; }

static inline bool event_is_kill(const Event *event) {
    return event->kind == EVENT_KILL || event->kind == EVENT_CREATURE_KILL;
}
