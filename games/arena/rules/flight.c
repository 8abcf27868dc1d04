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

typedef struct {
    size_t listed, near_seen_pawns;
} Counts;

// Fills the shortlist, and `near_seen_pawns` too if `rewinds`.
static Counts move_all(World *world, bool rewinds) {
    const Arena *arena = arena_of(world);
    const Vicinity vicinity = arena->cache->vicinity;
    const PastPawns *const *seen_pawns = arena->cache->seen_pawns;
    uint16_t *listed = arena->cache->shortlist, *near_seen_pawns = arena->cache->near_seen_pawns;
    Projectile *projectile = arena->projectiles, *end = projectile + arena->projectile_count;
    for (uint16_t i = 0; projectile < end; i++, projectile++) {
        const Vec from = body_place(&projectile->body);
        const Vec to = vec_add(from, body_velocity(&projectile->body));
        projectile->body.x_subpx = to.x;
        projectile->body.y_subpx = to.y;
        *listed = i;
        const bool near = vicinity_has_anything_midway(&vicinity, from, to);
        listed += near | (--projectile->life_ticks == 0);
        if (!rewinds) continue;
        *near_seen_pawns = i;
        near_seen_pawns += past_pawns_are_midway(seen_pawns[projectile->owner], from, to);
    }
    return (Counts){(size_t)(listed - arena->cache->shortlist),
                    (size_t)(near_seen_pawns - arena->cache->near_seen_pawns)};
}

static void mark_if(uint64_t *eventful, size_t projectile, bool condition) {
    eventful[projectile / 64] |= (uint64_t)condition << projectile % 64;
}

static Vec middle_of_move(const Body *body) {
    return vec_midpoint(body_last_place(body), body_place(body));
}

static void mark_spent_or_by_walls(const World *world, size_t listed_count) {
    const Projectile *projectiles = arena_of(world)->projectiles;
    const Walls walls = world->walls;
    const uint16_t *listed = arena_of(world)->cache->shortlist;
    uint64_t *eventful = arena_of(world)->cache->eventful;
    for (size_t i = 0; i < listed_count; i++) {
        const Projectile *projectile = &projectiles[listed[i]];
        const Body *body = &projectile->body;
        mark_if(eventful, listed[i],
                walls_touch_box(&walls, body_last_place(body), body_place(body)) |
                    (projectile->life_ticks == 0));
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
        search_add(&search, (Probe){.place = middle_of_move(body),
                                    .radius_subpx = PROJECTILE_SWEEP,
                                    .tag = cache->shortlist[i],
                                    .ignored_id = projectile->owner,
                                    .quota = 1});
    }
    for (uint32_t i = 0, count = search_run(search); i < count; i++)
        mark_if(cache->eventful, search.room.probes[search.room.contacts[i].probe].tag, true);
}

// Each shot has its owner's grid, so one Search cannot serve. As in a Search, every cursor moves
// one link a round.
static void mark_by_seen_pawns(const World *world, size_t near_count) {
    const Projectile *projectiles = arena_of(world)->projectiles;
    const ArenaCache *cache = arena_of(world)->cache;
    uint64_t *eventful = cache->eventful;
    PastCursor *const cursors = cache->past_cursors, *end = cursors;
    for (size_t i = 0; i < near_count; i++) {
        const uint16_t index = cache->near_seen_pawns[i], owner = projectiles[index].owner;
        const Vec middle = middle_of_move(&projectiles[index].body);
        const GridWalk walk = grid_walk(&cache->seen_pawns[owner]->grid, middle);
        *end = (PastCursor){walk, middle, index, owner};
        end += walk.link != 0;
    }
    while (end > cursors) {
        PastCursor *kept = cursors;
        for (const PastCursor *next = cursors; next < end; next++) {
            PastCursor cursor = *next;
            const GridItem *item = grid_next(&cursor.walk);
            const bool touches = (item->id != cursor.owner) &
                                 grid_item_touches(item, cursor.middle, PROJECTILE_SWEEP);
            mark_if(eventful, cursor.projectile, touches);
            *kept = cursor;
            kept += (cursor.walk.link != 0) & !touches;
        }
        end = kept;
    }
}

// Replaces the shortlist with the marked projectiles, and clears the marks. Returns how many.
static size_t list_marked(const Arena *arena) {
    uint16_t *listed = arena->cache->shortlist;
    uint64_t *eventful = arena->cache->eventful;
    size_t count = 0;
    for (size_t first = 0; first < arena->projectile_count; first += 64, eventful++)
        for (; *eventful; *eventful &= *eventful - 1)
            listed[count++] = (uint16_t)(first + (size_t)__builtin_ctzll(*eventful));
    return count;
}

size_t flight_advance(World *world) {
    note_bodies(arena_of(world)->cache);
    const Counts counts = move_all(world, lag_compensation_prepare(world));
    mark_spent_or_by_walls(world, counts.listed);
    for (Team side = TEAM_NONE; side < TEAM_COUNT; side++)
        if (has_side(world, side)) mark_by_targets(world, side, counts.listed);
    mark_by_seen_pawns(world, counts.near_seen_pawns);
    return list_marked(arena_of(world));
}
