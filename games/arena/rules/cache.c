// What the rules derive from the level and the state: spatial indexes, the path field and the
// walls.

#include <assert.h>
#include <string.h>

#include "games/arena/rules/play.h"
#include "shared/base/memory.h"

enum { PREY_REACH = CREATURE_SIGHT + PAWN_RADIUS };
static_assert(SPAWN_SAFE_DISTANCE <= GRID_GATHER_REACHES * PREY_REACH &&
                  MAX((int)SPLASH_RADIUS, (int)SPAWN_CREATURE_DISTANCE) <=
                      GRID_GATHER_REACHES * 2 * PAWN_RADIUS,
              "a gather must be within its grid's limit");
static_assert(FIRST_WEIGHT + LEVEL_TETHER_ENDS_MAX <= NO_ACTOR, "every actor needs a number");
static_assert(PLAYERS_MAX * PROJECTILES_PER_SEAT <= UINT16_MAX, "every shot needs a number");

static uint8_t weight_of_object(const Arena *arena, int32_t object) {
    uint8_t index = 0;
    while (arena->weights[index].object != object)
        index++;
    return index;
}

// Ties each creature, pickup, door and weight to its object in the level.
static void populate(Arena *arena, const Level *level) {
    ArenaCache *cache = arena->cache;
    cache->spawns = NEW(uint16_t, level_count_objects(level, OBJECT_SPAWN));
    for (uint16_t i = 0; i < level->object_count; i++) {
        const LevelObject *object = &level->objects[i];
        if (object->class_index == OBJECT_SPAWN) cache->spawns[cache->spawn_count++] = i;
        if (object->class_index == CLASS_DOOR) arena->doors[arena->door_count++].object = i;
        if (object_is_tether_end(object)) arena->weights[arena->weight_count++].object = i;
        if (object_is_pickup(object)) arena->pickups[arena->pickup_count++].marker = i;
        if (object->class_index == CLASS_NEST)
            for (uint16_t n = 0; n < nest_size(object); n++)
                arena->creatures[arena->creature_count++].nest = i;
    }
    for (Weight *weight = arena->weights; weight < arena->weights + arena->weight_count; weight++) {
        const LevelObject *object = &level->objects[weight->object];
        weight->holder = object->class_index == CLASS_BALL
                             ? weight_of_object(arena, object->properties[BALL_HOLDER])
                             : NO_HOLDER;
    }
    assert(cache->spawn_count > 0);
}

// One bucket must list all that a body, a projectile or a pickup touches. The narrower it is, the
// fewer others it lists, so only a level with balls pays for their width.
static int32_t body_reach(const Arena *arena) {
    const int32_t widest = arena->weight_count > 0 ? BALL_RADIUS : PAWN_RADIUS;
    return widest + MAX(widest, MAX((int)PROJECTILE_SWEEP, (int)PICKUP_RADIUS));
}

void cache_create(World *world) {
    Arena *arena = arena_of(world);
    ArenaCache *cache = arena->cache = NEW(ArenaCache, 1);
    populate(arena, world->level);
    cache->constraints.dirty = true;

    const uint32_t actors_max =
        (uint32_t)world->players_max + arena->creature_count + arena->weight_count;
    cache->bodies = grid_create(world->level, actors_max, body_reach(arena));
    for (Team side = TEAM_BLUE; side < TEAM_COUNT; side++)
        cache->foes[side] = grid_create(world->level, actors_max, body_reach(arena));
    cache->prey = grid_create(world->level, world->players_max, PREY_REACH);
    cache->found = NEW(const GridItem *, actors_max);
    cache->thinkers = NEW(Thinker, arena->creature_count);
    cache->shortlist = NEW(uint16_t, projectiles_max(world));
    cache->eventful = NEW(uint64_t, projectiles_max(world) / 64 + 1);
    cache->search_room = search_room_create(MAX(actors_max, projectiles_max(world)),
                                            MAX(actors_max * CONTACTS_MAX, projectiles_max(world)));
    cache->pathfinder = pathfinder_create(world->level);
    cache->scent_field = path_field_create(world->level);
    const Walls walls = level_walls(world->level);
    cache->vicinity = vicinity_create(&walls, actors_max);
    doors_create(world);
    lag_compensation_create(world);
}

void cache_copy(World *to, const World *from) {
    path_field_copy(arena_of(to)->cache->scent_field, arena_of(from)->cache->scent_field);
    arena_of(to)->cache->scent_field_stale = arena_of(from)->cache->scent_field_stale;
    tethers_copy(to, from);
    doors_derive(to);
    lag_compensation_forget(to);
}

void cache_rebuild(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    doors_derive(world);
    lag_compensation_forget(world);
    cache->scent_field_stale = true;
    cache->constraints.dirty = true;
}

void cache_destroy(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    lag_compensation_destroy(world);
    grid_destroy(&cache->bodies);
    grid_destroy(&cache->prey);
    for (Team side = TEAM_BLUE; side < TEAM_COUNT; side++)
        grid_destroy(&cache->foes[side]);
    vicinity_destroy(&cache->vicinity);
    pathfinder_destroy(cache->pathfinder);
    path_field_destroy(cache->scent_field);
    memory_free(cache->solid);
    memory_free(cache->spawns);
    memory_free(cache->found);
    memory_free(cache->thinkers);
    memory_free(cache->shortlist);
    memory_free(cache->eventful);
    search_room_destroy(&cache->search_room);
    memory_free(cache);
}
