// Moving every projectile, and sifting out the few that may have met something. This is much of a
// tick's work, so each stage writes down every candidate and keeps it by adding 1 to a count, where
// a branch could not be predicted.
#include "games/arena/rules/play.h"

static_assert(PROJECTILE_SPEED_MAX / 2 < WALL_VICINITY_SUBPX &&
                  2 * (CREATURE_RADIUS + PROJECTILE_SWEEP) >= CELL_SUBPX &&
                  BALL_RADIUS + PROJECTILE_SWEEP <= CELL_SUBPX,
              "the vicinity of the middle of a move must cover all of it");

// In a free-for-all, the one side is TEAM_NONE.
static bool has_side(const World *world, Team side) {
    const GameMode mode = world->match.mode;
    return mode == MODE_TEAMS ? side != TEAM_NONE
                              : side == (mode == MODE_COOP ? TEAM_BLUE : TEAM_NONE);
}

const Grid *flight_targets(const World *world, uint16_t shooter) {
    ArenaCache *cache = arena_of(world)->cache;
    const Team side = world->players[shooter].team;
    return side != TEAM_NONE && has_side(world, side) ? &cache->foes[side] : &cache->bodies;
}

// Shots pass through allies, so a side has an index without them. Otherwise each shot in a throng
// of friends would be tried against every one.
static const Grid *index_foes(const World *world, Team side) {
    ArenaCache *cache = arena_of(world)->cache;
    const Grid *bodies = &cache->bodies;
    if (side == TEAM_NONE) return bodies;
    Grid *foes = &cache->foes[side];
    grid_clear(foes);
    for (const GridItem *item = grid_items(bodies), *end = item + bodies->count; item < end; item++)
        if (!actor_is_pawn(item->id) || world->players[item->id].team != side)
            grid_insert(foes, item->id, item->place, item->radius_subpx);
    return foes;
}

static void note_bodies(ArenaCache *cache) {
    vicinity_remove_bodies(&cache->vicinity);
    Vicinity vicinity = cache->vicinity; // A local copy can stay in registers.
    const Grid *bodies = &cache->bodies;
    for (const GridItem *item = grid_items(bodies), *end = item + bodies->count; item < end; item++)
        vicinity_add_body(&vicinity, item->place, item->radius_subpx + PROJECTILE_SWEEP);
    cache->vicinity = vicinity;
}

// Lists those in the vicinity of anything, or at the end of their range. Returns how many.
static size_t move_all(World *world) {
    const Arena *arena = arena_of(world);
    const Vicinity vicinity = arena->cache->vicinity;
    uint16_t *listed = arena->cache->shortlist;
    size_t listed_count = 0;
    Projectile *projectile = arena->projectiles;
    for (uint32_t i = 0, count = arena->projectile_count; i < count; i++, projectile++) {
        const Vec from = body_place(&projectile->body);
        const Vec to = vec_add(from, body_velocity(&projectile->body));
        const bool near = vicinity_has_anything_midway(&vicinity, from, to);
        projectile->body.x_subpx = to.x;
        projectile->body.y_subpx = to.y;
        listed[listed_count] = (uint16_t)i;
        listed_count += near | (--projectile->life_ticks == 0);
    }
    return listed_count;
}

static void mark_spent_or_by_walls(const World *world, size_t listed_count) {
    const Arena *arena = arena_of(world);
    const Walls walls = world->walls;
    const uint16_t *listed = arena->cache->shortlist;
    bool *eventful = arena->cache->eventful;
    for (size_t i = 0; i < listed_count; i++) {
        const Projectile *projectile = &arena->projectiles[listed[i]];
        const Body *body = &projectile->body;
        eventful[i] = walls_touch_box(&walls, body_last_place(body), body_place(body)) |
                      (projectile->life_ticks == 0);
    }
}

// Of those that one side fired.
static void mark_by_targets(const World *world, Team side, size_t listed_count) {
    const Arena *arena = arena_of(world);
    const ArenaCache *cache = arena->cache;
    Search search = search_begin(&cache->search_room, index_foes(world, side));
    for (size_t i = 0; i < listed_count; i++) {
        const Projectile *projectile = &arena->projectiles[cache->shortlist[i]];
        const Body *body = &projectile->body;
        if (side != TEAM_NONE && world->players[projectile->owner].team != side) continue;
        search_add(&search, (Probe){.place = vec_midpoint(body_last_place(body), body_place(body)),
                                    .radius_subpx = PROJECTILE_SWEEP,
                                    .tag = (uint16_t)i,
                                    .ignored_id = projectile->owner,
                                    .quota = 1});
    }
    for (uint32_t i = 0, count = search_run(search); i < count; i++)
        cache->eventful[search.room.probes[search.room.contacts[i].probe].tag] = true;
}

static bool passes_seen_pawn(const ArenaCache *cache, const Projectile *projectile) {
    const Vec middle =
        vec_midpoint(body_last_place(&projectile->body), body_place(&projectile->body));
    bool touches = false;
    for (GridWalk walk = grid_walk(&cache->seen_pawns[projectile->owner]->grid, middle);
         walk.link;) {
        const GridItem *item = grid_next(&walk);
        touches |=
            (item->id != projectile->owner) & grid_item_touches(item, middle, PROJECTILE_SWEEP);
    }
    return touches;
}

// Lists those that pass a pawn as their owners saw it. Returns how many.
static size_t list_by_seen_pawns(const World *world, uint16_t *near) {
    const Arena *arena = arena_of(world);
    const PastPawns *const *seen_pawns = arena->cache->seen_pawns;
    size_t near_count = 0, kept_count = 0;
    const Projectile *projectile = arena->projectiles;
    for (uint32_t i = 0, count = arena->projectile_count; i < count; i++, projectile++) {
        near[near_count] = (uint16_t)i;
        near_count +=
            past_pawns_are_near(seen_pawns[projectile->owner], body_place(&projectile->body));
    }
    for (size_t i = 0; i < near_count; i++) {
        near[kept_count] = near[i];
        kept_count += passes_seen_pawn(arena->cache, &arena->projectiles[near[i]]);
    }
    return kept_count;
}

// Merges those into the shortlist, which stays in order and without repeats. Returns its new
// length.
static size_t add_by_seen_pawns(const World *world, size_t listed_count) {
    const ArenaCache *cache = arena_of(world)->cache;
    uint16_t *listed = cache->shortlist, *near = cache->near_seen_pawns;
    size_t added_count = 0;
    for (size_t i = 0, at = 0, count = list_by_seen_pawns(world, near); i < count; i++) {
        while (at < listed_count && listed[at] < near[i])
            at++;
        if (at == listed_count || listed[at] != near[i]) near[added_count++] = near[i];
    }
    for (size_t old = listed_count, added = added_count; added > 0;) {
        const size_t to = old + added - 1;
        listed[to] = old > 0 && listed[old - 1] > near[added - 1] ? listed[--old] : near[--added];
    }
    return listed_count + added_count;
}

static size_t keep_marked(uint16_t *listed, const bool *eventful, size_t listed_count) {
    size_t kept_count = 0;
    for (size_t i = 0; i < listed_count; i++) {
        listed[kept_count] = listed[i];
        kept_count += eventful[i];
    }
    return kept_count;
}

size_t flight_advance(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    note_bodies(cache);
    const size_t listed_count = move_all(world);
    mark_spent_or_by_walls(world, listed_count);
    for (Team side = TEAM_NONE; side < TEAM_COUNT; side++)
        if (has_side(world, side)) mark_by_targets(world, side, listed_count);
    const size_t kept_count = keep_marked(cache->shortlist, cache->eventful, listed_count);
    return lag_compensation_prepare(world) ? add_by_seen_pawns(world, kept_count) : kept_count;
}
