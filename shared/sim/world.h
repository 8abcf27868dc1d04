// The world: the engine's state and the game's, all integers. It is a function of a snapshot and
// the tick inputs since.
#pragma once

#include "shared/base/random.h"
#include "shared/geometry/walls.h"
#include "shared/level/level.h"
#include "shared/sim/game.h"

typedef struct {
    const Game *game;
    uint16_t players_max;
    uint32_t time_limit_ticks; // Of a match; 0 for none.
    uint64_t seed;
    GameMode mode;
} WorldDesc;

// Who holds a seat.
typedef struct {
    bool present, bot, away;
    uint8_t team;    // A Team.
    uint16_t serial; // Tells this holder of the seat from earlier ones.
    Standing standing;
    char name[NAME_SIZE];
} Player;

static inline bool players_are_allies(const Player *a, const Player *b) {
    return a != b && a->team != TEAM_NONE && a->team == b->team;
}

// A banner is state, so that whoever joins or skips ahead while it lasts sees it too.
typedef struct {
    uint16_t ticks; // That it has left.
    char text[BANNER_SIZE];
} Banner;

enum { INTERMISSION_TICKS = 8 * TICKS_PER_SECOND };

typedef struct {
    uint32_t number; // Counts matches from 1.
    uint32_t elapsed_ticks, limit_ticks;
    uint16_t intermission_ticks;     // Over 0 while the result is shown, before the next match.
    uint8_t mode;                    // A GameMode.
    uint8_t outcome;                 // An Outcome, in the intermission.
    int32_t team_scores[TEAM_COUNT]; // What players have earned stays when they leave.
    Banner banner;
    char caption[BANNER_SIZE]; // A level script's line on the HUD, such as the wave and the lives.
} Match;

// A client draws one tick past its newest input, and a body's move needs the place before it.
enum { HISTORY_TICKS = VIEW_LAG_MAX_TICKS + 2 };

// Where one player's body was at the end of each recent tick. history.h reads and writes it.
typedef struct {
    uint8_t tick_count;                                     // How many of the newest are valid.
    int32_t x_subpx[HISTORY_TICKS], y_subpx[HISTORY_TICKS]; // By tick, modulo HISTORY_TICKS.
} PositionHistory;

// All its arrays are allocated with it, so a step allocates nothing.
struct World {
    const Game *game;
    const Level *level;
    Walls walls; // The level's, unless the game points them at a copy that it changes.

    uint32_t tick; // How many tick inputs it has seen: input N takes it to tick N.
    bool paused;
    Random random;
    Match match;

    uint16_t players_max;
    uint16_t seat_count;  // No seat from here on has ever been taken.
    uint16_t input_count; // No seat from here on has been taken or given an input.
    Player *players;      // By seat.
    // By seat: the inputs of this tick and of the one before. The next are coded against both.
    Input *inputs, *earlier_inputs;
    PositionHistory *histories; // By seat. NULL unless the game has a FIELD_BODY_INTERPOLATED.

    size_t table_count;
    Table *tables; // All of the state above and below, as the schemas describe it.

    max_align_t state[]; // The game's struct.
};

static inline void *world_state(const World *world) { return (void *)world->state; }

// A player's input for this tick, as the game's own struct.
static inline const void *world_input(const World *world, uint16_t seat) {
    return &world->inputs[seat];
}

static inline const Body *world_player_body(const World *world, uint16_t seat) {
    return world->game->player_body(world, seat);
}

static inline bool world_player_is_alive(const World *world, uint16_t seat) {
    return world->players[seat].present &&
           (!world->game->is_alive || world->game->is_alive(world, seat));
}

// Reports an event of the step under way. `events` is NULL when nobody is listening.
static inline void world_emit(const World *world, Events *events, Event event) {
    if (events && (events->count < EVENTS_MAX || (events->count < COUNT_OF(events->items) &&
                                                  world->game->events[event.kind].important)))
        events->items[events->count++] = event;
}

// The level must outlive the world.
World *world_create(const Level *level, const WorldDesc *desc);
World *world_clone(const World *world);
void world_copy(World *to, const World *from); // Between clones. It allocates nothing.
void world_destroy(World *world);

void world_encode(const World *world, EncodingSink *sink, void *context);
uint64_t world_hash(const World *world); // It allocates nothing.

Inventory world_inventory(const World *world, uint16_t seat);

// Ranges and counts for schemas.
Range world_x_range_subpx(const World *world);
Range world_y_range_subpx(const World *world);
Range world_seat_range(const World *world); // Any seat that has been taken.
RowCount world_players_max, world_seat_count;

// clang-format off
// One row for each seat. The engine allocates them, all zeros.
#define FIELD_PER_SEAT(Type, member, fields)                                                       \
    {ROWS(Type, member, fields, world_players_max, world_seat_count), .per_seat = true}
// A Body on the map. When a prediction of it proves wrong, the view glides it to its place.
#define FIELD_BODY(Type, member) FIELD_BODY_AS(Type, member, true, CELL_SUBPX)
// Pass false for `smoothed` if the rows change places, so that a row is not always the same body.
#define FIELD_BODY_AS(Type, member, smoothed, speed_max)                                           \
    FIELD_BODY_WITH(Type, member, smoothed, false, speed_max)
// For the players' own bodies, in FIELD_PER_SEAT rows. Each player's is predicted for that player,
// and drawn from the past for all the others. The input needs an INPUT_VIEW_LAG: see history.h.
#define FIELD_BODY_INTERPOLATED(Type, member) FIELD_BODY_WITH(Type, member, true, true, CELL_SUBPX)
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot stand in parentheses.
#define FIELD_BODY_WITH(Type, member, smoothed, interpolated, speed_max)                           \
    {SCALAR(Type, member.x_subpx), .range_in = world_x_range_subpx,                                \
     .starts_smoothed_body = (smoothed), .starts_interpolated_body = (interpolated)},              \
    FIELD_INT_IN(Type, member.y_subpx, world_y_range_subpx),                                       \
    FIELD_INT(Type, member.vx_subpx, -(speed_max), speed_max),                                     \
    FIELD_INT(Type, member.vy_subpx, -(speed_max), speed_max)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
