// Whether a projectile's flight ends, and what happens if so.
#include "games/arena/rules/play.h"

static bool can_be_hit(const World *world, Actor actor, uint16_t shooter) {
    return actor_in_play(world, actor) && !actor_is_ally(world, actor, shooter);
}

static uint8_t view_lag_ticks(const World *world, uint16_t seat) {
    return arena_input(world, seat)->view_lag_ticks;
}

// Whether the move from `from` to `to` touches a circle that moves by `drift` in the same time. If
// so, `to` becomes the place where the two are nearest.
static bool touches(Vec from, Vec *to, Vec centre, Vec drift, int32_t radius) {
    const Vec move = vec_sub(*to, from), closing = vec_sub(move, drift),
              gap = vec_sub(centre, from);
    const int64_t whole = MAX(vec_dot(closing, closing), 1);
    const int64_t along = CLAMP(vec_dot(gap, closing), 0, whole);
    if (!vec_within(vec_sub(gap, vec_scale(closing, along, whole)), radius + PROJECTILE_RADIUS))
        return false;
    *to = vec_add(from, vec_scale(move, along, whole));
    return true;
}

// A pawn that the move touches as the shot's owner saw it, or NO_ACTOR.
static Actor seen_pawn_in_the_way(const World *world, uint16_t owner, Vec from, Vec *to) {
    const Grid *seen = &arena_of(world)->cache->seen_pawns[owner]->grid;
    const Vec middle = vec_midpoint(from, *to);
    for (GridWalk walk = grid_walk(seen, middle); walk.link;) {
        const GridItem *item = grid_next(&walk);
        if (!grid_item_touches(item, middle, PROJECTILE_SWEEP)) continue;
        const uint16_t seat = item->id;
        Body past;
        if (seat != owner && can_be_hit(world, seat, owner) &&
            history_rewind(world, seat, view_lag_ticks(world, owner), &past) &&
            touches(from, to, body_last_place(&past), body_velocity(&past), PAWN_RADIUS))
            return seat;
    }
    return NO_ACTOR;
}

// A body that the move from `from` to `to` touches, or NO_ACTOR. A move is shorter than a body is
// wide, so any of them will do for the first, and a crowd need not be searched to its end.
static Actor body_in_the_way(const World *world, uint16_t owner, Vec from, Vec *to) {
    const bool rewinds = view_lag_ticks(world, owner) > 0;
    const Vec middle = vec_midpoint(from, *to);
    for (GridWalk walk = grid_walk(flight_targets(world, owner), middle); walk.link;) {
        const GridItem *item = grid_next(&walk);
        if (!grid_item_touches(item, middle, PROJECTILE_SWEEP) ||
            (rewinds && actor_is_pawn(item->id)))
            continue;
        if (item->id != owner && can_be_hit(world, item->id, owner) &&
            touches(from, to, item->place, (Vec){0, 0}, item->radius_subpx))
            return item->id;
    }
    return rewinds ? seen_pawn_in_the_way(world, owner, from, to) : NO_ACTOR;
}

static uint8_t age_ticks(const Projectile *projectile) {
    return (uint8_t)MAX(WEAPONS[projectile->weapon].life_ticks - projectile->life_ticks - 1, 0);
}

static void splash(const Play *play, const Projectile *projectile, Vec centre, Actor victim,
                   Vec place) {
    const World *world = play->world;
    const Vec away = vec_sub(place, centre);
    if (!can_be_hit(world, victim, projectile->owner) || !vec_within(away, SPLASH_RADIUS) ||
        walls_between(&world->walls, centre, place))
        return;
    const int32_t depth = SPLASH_RADIUS - MAX(vec_length(away) - actor_radius(victim), 0);
    const int32_t damage = WEAPONS[projectile->weapon].splash_damage * depth / SPLASH_RADIUS;
    damage_deal(
        play, victim,
        (Blow){.attacker = projectile->owner,
               .weapon = projectile->weapon,
               .damage = victim == projectile->owner ? damage * SPLASH_SELF_PERCENT / 100 : damage,
               .knockback = SPLASH_KNOCKBACK * depth / SPLASH_RADIUS,
               .angle = vec_angle(away),
               .age_ticks = age_ticks(projectile)});
}

// Whoever fired comes last, since they are not among their own side's targets.
static void explode(const Play *play, const Projectile *projectile, Vec centre) {
    const World *world = play->world;
    const uint16_t owner = projectile->owner;
    const Grid *grid = flight_targets(world, owner),
               *seen = view_lag_ticks(world, owner) > 0
                           ? &arena_of(world)->cache->seen_pawns[owner]->grid
                           : NULL;
    const GridItem **found = arena_of(world)->cache->found;
    uint32_t count = grid_gather(grid, centre, SPLASH_RADIUS, found, grid->count);
    for (uint32_t i = 0; i < count; i++)
        if (found[i]->id != owner && !(seen && actor_is_pawn(found[i]->id)))
            splash(play, projectile, centre, found[i]->id, found[i]->place);
    count =
        seen ? grid_gather(seen, centre, SPLASH_RADIUS + BODY_SPEED_MAX, found, seen->count) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Body past;
        if (found[i]->id != owner &&
            history_rewind(world, found[i]->id, view_lag_ticks(world, owner), &past))
            splash(play, projectile, centre, found[i]->id, body_place(&past));
    }
    splash(play, projectile, centre, owner, body_place(actor_body(world, owner)));
}

static void end_flight(const Play *play, const Projectile *projectile, Vec place, Actor victim,
                       bool at_wall) {
    const WeaponSpec *spec = &WEAPONS[projectile->weapon];
    const uint16_t angle = vec_angle(body_velocity(&projectile->body));
    if (victim != NO_ACTOR)
        damage_deal(play, victim,
                    (Blow){.attacker = projectile->owner,
                           .weapon = projectile->weapon,
                           .damage = spec->damage,
                           .knockback = spec->knockback,
                           .angle = angle,
                           .age_ticks = age_ticks(projectile)});
    const bool explodes = spec->splash_damage > 0;
    // A prediction reports no hit, so the shooter gets a spark until the server confirms it.
    if (explodes || (victim == NO_ACTOR ? at_wall : actor_is_ball(victim) || play->predicted))
        play_report(play, place,
                    (Event){.kind = explodes ? EVENT_EXPLOSION : EVENT_IMPACT,
                            .actor = projectile->owner,
                            .target = NO_SEAT,
                            .angle = angle,
                            .detail = projectile->weapon});
    if (explodes) explode(play, projectile, place);
}

// Returns whether the move that it has just made was its last.
static bool meets_its_end(const Play *play, const Projectile *projectile) {
    Vec to = body_place(&projectile->body);
    const Vec from = body_last_place(&projectile->body);
    const bool at_wall =
        vicinity_has_wall(&arena_of(play->world)->cache->vicinity, vec_midpoint(from, to)) &&
        walls_clip(&play->world->walls, from, &to);
    const Actor victim = body_in_the_way(play->world, projectile->owner, from, &to);
    if (!at_wall && victim == NO_ACTOR && projectile->life_ticks > 0) return false;
    end_flight(play, projectile, to, victim, at_wall);
    return true;
}

static void remove_projectile(World *world, uint32_t index) {
    Arena *arena = arena_of(world);
    arena->projectiles[index] = arena->projectiles[--arena->projectile_count];
}

// Backwards, so that the one that fills a gap has already had its turn.
void projectiles_fly(const Play *play) {
    World *world = play->world;
    const Arena *arena = arena_of(world);
    const uint16_t *listed = arena->cache->shortlist;
    for (size_t i = flight_advance(world); i-- > 0;)
        if (meets_its_end(play, &arena->projectiles[listed[i]]))
            remove_projectile(world, listed[i]);
}

void projectiles_remove_in(World *world, Area area) {
    const Arena *arena = arena_of(world);
    for (uint32_t i = arena->projectile_count; i-- > 0;)
        if (body_is_in(&arena->projectiles[i].body, area)) remove_projectile(world, i);
}

void projectiles_remove_owned(World *world, uint16_t seat) {
    const Arena *arena = arena_of(world);
    for (uint32_t i = arena->projectile_count; i-- > 0;)
        if (arena->projectiles[i].owner == seat) remove_projectile(world, i);
}
