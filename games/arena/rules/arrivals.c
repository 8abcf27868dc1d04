// Pawns that come from elsewhere: another map, or another server.
#include <string.h>

#include "games/arena/rules/play.h"

// Many arrive at once, so spawns are dealt in turn rather than by which is safest.
static Cell arrival_cell(const World *world, uint8_t portal, uint32_t turn) {
    const Level *level = world->level;
    const ArenaCache *cache = arena_of(world)->cache;
    if (portal == NO_PORTAL || portal > level->portal_count)
        return object_cell(&level->objects[cache->spawns[turn % cache->spawn_count]]);
    const Portal *at = &level->portals[portal - 1];
    return (Cell){at->x_cell, at->y_cell};
}

void pawn_pack_inventory(const World *world, uint16_t seat, Inventory *inventory) {
    const Pawn *pawn = &arena_of(world)->pawns[seat];
    Kit kit = {pawn->health, pawn->weapon, {0}};
    memcpy(kit.ammo, pawn->ammo, sizeof kit.ammo);
    *inventory = kit_to_inventory(kit);
}

static void equip(Pawn *pawn, const Kit *kit) {
    if (kit->health == 0) return;
    pawn->health = (uint8_t)MIN(kit->health, PAWN_HEALTH_MAX);
    pawn->weapon = (uint8_t)MIN(kit->weapon, WEAPON_COUNT - 1);
    for (size_t weapon = 0; weapon < WEAPON_COUNT; weapon++)
        pawn->ammo[weapon] = (uint8_t)MIN(kit->ammo[weapon], WEAPONS[weapon].ammo_max);
}

// A player who brings nothing and names no place is spawned by the next step, somewhere safe.
void pawn_arrive(World *world, uint16_t seat, const Arrival *arrival) {
    const Kit kit = kit_from_inventory(arrival->inventory);
    const Vec spot = {PX(arrival->spot.x_px), PX(arrival->spot.y_px)};
    const bool has_spot =
        (spot.x > 0 || spot.y > 0) && !walls_solid(&world->walls, cell_at(spot).x, cell_at(spot).y);
    if (!has_spot && arrival->portal == NO_PORTAL && kit.health == 0) return;
    Pawn *pawn = &arena_of(world)->pawns[seat];
    pawn_revive(world, seat, arrival_cell(world, arrival->portal, world->tick));
    equip(pawn, &kit);
    if (has_spot) pawn->body = body_at(spot, (Vec){0, 0});
}

// A commit continues the match, so the pawn keeps its health and weapons.
void pawn_travel(World *to, const World *from, uint16_t seat, const Swap *swap) {
    pawn_revive(to, seat, arrival_cell(to, swap->portal, to->tick + seat));
    if (swap->kind != SWAP_COMMIT) return;
    Pawn *pawn = &arena_of(to)->pawns[seat];
    const Body body = pawn->body;
    *pawn = arena_of(from)->pawns[seat];
    pawn->body = body;
}
