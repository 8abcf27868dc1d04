// What pawns, creatures and balls have in common, for the rules and for the bots that read them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/state.h"
#include "games/arena/rules/tuning.h"
#include "shared/geometry/fixed.h"
#include "shared/geometry/grid.h"

typedef uint16_t Actor; // A seat, or the first of its kind plus an index.
enum {
    FIRST_CREATURE = PLAYERS_MAX,
    FIRST_WEIGHT = FIRST_CREATURE + LEVEL_CREATURES_MAX,
    NO_ACTOR = NO_SEAT
};

static inline bool actor_is_pawn(Actor actor) { return actor < FIRST_CREATURE; }
static inline bool actor_is_ball(Actor actor) { return actor >= FIRST_WEIGHT; }
static inline bool actor_is_creature(Actor actor) {
    return !actor_is_pawn(actor) && !actor_is_ball(actor);
}

static inline bool actor_is_ally(const World *world, Actor actor, uint16_t seat) {
    return actor_is_pawn(actor) &&
           players_are_allies(&world->players[actor], &world->players[seat]);
}

static inline int32_t actor_radius(Actor actor) {
    return actor_is_pawn(actor)   ? PAWN_RADIUS
           : actor_is_ball(actor) ? BALL_RADIUS
                                  : CREATURE_RADIUS;
}

static inline Creature *actor_creature(const World *world, Actor actor) {
    return &arena_of(world)->creatures[actor - FIRST_CREATURE];
}

static inline Body *actor_body(const World *world, Actor actor) {
    const Arena *arena = arena_of(world);
    if (actor_is_ball(actor)) return &arena->weights[actor - FIRST_WEIGHT].body;
    return actor_is_pawn(actor) ? &arena->pawns[actor].body : &actor_creature(world, actor)->body;
}

static inline bool pawn_in_play(const World *world, uint16_t seat) {
    return arena_of(world)->pawns[seat].health > 0 && !world->players[seat].away;
}

// Whether it acts and can be acted on: alive, and not away.
static inline bool actor_in_play(const World *world, Actor actor) {
    return actor_is_pawn(actor) ? pawn_in_play(world, actor)
                                : actor_is_ball(actor) || actor_creature(world, actor)->health > 0;
}

// Refills a grid with the living. Pawns go in last and so are found first: a swarm never
// hides one from a search that stops early.
void actors_index(const World *world, Grid *grid);
