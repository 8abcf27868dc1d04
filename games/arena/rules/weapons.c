// Choosing a weapon and firing it.
#include "games/arena/rules/play.h"

static bool needs_ammo(Weapon weapon) { return WEAPONS[weapon].ammo_max > 0; }

static Weapon weapon_in_hand(const Pawn *pawn, const ArenaInput *input) {
    const Weapon wanted = input->weapon;
    return !needs_ammo(wanted) || pawn->ammo[wanted] > 0 ? wanted : WEAPON_PULSE;
}

static void launch(World *world, uint16_t seat, Weapon weapon, Vec muzzle, Random *spread) {
    Arena *arena = arena_of(world);
    if (arena->projectile_count == projectiles_max(world)) return;
    const WeaponSpec *spec = &WEAPONS[weapon];
    const int32_t angle =
        arena_input(world, seat)->aim + random_between(spread, -spec->aim_spread, spec->aim_spread);
    const int32_t speed =
        spec->speed + random_between(spread, -spec->speed_spread, spec->speed_spread);
    arena->projectiles[arena->projectile_count++] = (Projectile){
        .body = body_at(muzzle, vec_from_angle(angle, speed)),
        .owner = seat,
        .weapon = (uint8_t)weapon,
        .life_ticks = spec->life_ticks,
    };
}

void weapons_use(const Play *play, uint16_t seat) {
    const Arena *arena = arena_of(play->world);
    Pawn *pawn = &arena->pawns[seat];
    const ArenaInput *input = arena_input(play->world, seat);
    const Weapon weapon = weapon_in_hand(pawn, input);
    pawn->weapon = (uint8_t)weapon;
    if (!input->fire || pawn->reload_ticks > 0) return;

    const WeaponSpec *spec = &WEAPONS[weapon];
    const Vec facing = vec_from_angle(input->aim, FIXED_ONE);
    const Vec place = body_place(&pawn->body);
    Vec muzzle = vec_add(place, vec_scale(facing, MUZZLE_DISTANCE, FIXED_ONE));
    // A pawn overlaps a wall for a tick if a door has shut on it, or if it joined there.
    if (vicinity_has_wall(&arena->cache->vicinity, place))
        walls_clip(&play->world->walls, place, &muzzle);
    // The spread depends on nothing that other players do, so a client predicts its shots exactly.
    Random spread = {(uint64_t)play->world->tick * PLAYERS_MAX + seat};
    for (uint8_t pellet = 0; pellet < spec->pellets; pellet++)
        launch(play->world, seat, weapon, muzzle, &spread);
    body_push(&pawn->body, vec_scale(facing, -spec->recoil, FIXED_ONE));
    if (needs_ammo(weapon)) pawn->ammo[weapon]--;
    pawn->reload_ticks = spec->reload_ticks;
    pawn->shield_ticks = 0;
    play_report(play, muzzle,
                (Event){.kind = EVENT_SHOT,
                        .actor = seat,
                        .target = NO_SEAT,
                        .angle = input->aim,
                        .detail = pawn->weapon});
}
