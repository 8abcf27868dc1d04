// Pawns that come from elsewhere: another map, or another server.
#include <string.h>

#include "games/arena/rules/play.h"
#include "games/arena/rules/rules.h"

// Many arrive at once, so spawns are dealt in turn rather than by which is safest.
static Marker arrival_place(const World *world, uint8_t portal, uint32_t turn) {
    const Level *level = world->level;
    if (portal == NO_PORTAL || portal > level->portal_count)
        return level->markers[world->scratch->spawns[turn % world->scratch->spawn_count]];
    const Portal *at = &level->portals[portal - 1];
    return (Marker){.x_cell = at->x_cell, .y_cell = at->y_cell};
}

Kit rules_kit(const World *world, uint16_t seat) {
    const Pawn *pawn = &world->pawns[seat];
    Kit kit = {pawn->health, pawn->weapon, {0}};
    memcpy(kit.ammo, pawn->ammo, sizeof kit.ammo);
    return kit;
}

static void equip(Pawn *pawn, const Kit *kit) {
    if (kit->health == 0) return;
    pawn->health = (uint8_t)MIN(kit->health, PAWN_HEALTH_MAX);
    pawn->weapon = (uint8_t)MIN(kit->weapon, WEAPON_COUNT - 1);
    for (size_t weapon = 0; weapon < WEAPON_COUNT; weapon++)
        pawn->ammo[weapon] = (uint8_t)MIN(kit->ammo[weapon], WEAPONS[weapon].ammo_max);
}

// Anyone else is spawned by the tick, somewhere safe.
void rules_on_join(World *world, const TickCommand *join) {
    teams_enlist(world, join->seat, join->team);
    world->pawns[join->seat].grace_ticks = join->bot ? 0 : GRACE_TICKS;
    const Vec spot = {PX(join->spot.x_px), PX(join->spot.y_px)};
    const bool has_spot =
        (spot.x > 0 || spot.y > 0) && !walls_solid(&world->walls, cell_at(spot).x, cell_at(spot).y);
    if (!has_spot && join->portal == NO_PORTAL && join->kit.health == 0) return;
    const Marker place = arrival_place(world, join->portal, world->tick);
    pawn_revive(world, join->seat, &place);
    equip(&world->pawns[join->seat], &join->kit);
    if (has_spot) world->pawns[join->seat].body = body_at(spot, (Vec){0, 0});
}

void rules_travel(World *to, const World *from, const Swap *swap) {
    const bool same_match = swap->kind == SWAP_COMMIT;
    if (same_match)
        to->match = from->match;
    else
        to->match.number = from->match.number + 1;
    if (to->level->has_mode) to->match.mode = (uint8_t)to->level->mode;
    if (to->match.mode != from->match.mode)
        for (uint16_t seat = 0; seat < to->seat_count; seat++)
            to->players[seat].team = TEAM_NONE;

    for (uint16_t seat = 0; seat < to->seat_count; seat++) {
        Player *player = &to->players[seat];
        const Pawn *before = &from->pawns[seat];
        if (!player->present) continue;
        if (player->team == TEAM_NONE) teams_enlist(to, seat, TEAM_NONE);
        const Marker place = arrival_place(to, swap->portal, to->tick + seat);
        Pawn *pawn = &to->pawns[seat];
        pawn_revive(to, seat, &place);
        if (same_match) {
            const Body body = pawn->body;
            *pawn = *before;
            pawn->body = body;
        } else {
            player->standing = standing_in_next_match(player->standing);
        }
    }
}
