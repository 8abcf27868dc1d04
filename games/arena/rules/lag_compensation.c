// The broad phase for lag compensation: a grid of the pawns for each tick that a player may have
// been looking at. A grid is filled when it is first needed, and serves until its tick is too old,
// so a step fills about one however many view lags there are.
#include "games/arena/rules/play.h"
#include "shared/base/memory.h"

// From the middle of a pawn's move, a circle of this radius covers all of it, on a diagonal too.
enum { PAWN_SWEEP_MAX = PAWN_RADIUS + BODY_SPEED_MAX * 3 / 4 };

enum { ROUNDING_SUBPX = 16 }; // More than midpoints and the exact test of a hit lose by rounding.

// On each axis, the middle of a shot's move is at most this far from the move of a pawn that it
// met.
enum { SHOT_REACH = PAWN_RADIUS + PROJECTILE_SWEEP + ROUNDING_SUBPX };

static const PastPawns NOBODY;

void lag_compensation_create(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    cache->seen_pawns = NEW(const PastPawns *, world->players_max);
    cache->near_seen_pawns = NEW(uint16_t, projectiles_max(world));
    cache->past_cursors = NEW(PastCursor, projectiles_max(world));
    for (size_t i = 0; i < VIEW_LAG_MAX_TICKS; i++)
        cache->past_pawns[i].grid =
            grid_create(world->level, world->players_max, PAWN_SWEEP_MAX + PROJECTILE_SWEEP);
}

void lag_compensation_forget(World *world) {
    for (size_t i = 0; i < VIEW_LAG_MAX_TICKS; i++)
        arena_of(world)->cache->past_pawns[i].key = 0;
}

void lag_compensation_destroy(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    memory_free(cache->seen_pawns);
    memory_free(cache->near_seen_pawns);
    memory_free(cache->past_cursors);
    for (size_t i = 0; i < VIEW_LAG_MAX_TICKS; i++)
        grid_destroy(&cache->past_pawns[i].grid);
}

static_assert(2 * SHOT_REACH + BODY_SPEED_MAX <= 3 * CELL_SUBPX,
              "a pawn's move must span at most four corners each way");

static void mark_corners(PastPawns *past, Vec from, Vec to) {
    const size_t left = vicinity_line(MIN(from.x, to.x) - SHOT_REACH),
                 right = vicinity_line(MAX(from.x, to.x) + SHOT_REACH);
    const size_t top = vicinity_line(MIN(from.y, to.y) - SHOT_REACH),
                 bottom = vicinity_line(MAX(from.y, to.y) + SHOT_REACH);
    const uint64_t span = (UINT64_C(2) << MIN(right - left, 3)) - 1;
    const uint64_t columns = span << left % PAST_COLUMNS | span >> -left % PAST_COLUMNS; // Rotated.
    // It spans two to four rows, so the first two and the last two are all of them.
    past->corners[top % PAST_ROWS] |= columns;
    past->corners[(top + 1) % PAST_ROWS] |= columns;
    past->corners[(bottom - 1) % PAST_ROWS] |= columns;
    past->corners[bottom % PAST_ROWS] |= columns;
}

// From the middle of this move, a circle of this radius covers the pawn all the way.
static int32_t sweep_of(Vec move) {
    return MIN(PAWN_RADIUS + (abs(move.x) + abs(move.y)) / 2 + ROUNDING_SUBPX, PAWN_SWEEP_MAX);
}

// A grid may outlast the history of a pawn in it, so history_rewind() has the last word on a hit.
static void fill(PastPawns *past, const World *world, uint8_t lag_ticks) {
    const uint32_t tick = world->tick - lag_ticks;
    memset(past->corners, 0, sizeof past->corners);
    grid_clear(&past->grid);
    Grid filling = past->grid; // A local copy can stay in registers.
    for (uint16_t seat = 0, count = world->seat_count; seat < count; seat++) {
        const PositionHistory *history = &world->histories[seat];
        if (history->tick_count <= lag_ticks) continue;
        const Vec from = history_place(history, tick - 1), to = history_place(history, tick);
        grid_insert(&filling, seat, vec_midpoint(from, to), sweep_of(vec_sub(to, from)));
        mark_corners(past, from, to);
    }
    past->grid.count = filling.count;
}

static const PastPawns *past_pawns_at(const World *world, uint8_t lag_ticks) {
    const uint32_t key = world->tick + VIEW_LAG_MAX_TICKS - lag_ticks;
    PastPawns *past = &arena_of(world)->cache->past_pawns[key % VIEW_LAG_MAX_TICKS];
    if (past->key != key) fill(past, world, lag_ticks);
    past->key = key;
    return past;
}

bool lag_compensation_prepare(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    // Many players share a view lag, so each past tick is looked up once.
    const PastPawns *by_lag[VIEW_LAG_MAX_TICKS + 1] = {&NOBODY};
    bool any = false;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const uint8_t lag_ticks = arena_input(world, seat)->view_lag_ticks;
        if (!by_lag[lag_ticks]) by_lag[lag_ticks] = past_pawns_at(world, lag_ticks);
        cache->seen_pawns[seat] = by_lag[lag_ticks];
        any |= lag_ticks > 0;
    }
    return any;
}
