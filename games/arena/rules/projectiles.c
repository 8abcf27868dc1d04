// Whether a projectile's flight ends, and what happens if so.
#include "games/arena/rules/play.h"

static bool can_be_hit(const World *world, Actor actor, uint16_t shooter) {
    return actor_in_play(world, actor) && !actor_is_ally(world, actor, shooter);
}

// A body that the move from `from` to `to` touches, or NO_ACTOR. A move is shorter than a body is
// wide, so any of them will do for the first, and a crowd need not be searched to its end.
static Actor body_in_the_way(const World *world, uint16_t owner, Vec from, Vec *to) {
    const Vec move = vec_sub(*to, from), middle = vec_midpoint(from, *to);
    for (GridWalk walk = grid_walk(flight_targets(world, owner), middle); walk.link;) {
        const GridItem *item = grid_next(&walk);
        if (!grid_item_touches(item, middle, PROJECTILE_SWEEP)) continue;
        if (item->id == owner || !can_be_hit(world, item->id, owner)) continue;
        const int64_t along = vec_dot(vec_sub(item->place, from), move);
        const int64_t whole = MAX(vec_dot(move, move), 1);
        const Vec nearest = vec_add(from, vec_scale(move, CLAMP(along, 0, whole), whole));
        if (!grid_item_touches(item, nearest, PROJECTILE_RADIUS)) continue;
        *to = nearest;
        return item->id;
    }
    return NO_ACTOR;
}

static void splash(const Play *play, const Projectile *projectile, Vec centre, Actor victim) {
    const World *world = play->world;
    const Vec place = body_place(actor_body(world, victim)), away = vec_sub(place, centre);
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
               .angle = vec_angle(away)});
}

// Whoever fired comes last, since they are not among their own side's targets.
static void explode(const Play *play, const Projectile *projectile, Vec centre) {
    const GridItem **found = arena_of(play->world)->cache->found;
    const Grid *grid = flight_targets(play->world, projectile->owner);
    const uint32_t count = grid_gather(grid, centre, SPLASH_RADIUS, found, grid->count);
    for (uint32_t i = 0; i < count; i++)
        if (found[i]->id != projectile->owner) splash(play, projectile, centre, found[i]->id);
    splash(play, projectile, centre, projectile->owner);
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
                           .angle = angle});
    const bool explodes = spec->splash_damage > 0;
    if (explodes || (victim == NO_ACTOR ? at_wall : actor_is_ball(victim)))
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
