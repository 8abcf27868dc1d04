// Pawns, creatures and balls as circles: where they are, how they crowd each other, how they move.
#include "games/arena/rules/play.h"

static_assert(BALL_RADIUS <= (int)WALL_VICINITY_SUBPX && BODY_SPEED_MAX <= (int)WALL_VICINITY_SUBPX,
              "a body that ends its move far from walls must have met none");

static void insert(Grid *grid, const World *world, Actor actor) {
    grid_insert(grid, actor, body_place(actor_body(world, actor)), actor_radius(actor));
}

static void insert_pawns(Grid *grid, const World *world) {
    Grid filling = *grid; // A local copy can stay in registers.
    for (uint16_t seat = 0, count = world->seat_count; seat < count; seat++)
        if (pawn_in_play(world, seat))
            grid_insert(&filling, seat, body_place(&arena_of(world)->pawns[seat].body),
                        PAWN_RADIUS);
    grid->count = filling.count;
}

void actors_index(const World *world, Grid *grid) {
    const Arena *arena = arena_of(world);
    grid_clear(grid);
    Grid filling = *grid;
    const Creature *creature = arena->creatures;
    for (uint32_t i = 0, count = arena->creature_count; i < count; i++, creature++)
        if (creature->health > 0)
            grid_insert(&filling, (Actor)(FIRST_CREATURE + i), body_place(&creature->body),
                        CREATURE_RADIUS);
    grid->count = filling.count;
    insert_pawns(grid, world);
}

void bodies_index(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    actors_index(world, &cache->bodies);
    for (uint8_t i = 0; i < cache->constraints.count; i++)
        insert(&cache->bodies, world, (Actor)(FIRST_WEIGHT + cache->constraints.frames[i].ball));
    grid_clear(&cache->prey);
    insert_pawns(&cache->prey, world);
}

void bodies_place(World *world, Actor actor, Cell cell) {
    const int32_t room = CELL_SUBPX / 2 - actor_radius(actor);
    // Two statements, because the order of two calls in one expression is up to the compiler.
    Vec place = cell_centre(cell);
    place.x += random_between(&world->random, -room, room);
    place.y += random_between(&world->random, -room, room);
    *actor_body(world, actor) = body_at(place, (Vec){0, 0});
}

void bodies_admit(World *world, Actor actor) {
    ArenaCache *cache = arena_of(world)->cache;
    insert(&cache->bodies, world, actor);
    if (actor_is_pawn(actor)) insert(&cache->prey, world, actor);
}

static inline void feel_around(Search *search, Actor actor, const Body *body,
                               uint16_t radius_subpx) {
    search_add(search, (Probe){.place = body_place(body),
                               .radius_subpx = radius_subpx,
                               .tag = actor,
                               .ignored_id = actor,
                               .quota = CONTACTS_MAX});
}

static uint32_t find_contacts(const World *world) {
    const Arena *arena = arena_of(world);
    const ArenaCache *cache = arena->cache;
    Search search = search_begin(&cache->search_room, &cache->bodies);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (pawn_in_play(world, seat))
            feel_around(&search, seat, &arena->pawns[seat].body, PAWN_RADIUS);
    for (uint32_t i = 0, count = cache->thinker_count; i < count; i++) {
        const Thinker *thinker = &cache->thinkers[i];
        feel_around(&search, thinker->actor, &thinker->creature->body, CREATURE_RADIUS);
    }
    for (uint8_t i = 0; i < cache->constraints.count; i++) {
        const Actor ball = (Actor)(FIRST_WEIGHT + cache->constraints.frames[i].ball);
        feel_around(&search, ball, actor_body(world, ball), BALL_RADIUS);
    }
    return search_run(search);
}

static void push_apart(const World *world, Actor actor, const GridItem *other) {
    Body *body = actor_body(world, actor);
    Vec away = vec_sub(body_place(body), other->place);
    int32_t distance = vec_length(away);
    if (distance == 0) { // Any way will do, so long as the other takes the opposite one.
        away.x = actor < other->id ? -1 : 1;
        distance = 1;
    }
    const int32_t overlap = actor_radius(actor) + other->radius_subpx - distance;
    body_push(body, vec_scale(away, overlap * BODY_SPRING_PERCENT / 100, distance));
}

// Creatures give way to the rest, and not the reverse, so a swarm cannot pin a player down.
void bodies_jostle(const Play *play) {
    const World *world = play->world;
    ArenaCache *cache = arena_of(world)->cache;
    const SearchRoom *room = &cache->search_room;
    for (uint32_t i = 0, count = find_contacts(world); i < count; i++) {
        const Actor actor = room->probes[room->contacts[i].probe].tag;
        const GridItem *other = &cache->bodies.items[room->contacts[i].item];
        if (actor_is_ball(actor) && !actor_is_ball(other->id)) ball_strike(play, actor, other->id);
        if (!actor_is_creature(actor) && actor_is_creature(other->id)) continue;
        push_apart(world, actor, other);
        if (actor_is_creature(actor) && actor_is_pawn(other->id))
            creature_touch(play, actor, other->id);
    }
}

// Those killed in this tick are still in the index, and come to rest.
static inline void move(const World *world, const Vicinity *vicinity, const GridItem *item,
                        Body *body, bool alive) {
    if (!alive) body_set_velocity(body, (Vec){0, 0});
    const Vec to = vec_add(item->place, body_velocity(body));
    if (vicinity_has_wall(vicinity, to)) {
        const Vec slid =
            walls_slide(&world->walls, item->place, body_velocity(body), item->radius_subpx);
        *body = body_at(slid, vec_sub(slid, item->place));
    } else {
        body->x_subpx = to.x;
        body->y_subpx = to.y;
    }
}

void bodies_move(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    const Grid *grid = &cache->bodies;
    const Vicinity vicinity = cache->vicinity;
    const GridItem *item = grid_items(grid), *end = item + grid->count;
    // Nearly all the creatures come first, and a loop of their own need not ask what each is.
    for (; item < end && actor_is_creature(item->id); item++) {
        Creature *creature = actor_creature(world, item->id);
        move(world, &vicinity, item, &creature->body, creature->health > 0);
    }
    for (; item < end; item++)
        move(world, &vicinity, item, actor_body(world, item->id), actor_in_play(world, item->id));
}
