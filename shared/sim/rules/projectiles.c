// A projectile's flight, and what happens at its end.
#include "shared/sim/rules/play.h"

static bool can_be_hit(const World *world, Actor actor, uint16_t shooter) {
    return actor_in_play(world, actor) && !actor_is_ally(world, actor, shooter);
}

// A body that the move from `from` to `to` touches, or NO_ACTOR. A move is shorter than a body is
// wide, so any of them will do for the first, and a crowd need not be searched to its end.
static Actor body_in_the_way(const World *world, uint16_t owner, Vec from, Vec *to) {
    const Grid *grid = &world->scratch->bodies;
    const Vec move = vec_sub(*to, from), middle = vec_midpoint(from, *to);
    for (GridLink link = grid_first(grid, middle); link; link = grid_next(grid, link)) {
        const GridItem *item = grid_item(grid, link);
        if (!vec_within(vec_sub(item->place, middle), item->radius_subpx + PROJECTILE_SWEEP))
            continue;
        if (item->id == owner || !can_be_hit(world, item->id, owner)) continue;
        const int64_t along = vec_dot(vec_sub(item->place, from), move);
        const int64_t whole = MAX(vec_dot(move, move), 1);
        const Vec nearest = vec_add(from, vec_scale(move, CLAMP(along, 0, whole), whole));
        if (!vec_within(vec_sub(item->place, nearest), item->radius_subpx + PROJECTILE_RADIUS))
            continue;
        *to = nearest;
        return item->id;
    }
    return NO_ACTOR;
}

static void explode(const Play *play, const Projectile *projectile, Vec centre) {
    const World *world = play->world;
    const GridItem **found = world->scratch->found;
    const Grid *grid = &world->scratch->bodies;
    const uint32_t count = grid_gather(grid, centre, SPLASH_RADIUS, found, grid->count);
    for (uint32_t i = 0; i < count; i++) {
        const Actor victim = found[i]->id;
        if (!can_be_hit(world, victim, projectile->owner) ||
            walls_between(&world->walls, centre, found[i]->place))
            continue;
        const Vec away = vec_sub(found[i]->place, centre);
        const int32_t depth = SPLASH_RADIUS - MAX(vec_length(away) - actor_radius(victim), 0);
        const int32_t damage = WEAPONS[projectile->weapon].splash_damage * depth / SPLASH_RADIUS;
        damage_deal(play, victim,
                    (Blow){.attacker = projectile->owner,
                           .weapon = projectile->weapon,
                           .damage = victim == projectile->owner
                                         ? damage * SPLASH_SELF_PERCENT / 100
                                         : damage,
                           .knockback = SPLASH_KNOCKBACK * depth / SPLASH_RADIUS,
                           .angle = vec_angle(away)});
    }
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
                    (WorldEvent){.kind = explodes ? EVENT_EXPLOSION : EVENT_IMPACT,
                                 .actor = projectile->owner,
                                 .target = NO_SEAT,
                                 .angle = angle,
                                 .detail = projectile->weapon});
    if (explodes) explode(play, projectile, place);
}

// Returns whether the move that it has just made was its last.
static bool meets_its_end(const Play *play, const Projectile *projectile) {
    Vec to = body_place(&projectile->body);
    const Vec from = vec_sub(to, body_velocity(&projectile->body));
    const bool at_wall = walls_clip(&play->world->walls, from, &to);
    const Actor victim = body_in_the_way(play->world, projectile->owner, from, &to);
    if (!at_wall && victim == NO_ACTOR && projectile->life_ticks > 0) return false;
    end_flight(play, projectile, to, victim, at_wall);
    return true;
}

// Moves them all, and marks the few that are near a wall, a body or the end of their range.
static void advance(World *world) {
    // Local copies, which the compiler knows that the stores in the loop leave alone.
    const Walls walls = world->walls;
    const Grid bodies = world->scratch->bodies;
    Search search = world->scratch->search;
    bool *eventful = world->scratch->eventful;
    Projectile *projectile = world->projectiles;
    for (uint32_t i = 0, count = world->projectile_count; i < count; i++, projectile++) {
        const Vec from = body_place(&projectile->body);
        const Vec to = vec_add(from, body_velocity(&projectile->body));
        projectile->body.x_subpx = to.x;
        projectile->body.y_subpx = to.y;
        projectile->life_ticks--;
        search_add(&search, &bodies,
                   (Probe){.place = vec_midpoint(from, to),
                           .radius_subpx = PROJECTILE_SWEEP,
                           .tag = (uint16_t)i,
                           .ignored_id = projectile->owner,
                           .quota = 1});
        eventful[i] = walls_touch_box(&walls, from, to) | (projectile->life_ticks == 0);
    }
    const uint32_t contact_count = search_run(&search, &world->scratch->bodies);
    for (uint32_t i = 0; i < contact_count; i++)
        eventful[search.contacts[i].tag] = true;
}

static void remove_projectile(World *world, uint32_t index) {
    world->projectiles[index] = world->projectiles[--world->projectile_count];
}

// Backwards, so that the one that fills a gap has already had its turn.
void projectiles_fly(const Play *play) {
    World *world = play->world;
    advance(world);
    const bool *eventful = world->scratch->eventful;
    for (uint32_t i = world->projectile_count; i-- > 0;)
        if (eventful[i] && meets_its_end(play, &world->projectiles[i])) remove_projectile(world, i);
}

void projectiles_remove_in(World *world, Area area) {
    for (uint32_t i = world->projectile_count; i-- > 0;)
        if (body_is_in(&world->projectiles[i].body, area)) remove_projectile(world, i);
}

void projectiles_remove_owned(World *world, uint16_t seat) {
    for (uint32_t i = world->projectile_count; i-- > 0;)
        if (world->projectiles[i].owner == seat) remove_projectile(world, i);
}
