// The numbers that make the game feel as it does. Lengths are in subpixels, speeds in subpixels a
// tick, and angles in aim steps. The few that the view shares are in state.h.
#pragma once

#include <stdint.h>

#include "games/arena/rules/state.h"

enum {
    PAWN_RADIUS = PX(PAWN_RADIUS_PX),
    PAWN_SPEED = PX(4),
    PAWN_GRIP_PERCENT = 14, // Of the gap to the wanted velocity, closed each tick.
    DASH_SPEED = PX(11),
    DASH_TICKS = 8,
    RESPAWN_TICKS = 2 * TICKS_PER_SECOND,
    SHIELD_TICKS = 2 * TICKS_PER_SECOND, // Or until the first shot.
    GRACE_TICKS = 20 * TICKS_PER_SECOND,
    HURT_TICKS = 12,
    SPAWN_CHOICES = 8,                 // How many spawn points are weighed.
    SPAWN_SAFE_DISTANCE = PX(768),     // From the nearest enemy; farther is no better.
    SPAWN_CREATURE_DISTANCE = PX(256), // From the nearest creature, likewise.
    BODY_SPRING_PERCENT = 25,          // Of an overlap, added to the velocity that undoes it.
};

// What a stall can cost: see stalls.c.
enum {
    DUEL_TICKS = 2 * TICKS_PER_SECOND,
    STALL_SPARED_HEALTH = PAWN_HEALTH_MAX / 2, // A pawn with more than this survives a duel,
    STALL_HEALTH_FLOOR = 10,                   // with this much.
};

enum {
    CREATURE_RADIUS = PX(CREATURE_RADIUS_PX),
    CREATURE_HEALTH = 20,
    CREATURE_THINK_TICKS = 2, // 30 Hz.
    CREATURE_HUNT_SPEED = PX(5) / 2,
    CREATURE_ROAM_SPEED = PX(3) / 4,
    CREATURE_GRIP_PERCENT = 30,
    CREATURE_TURN_MAX = AIM_STEPS / 10, // In one thought.
    CREATURE_WOBBLE = AIM_STEPS / 32,   // Likewise, while it roams.
    CREATURE_ROAM_DISTANCE = PX(96),    // From its nest.
    CREATURE_SIGHT = PX(80),
    CREATURE_RESPAWN_TICKS = 5 * TICKS_PER_SECOND,
    HATCH_INTERVAL_TICKS = 6,     // Between those that are spawned together.
    SCENT_RADIUS_CELLS = 18,      // Of walking.
    COOP_SCENT_RADIUS_CELLS = 96, // A wave comes to the players, and need not be searched for.
    SCENT_PERIOD_TICKS = 16,
    BITE_DAMAGE = 5,
    BITE_TICKS = 40,
    BITE_RECOIL = PX(4),
};

enum {
    HEALTH_PICKUP_AMOUNT = 50,
    PICKUP_RADIUS = PX(12),
    PICKUP_RESPAWN_TICKS = 12 * TICKS_PER_SECOND,
    SCORE_KILL = 100,
    SCORE_CREATURE = 5,
    SCORE_SUICIDE = -50,
};

enum {
    BALL_RADIUS = PX(BALL_RADIUS_PX),
    BALL_GRIP_PERCENT = 1,
    BALL_KNOCKBACK_PERCENT = 250, // Of what the same blow does to a pawn.
    BALL_STRIKE_SPEED = PX(2),    // Any slower, it only nudges.
    BALL_STRIKE_PERCENT = 250,    // Of its speed towards whoever it strikes, passed on to them,
    BALL_SLOWING_PERCENT = 25,    // and lost by the ball.
    TETHER_PASSES = 3,            // Over all chains in a tick, so that a pull runs along several.
};

enum {
    MUZZLE_DISTANCE = PX(10), // Inside the pawn.
    PROJECTILE_RADIUS = PX(4),
    PROJECTILE_SPEED_MAX = PX(16),
    PROJECTILES_PER_SEAT = 48, // More than any order of weapons can keep in flight.
    SPLASH_RADIUS = PX(88),
    SPLASH_KNOCKBACK = PX(13), // This and the damage fade to nothing at the radius.
    SPLASH_SELF_PERCENT = 50,  // Of the damage, for whoever fired.
};

typedef struct {
    uint8_t reload_ticks, life_ticks, pellets;
    uint8_t damage, splash_damage;
    uint8_t ammo_at_spawn, ammo_in_pickup, ammo_max; // All 0 if it needs none.
    int32_t speed, speed_spread, aim_spread;         // Spreads go both ways.
    int32_t recoil, knockback;
} WeaponSpec;

static const WeaponSpec WEAPONS[] = {
    [WEAPON_PULSE] = {.reload_ticks = 3,
                      .life_ticks = 100,
                      .pellets = 1,
                      .damage = 4,
                      .speed = PX(21) / 2,
                      .aim_spread = 6,
                      .knockback = PX(1) / 4},
    [WEAPON_SCATTER] = {.reload_ticks = 36,
                        .life_ticks = 24,
                        .pellets = 10,
                        .damage = 9,
                        .ammo_at_spawn = 4,
                        .ammo_in_pickup = 10,
                        .ammo_max = 24,
                        .speed = PX(14),
                        .speed_spread = PX(2),
                        .aim_spread = 36,
                        .recoil = PX(5),
                        .knockback = PX(3) / 4},
    [WEAPON_ROCKET] = {.reload_ticks = 50,
                       .life_ticks = 140,
                       .pellets = 1,
                       .damage = 20,
                       .splash_damage = 70,
                       .ammo_at_spawn = 2,
                       .ammo_in_pickup = 5,
                       .ammo_max = 12,
                       .speed = PX(13) / 2,
                       .recoil = PX(2)},
};
ASSERT_ROW_PER_WEAPON(WEAPONS);
