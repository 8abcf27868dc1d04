// A bot that plays to win, within a person's limits: it sees only what no wall hides, takes a
// moment to react, turns its aim at a bounded speed, and misses.
#include "games/arena/bots/mind.h"
#include "shared/geometry/walls.h"
#include "shared/sim/history.h"

enum {
    SIGHT = PX(448),
    CLOSE = PX(160),
    CREATURE_NOTICE = PX(240),
    LOOK_TICKS_MIN = 8,
    LOOK_TICKS_MAX = 16,
    CENSUS_TICKS = 4, // How old the index of actors may get.
    REACTION_TICKS_MIN = 10,
    REACTION_TICKS_MAX = 22,
    TURN_MAX = AIM_STEPS / 36,
    AIM_ERROR_MAX = AIM_STEPS / 48,
    FIRE_CONE = AIM_STEPS / 20,
    STRAFE_TICKS_MIN = 25,
    STRAFE_TICKS_MAX = 80,
    WALL_FEELER = PX(48),
    WEAK_HEALTH = 35,
};

// The distance at which it likes to fight with each weapon.
static const int32_t RANGES[] = {
    [WEAPON_PULSE] = PX(220), [WEAPON_SCATTER] = PX(90), [WEAPON_ROCKET] = PX(260)};
ASSERT_ROW_PER_WEAPON(RANGES);

// One index serves every bot, so a thousand of them do not each search a thousand players.
static void take_census(ArenaBots *bots, const World *world) {
    if (bots->actors.count > 0 && world->tick - bots->actors_tick < CENSUS_TICKS) return;
    bots->actors_tick = world->tick;
    actors_index(world, &bots->actors);
}

// Whether it is worth a fight of its own, rather than a shot in passing.
static bool is_quarry(const World *world, Actor actor) {
    return actor_is_pawn(actor) || world->match.mode == MODE_COOP;
}

// The best target within a radius: near before far, and a player before a creature.
static Actor pick_target(const ArenaBots *bots, const World *world, uint16_t seat, int32_t radius) {
    const Vec place = body_place(&arena_of(world)->pawns[seat].body);
    const GridItem *near[48];
    const uint32_t count = grid_gather(&bots->actors, place, radius, near, COUNT_OF(near));
    Actor best = NO_ACTOR;
    int32_t best_cost = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const Actor actor = near[i]->id;
        if (actor == seat || actor_is_ally(world, actor, seat)) continue;
        int32_t cost = vec_length(vec_sub(near[i]->place, place));
        if (!is_quarry(world, actor) && cost > CREATURE_NOTICE) continue;
        if (!actor_is_pawn(actor)) cost *= 4;
        if (actor == bots->minds[seat].target) cost /= 2; // Or it would dither between two.
        if (cost >= best_cost || walls_between(&world->walls, place, near[i]->place)) continue;
        best = actor;
        best_cost = cost;
    }
    return best;
}

static Weapon choose_weapon(const Pawn *pawn, Actor target, int32_t distance) {
    if (distance < CLOSE && pawn->ammo[WEAPON_SCATTER] > 0 &&
        (actor_is_pawn(target) ||
         pawn->ammo[WEAPON_SCATTER] > WEAPONS[WEAPON_SCATTER].ammo_at_spawn))
        return WEAPON_SCATTER;
    if (actor_is_pawn(target) && distance > 3 * SPLASH_RADIUS / 2 && distance < 2 * CLOSE &&
        pawn->ammo[WEAPON_ROCKET] > 0)
        return WEAPON_ROCKET;
    return WEAPON_PULSE;
}

static void look_around(ArenaBots *bots, Mind *mind, const World *world, uint16_t seat) {
    take_census(bots, world);
    // Near first, since in a throng the wide search sees only a sample.
    Actor target = pick_target(bots, world, seat, CLOSE);
    if (!actor_is_pawn(target)) {
        const Actor farther = pick_target(bots, world, seat, SIGHT);
        if (farther != NO_ACTOR) target = farther;
    }
    if (mind->target == NO_ACTOR)
        mind->reaction_ticks =
            random_between(&mind->random, REACTION_TICKS_MIN, REACTION_TICKS_MAX);
    mind->target = target;
    if (target == NO_ACTOR) return;
    const Pawn *pawn = &arena_of(world)->pawns[seat];
    const Vec offset = vec_sub(body_place(actor_body(world, target)), body_place(&pawn->body));
    mind->weapon = choose_weapon(pawn, target, vec_length(offset));
    mind->aim_error = random_between(&mind->random, -AIM_ERROR_MAX, AIM_ERROR_MAX);
}

// Like a hand: quickly while far off the mark, and gently near it.
static void turn_aim(Mind *mind, int32_t wanted) {
    const int32_t turn = (abs(angle_between(mind->aim, wanted)) + 2) / 3;
    mind->aim = angle_turned_towards(mind->aim, wanted, MIN(turn, TURN_MAX));
}

// Circles the target, drifting in or out towards its weapon's range, and turns back at walls.
static uint16_t strafe(Mind *mind, const World *world, const Pawn *pawn, Vec offset) {
    if (mind_timer(mind, &mind->strafe_ticks, STRAFE_TICKS_MIN, STRAFE_TICKS_MAX))
        mind->strafe_side = mind_one_in(mind, 2) ? -1 : 1;
    const int32_t too_far = vec_length(offset) - RANGES[pawn->weapon];
    const int32_t inwards = CLAMP(too_far, -CLOSE, CLOSE) * (QUARTER_TURN * 3 / 4) / CLOSE;
    const uint16_t angle =
        angle_wrap(vec_angle(offset) + mind->strafe_side * (QUARTER_TURN - inwards));
    const Vec place = body_place(&pawn->body);
    if (walls_between(&world->walls, place, vec_add(place, vec_from_angle(angle, WALL_FEELER))) &&
        mind_one_in(mind, 4))
        mind->strafe_side = -mind->strafe_side;
    return angle;
}

// A client's bot has a view lag as a person does, so it must aim at where pawns were.
static Body body_as_seen(const World *world, uint16_t seat, Actor actor) {
    const uint8_t lag_ticks = arena_input(world, seat)->view_lag_ticks;
    if (lag_ticks == 0 || !actor_is_pawn(actor)) return *actor_body(world, actor);
    const Vec place = history_place_before(world, actor, lag_ticks);
    return body_at(place, vec_sub(place, history_place_before(world, actor, lag_ticks + 1u)));
}

static ArenaInput fight(ArenaBots *bots, Mind *mind, const World *world, uint16_t seat) {
    const Pawn *pawn = &arena_of(world)->pawns[seat];
    const Body seen = body_as_seen(world, seat, mind->target), *target = &seen;
    const Vec place = body_place(&pawn->body), offset = vec_sub(body_place(target), place);
    // It leads by less than the shot's whole flight, since targets seldom hold their course.
    const Vec lead = vec_scale(body_velocity(target), 3 * (int64_t)vec_length(offset),
                               4 * WEAPONS[pawn->weapon].speed);
    const int32_t wanted = vec_angle(vec_add(offset, lead)) + mind->aim_error;
    turn_aim(mind, wanted);

    // A weak bot fights while it runs for health.
    const bool duels = is_quarry(world, mind->target) && pawn->health > WEAK_HEALTH;
    const uint16_t angle =
        duels ? strafe(mind, world, pawn, offset) : legs_roam(bots, mind, world, pawn);
    const bool blast_too_near =
        mind->weapon == WEAPON_ROCKET &&
        walls_between(&world->walls, place,
                      vec_add(place, vec_from_angle(mind->aim, SPLASH_RADIUS)));
    ArenaInput input = {.move = legs_move(mind, pawn, angle)};
    input.fire = abs(angle_between(mind->aim, wanted)) < FIRE_CONE && !blast_too_near;
    input.dash = pawn->dash_cooldown_ticks == 0 && mind_one_in(mind, pawn->hurt_ticks ? 16 : 200);
    return input;
}

static ArenaInput explore(ArenaBots *bots, Mind *mind, const World *world, const Pawn *pawn) {
    const uint16_t angle = legs_roam(bots, mind, world, pawn);
    turn_aim(mind, angle);
    ArenaInput input = {.move = legs_move(mind, pawn, angle)};
    input.dash = pawn->dash_cooldown_ticks == 0 && mind_one_in(mind, 400);
    return input;
}

ArenaInput fighter_think(ArenaBots *bots, Mind *mind, const World *world, uint16_t seat) {
    const Pawn *pawn = &arena_of(world)->pawns[seat];
    const Actor old_target = mind->target;
    if (mind_timer(mind, &mind->look_ticks, LOOK_TICKS_MIN, LOOK_TICKS_MAX))
        look_around(bots, mind, world, seat);
    // A fight that leaves it weak changes what it wants, so it chooses again where to go.
    if (old_target != mind->target && pawn->health <= WEAK_HEALTH) mind->route = NO_ROUTE;
    if (mind->reaction_ticks > 0) mind->reaction_ticks--;
    const bool engaged = mind->target != NO_ACTOR && mind->reaction_ticks == 0 &&
                         actor_in_play(world, mind->target) && world->match.intermission_ticks == 0;
    return engaged ? fight(bots, mind, world, seat) : explore(bots, mind, world, pawn);
}
