// The swarms. A creature runs at a pawn that it sees, follows a scent round walls to one that it
// does not, and otherwise roams about its nest.
#include "games/arena/rules/play.h"

// They start dead with no wait, so each hatches on its first turn.
void creatures_reset(World *world) {
    const Arena *arena = arena_of(world);
    for (uint16_t i = 0; i < arena->creature_count; i++) {
        const uint16_t nest = arena->creatures[i].nest;
        arena->creatures[i] = (Creature){.nest = nest, .respawn_ticks = wait_at(world, nest, 0)};
    }
}

static bool is_noticed(const Pawn *pawn) {
    return pawn->grace_ticks == 0 && pawn->unnoticed_ticks == 0;
}

static void spread_scents(World *world) {
    const Arena *arena = arena_of(world);
    ArenaCache *cache = arena->cache;
    cache->scent_field_stale = false;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Scent *scent = &arena->scents[seat];
        if (scent->fresh)
            pathfinder_add_goal(cache->pathfinder, (Cell){scent->x_cell, scent->y_cell});
    }
    pathfinder_spread(cache->pathfinder, cache->scent_field,
                      world->match.mode == MODE_COOP ? COOP_SCENT_RADIUS_CELLS
                                                     : SCENT_RADIUS_CELLS);
}

static void renew_scents(World *world) {
    const Arena *arena = arena_of(world);
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Cell cell = cell_at(body_place(&arena->pawns[seat].body));
        const bool fresh = actor_in_play(world, seat) && is_noticed(&arena->pawns[seat]);
        arena->scents[seat] = (Scent){(uint16_t)cell.x, (uint16_t)cell.y, fresh};
    }
    arena->cache->scent_field_stale = true;
}

static Thinker *thinkers_end(const ArenaCache *cache) {
    return cache->thinkers + cache->thinker_count;
}

static_assert(CREATURE_SIGHT + PAWN_RADIUS < 6 * WALL_VICINITY_SUBPX,
              "the middles of its thirds must cover a line of sight");

static bool is_hidden(const World *world, Vec eye, Vec place) {
    const Vicinity *vicinity = &arena_of(world)->cache->vicinity;
    const Vec middle = vec_midpoint(eye, place), third = vec_scale(vec_sub(place, eye), 1, 3);
    const int walls_near = vicinity_has_wall(vicinity, vec_sub(middle, third)) +
                           vicinity_has_wall(vicinity, middle) +
                           vicinity_has_wall(vicinity, vec_add(middle, third));
    return walls_near > 0 && walls_between(&world->walls, eye, place);
}

static void chase_if_seen(const World *world, Thinker *thinker) {
    const Vec place = body_place(&thinker->creature->body);
    const GridItem *prey = thinker->prey;
    if (!is_noticed(&arena_of(world)->pawns[prey->id]) || is_hidden(world, place, prey->place))
        return;
    thinker->creature->hunting = true;
    thinker->lead = vec_sub(prey->place, place);
}

// Each thinker goes for the nearest pawn within range of its sight, unless a wall hides it.
static void look_for_prey(const World *world) {
    const ArenaCache *cache = arena_of(world)->cache;
    Search search = search_begin(&cache->search_room, &cache->prey);
    for (Thinker *thinker = cache->thinkers, *end = thinkers_end(cache); thinker < end; thinker++) {
        thinker->prey = NULL;
        search_add(&search, (Probe){.place = body_place(&thinker->creature->body),
                                    .radius_subpx = CREATURE_SIGHT,
                                    .ignored_id = NO_ACTOR,
                                    .quota = CONTACTS_MAX});
    }
    const Contact *end = search.room.contacts + search_run(search);
    for (const Contact *seen = search.room.contacts; seen < end; seen++) {
        const Vec place = search.room.probes[seen->probe].place;
        const GridItem *pawn = &search.grid.items[seen->item],
                       **nearest = &cache->thinkers[seen->probe].prey;
        if (!*nearest ||
            distance_squared(place, pawn->place) < distance_squared(place, (*nearest)->place))
            *nearest = pawn;
    }
    for (const Contact *seen = search.room.contacts; seen < end; seen++) {
        Thinker *thinker = &cache->thinkers[seen->probe];
        if (thinker->prey == &search.grid.items[seen->item]) chase_if_seen(world, thinker);
    }
}

static void follow_scent(const PathField *field, Thinker *thinker) {
    const Vec place = body_place(&thinker->creature->body);
    Cell cell = cell_at(place);
    thinker->creature->hunting = path_field_step(field, &cell);
    thinker->lead = vec_sub(cell_centre(cell), place);
}

static void roam(World *world, Creature *creature) {
    const Vec nest = object_centre(&world->level->objects[creature->nest]);
    const Vec home = vec_sub(nest, body_place(&creature->body));
    int32_t heading = creature->heading;
    // The pull is weaker than the wobble, so that one behind a wall does not press at it for ever.
    if (!vec_within(home, CREATURE_ROAM_DISTANCE))
        heading = angle_turned_towards(heading, vec_angle(home), CREATURE_WOBBLE / 4);
    heading += random_between(&world->random, -CREATURE_WOBBLE, CREATURE_WOBBLE);
    creature->heading = angle_wrap(heading);
}

static void turn(World *world, Creature *creature, uint16_t bearing) {
    count_down(&creature->hurt_ticks, CREATURE_THINK_TICKS);
    count_down(&creature->bite_ticks, CREATURE_THINK_TICKS);
    if (creature->hunting)
        creature->heading = angle_turned_towards(creature->heading, bearing, CREATURE_TURN_MAX);
    else
        roam(world, creature);
}

static void run(Creature *creature) {
    const int32_t speed = creature->hunting ? CREATURE_HUNT_SPEED : CREATURE_ROAM_SPEED;
    body_steer(&creature->body, vec_from_angle(creature->heading, speed), CREATURE_GRIP_PERCENT);
}

static void hatch(World *world, Creature *creature, Actor actor) {
    *creature = (Creature){.nest = creature->nest, .health = CREATURE_HEALTH};
    creature->heading = (uint16_t)random_below(&world->random, AIM_STEPS);
    bodies_place(world, actor, object_cell(&world->level->objects[creature->nest]));
    bodies_admit(world, actor);
}

// Creatures take turns, so that every tick costs the same. The dead use theirs to come back.
static void call_thinkers(World *world) {
    const Arena *arena = arena_of(world);
    Thinker *next = arena->cache->thinkers;
    Creature *creatures = arena->creatures;
    for (size_t i = world->tick % CREATURE_THINK_TICKS, count = arena->creature_count; i < count;
         i += CREATURE_THINK_TICKS) {
        Creature *creature = &creatures[i];
        const Actor actor = (Actor)(FIRST_CREATURE + i);
        if (creature->health > 0) {
            next->creature = creature;
            next++->actor = actor;
        } else if (creature->respawn_ticks <= CREATURE_THINK_TICKS) {
            hatch(world, creature, actor);
        } else if (creature->respawn_ticks != WAIT_FOREVER) {
            creature->respawn_ticks -= CREATURE_THINK_TICKS;
        }
    }
    arena->cache->thinker_count = (uint32_t)(next - arena->cache->thinkers);
}

void creatures_act(World *world) {
    const Arena *arena = arena_of(world);
    if (world->tick % SCENT_PERIOD_TICKS == 0) renew_scents(world);
    ArenaCache *cache = arena->cache;
    if (cache->scent_field_stale && arena->creature_count > 0) spread_scents(world);
    call_thinkers(world);
    // A loop for each stage, since a processor overlaps many short turns but few long ones.
    Thinker *first = cache->thinkers, *end = thinkers_end(cache);
    for (Thinker *thinker = first; thinker < end; thinker++)
        follow_scent(cache->scent_field, thinker);
    look_for_prey(world);
    for (Thinker *thinker = first; thinker < end; thinker++)
        thinker->bearing = vec_angle(thinker->lead);
    for (const Thinker *thinker = first; thinker < end; thinker++)
        turn(world, thinker->creature, thinker->bearing);
    for (const Thinker *thinker = first; thinker < end; thinker++)
        run(thinker->creature);
}

void creature_touch(const Play *play, Actor actor, uint16_t seat) {
    const World *world = play->world;
    Creature *creature = actor_creature(world, actor);
    if (creature->bite_ticks > 0 || !actor_in_play(world, seat) ||
        !is_noticed(&arena_of(world)->pawns[seat]))
        return;
    const uint16_t angle = vec_angle(
        vec_sub(body_place(&arena_of(world)->pawns[seat].body), body_place(&creature->body)));
    creature->bite_ticks = BITE_TICKS;
    body_push(&creature->body, vec_from_angle(angle, -BITE_RECOIL));
    damage_deal(
        play, seat,
        (Blow){.attacker = NO_SEAT, .damage = BITE_DAMAGE, .angle = angle, .nest = creature->nest});
}
