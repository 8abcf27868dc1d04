// The game's state from creation to destruction, and the order of one tick.
#include "games/arena/rules/rules.h"

#include <assert.h>
#include <string.h>

#include "games/arena/rules/play.h"
#include "shared/base/memory.h"

enum { PREY_REACH = CREATURE_SIGHT + PAWN_RADIUS };
static_assert(SPAWN_SAFE_DISTANCE <= GRID_GATHER_REACHES * PREY_REACH &&
                  SPLASH_RADIUS <= GRID_GATHER_REACHES * 2 * PAWN_RADIUS,
              "a gather must be within its grid's limit");
static_assert(FIRST_WEIGHT + LEVEL_TETHER_ENDS_MAX <= NO_ACTOR, "every actor needs a number");
static_assert(PLAYERS_MAX * PROJECTILES_PER_SEAT <= UINT16_MAX, "every shot needs a number");

uint32_t creatures_in(const Level *level) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < level->marker_count; i++)
        if (level->markers[i].kind == MARKER_NEST) count += level->markers[i].count;
    assert(count <= LEVEL_CREATURES_MAX);
    return count;
}

static void populate(World *world) {
    const Level *level = world->level;
    WorldScratch *scratch = world->scratch;
    world->creatures = NEW(Creature, creatures_in(level));
    world->pickups = NEW(Pickup, level->marker_count);
    scratch->spawns = NEW(uint16_t, level->marker_count);

    for (uint16_t i = 0; i < level->marker_count; i++) {
        const Marker *marker = &level->markers[i];
        if (marker->kind == MARKER_SPAWN) {
            scratch->spawns[scratch->spawn_count++] = i;
        } else if (marker->kind == MARKER_NEST) {
            for (uint16_t n = 0; n < marker->count; n++)
                world->creatures[world->creature_count++].nest = i;
        } else if (marker_is_pickup(marker->kind)) {
            world->pickups[world->pickup_count++].marker = i;
        }
    }
    assert(scratch->spawn_count > 0);
    creatures_reset(world);
    pickups_reset(world);
}

// One bucket must list all that a body, a projectile or a pickup touches. The narrower it is, the
// fewer others it lists, so only a level with balls pays for their width.
static int32_t body_reach(const Level *level) {
    const int32_t widest = level->tether_end_count > 0 ? BALL_RADIUS : PAWN_RADIUS;
    return widest + MAX(widest, MAX((int)PROJECTILE_SWEEP, (int)PICKUP_RADIUS));
}

void rules_create(World *world, const WorldDesc *desc) {
    const GameMode mode = world->level->has_mode ? world->level->mode : desc->mode;
    world->match =
        (Match){.number = 1, .limit_ticks = desc->time_limit_ticks, .mode = (uint8_t)mode};
    world->pawns = NEW(Pawn, world->players_max);
    world->scents = NEW(Scent, world->players_max);
    world->projectiles = NEW(Projectile, projectiles_max(world));
    WorldScratch *scratch = world->scratch = NEW(WorldScratch, 1);
    populate(world);
    world->weights = NEW(Weight, world->level->tether_end_count);
    tethers_reset(world);
    scratch->constraints.dirty = true;

    const uint32_t actors_max =
        (uint32_t)world->players_max + world->creature_count + world->level->tether_end_count;
    scratch->bodies = grid_create(world->level, actors_max, body_reach(world->level));
    for (Team side = TEAM_BLUE; side < TEAM_COUNT; side++)
        scratch->foes[side] = grid_create(world->level, actors_max, body_reach(world->level));
    scratch->prey = grid_create(world->level, world->players_max, PREY_REACH);
    scratch->found = NEW(const GridItem *, actors_max);
    scratch->thinkers = NEW(Thinker, world->creature_count);
    scratch->shortlist = NEW(uint16_t, projectiles_max(world));
    scratch->eventful = NEW(bool, projectiles_max(world));
    scratch->search_room =
        search_room_create(MAX(actors_max, projectiles_max(world)),
                           MAX(actors_max * CONTACTS_MAX, projectiles_max(world)));
    scratch->pathfinder = pathfinder_create(world->level);
    scratch->scent_field = path_field_create(world->level);
    const Walls walls = level_walls(world->level);
    scratch->vicinity = vicinity_create(&walls, actors_max);
    doors_create(world);
}

void rules_copy(World *to, const World *from) {
    const size_t seat_count = MAX(to->seat_count, from->seat_count); // As in world_copy().
    to->match = from->match;
    to->projectile_count = from->projectile_count;
    memcpy(to->pawns, from->pawns, sizeof(Pawn) * seat_count);
    memcpy(to->scents, from->scents, sizeof(Scent) * seat_count);
    memcpy(to->creatures, from->creatures, sizeof(Creature) * from->creature_count);
    memcpy(to->pickups, from->pickups, sizeof(Pickup) * from->pickup_count);
    memcpy(to->projectiles, from->projectiles, sizeof(Projectile) * from->projectile_count);
    path_field_copy(to->scratch->scent_field, from->scratch->scent_field);
    to->scratch->scent_field_stale = from->scratch->scent_field_stale;
    tethers_copy(to, from);
    doors_copy(to, from);
}

void rules_destroy(World *world) {
    WorldScratch *scratch = world->scratch;
    grid_destroy(&scratch->bodies);
    grid_destroy(&scratch->prey);
    for (Team side = TEAM_BLUE; side < TEAM_COUNT; side++)
        grid_destroy(&scratch->foes[side]);
    vicinity_destroy(&scratch->vicinity);
    pathfinder_destroy(scratch->pathfinder);
    path_field_destroy(scratch->scent_field);
    memory_free(scratch->solid);
    memory_free(scratch->spawns);
    memory_free(scratch->found);
    memory_free(scratch->thinkers);
    memory_free(scratch->shortlist);
    memory_free(scratch->eventful);
    search_room_destroy(&scratch->search_room);
    memory_free(scratch);
    memory_free(world->pawns);
    memory_free(world->scents);
    memory_free(world->creatures);
    memory_free(world->pickups);
    memory_free(world->weights);
    memory_free(world->doors);
    memory_free(world->projectiles);
}

void rules_derive(World *world) {
    doors_derive(world);
    world->scratch->scent_field_stale = true;
    world->scratch->constraints.dirty = true;
}

// Shots in flight go too, or the seat's next holder would score with them.
void rules_on_leave(World *world, uint16_t seat) {
    world->pawns[seat] = (Pawn){0};
    projectiles_remove_owned(world, seat);
}

void rules_on_away(World *world, uint16_t seat) {
    body_set_velocity(&world->pawns[seat].body, (Vec){0, 0});
    projectiles_remove_owned(world, seat);
}

// Bodies move last. So one index of them serves the whole tick, and each ends it with the velocity
// that it moved by.
void rules_step(World *world, bool predicted, Events *events) {
    tethers_update_frames(world);
    doors_slide(world);
    match_run_clock(&(Play){.world = world, .events = events}, predicted);
    if (!predicted) teams_balance(world);
    const Play play = {world, events, predicted || world->match.intermission_ticks > 0};
    bodies_index(world);
    pawns_respawn(&play);
    pickups_offer(&play);
    pawns_act(&play);
    creatures_act(world);
    bodies_jostle(&play);
    projectiles_fly(&play);
    tethers_swing(&play);
    bodies_move(world);
}
