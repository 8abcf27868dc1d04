// Health and ammunition that lie on the map, and come back a while after they are taken.
#include "games/arena/rules/play.h"

void pickups_reset(World *world) {
    const Arena *arena = arena_of(world);
    for (uint16_t i = 0; i < arena->pickup_count; i++)
        arena->pickups[i].respawn_ticks = wait_at(world, arena->pickups[i].marker, 0);
}

// A save may be older than an edit to the map, so the wait is capped at what the marker now allows.
void pickup_set_wait(World *world, uint16_t marker, int32_t ticks) {
    const Arena *arena = arena_of(world);
    for (Pickup *pickup = arena->pickups; pickup < arena->pickups + arena->pickup_count; pickup++)
        if (pickup->marker == marker)
            pickup->respawn_ticks =
                ticks <= 0 ? 0 : wait_at(world, marker, (uint16_t)MIN(ticks, PICKUP_RESPAWN_TICKS));
}

// Returns whether there was room for any of it.
static bool top_up(uint8_t *store, uint8_t amount, uint8_t most) {
    if (*store >= most) return false;
    *store = (uint8_t)MIN(*store + amount, most);
    return true;
}

static bool give(Pawn *pawn, const LevelObject *marker) {
    if (marker->class_index == CLASS_HEALTH)
        return top_up(&pawn->health, HEALTH_PICKUP_AMOUNT, PAWN_HEALTH_MAX);
    const Weapon weapon = pickup_weapon(marker);
    if (!top_up(&pawn->ammo[weapon], WEAPONS[weapon].ammo_in_pickup, WEAPONS[weapon].ammo_max))
        return false;
    pawn->found_weapon = (uint8_t)weapon;
    return true;
}

static void offer(const Play *play, Pickup *pickup) {
    World *world = play->world;
    const Arena *arena = arena_of(world);
    const Grid *grid = &arena->cache->bodies;
    const LevelObject *marker = &world->level->objects[pickup->marker];
    const Vec place = object_centre(marker);
    for (GridWalk walk = grid_walk(grid, place); walk.link;) {
        const GridItem *item = grid_next(&walk);
        if (!actor_is_pawn(item->id) || !grid_item_touches(item, place, PICKUP_RADIUS) ||
            !give(&arena->pawns[item->id], marker))
            continue;
        pickup->respawn_ticks = wait_at(world, pickup->marker, PICKUP_RESPAWN_TICKS);
        play_report(play, place,
                    (Event){.kind = EVENT_PICKUP,
                            .actor = item->id,
                            .target = NO_SEAT,
                            .object = pickup->marker,
                            .detail = marker->class_index});
        return;
    }
}

void pickups_offer(const Play *play) {
    const Arena *arena = arena_of(play->world);
    for (uint16_t i = 0; i < arena->pickup_count; i++) {
        Pickup *pickup = &arena->pickups[i];
        if (pickup->respawn_ticks == 0)
            offer(play, pickup);
        else if (pickup->respawn_ticks != WAIT_FOREVER)
            pickup->respawn_ticks--;
    }
}
