// The broad phase for lag compensation: a grid of the pawns for each tick that a player may have
// been looking at. A grid is filled when it is first needed, and serves until its tick is too old,
// so a step fills about one however many view lags there are.
#include "games/arena/rules/play.h"
#include "shared/base/memory.h"

// From the middle of a pawn's move, a circle of this radius covers all of it, on a diagonal too.
enum { PAWN_SWEEP_MAX = PAWN_RADIUS + BODY_SPEED_MAX * 3 / 4 };

// A shot is looked up by where its move ends, which is up to a whole move past a pawn that it met.
enum { SHOT_REACH = PAWN_RADIUS + PROJECTILE_RADIUS + PROJECTILE_SPEED_MAX };
static_assert(2 * SHOT_REACH + BODY_SPEED_MAX <= 2 * PAST_SQUARE_SUBPX,
              "a pawn must mark at most three squares each way");

static const PastPawns NOBODY;

void lag_compensation_create(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    cache->seen_pawns = NEW(const PastPawns *, world->players_max);
    cache->near_seen_pawns = NEW(uint16_t, projectiles_max(world));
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
    for (size_t i = 0; i < VIEW_LAG_MAX_TICKS; i++)
        grid_destroy(&cache->past_pawns[i].grid);
}

static void mark_squares(uint64_t *squares, Vec from, Vec to) {
    const uint64_t columns = UINT64_C(1) << past_square(MIN(from.x, to.x) - SHOT_REACH) |
                             UINT64_C(1) << past_square(to.x) |
                             UINT64_C(1) << past_square(MAX(from.x, to.x) + SHOT_REACH);
    squares[past_square(MIN(from.y, to.y) - SHOT_REACH)] |= columns;
    squares[past_square(to.y)] |= columns;
    squares[past_square(MAX(from.y, to.y) + SHOT_REACH)] |= columns;
}

// A grid may outlast the history of a pawn in it, so history_rewind() has the last word on a hit.
static void fill(PastPawns *past, const World *world, uint8_t lag_ticks) {
    const uint32_t tick = world->tick - lag_ticks;
    memset(past->squares, 0, sizeof past->squares);
    grid_clear(&past->grid);
    Grid filling = past->grid; // A local copy can stay in registers.
    for (uint16_t seat = 0, count = world->seat_count; seat < count; seat++) {
        const PositionHistory *history = &world->histories[seat];
        if (history->tick_count <= lag_ticks) continue;
        const Vec from = history_place(history, tick - 1), to = history_place(history, tick);
        grid_insert(&filling, seat, vec_midpoint(from, to), PAWN_SWEEP_MAX);
        mark_squares(past->squares, from, to);
    }
    past->grid.count = filling.count;
}

bool lag_compensation_prepare(World *world) {
    ArenaCache *cache = arena_of(world)->cache;
    bool any = false;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const uint8_t lag_ticks = arena_input(world, seat)->view_lag_ticks;
        cache->seen_pawns[seat] = &NOBODY;
        if (lag_ticks == 0) continue;
        const uint32_t key = world->tick + VIEW_LAG_MAX_TICKS - lag_ticks;
        PastPawns *past = &cache->past_pawns[key % VIEW_LAG_MAX_TICKS];
        if (past->key != key) fill(past, world, lag_ticks);
        past->key = key;
        cache->seen_pawns[seat] = past;
        any = true;
    }
    return any;
}
