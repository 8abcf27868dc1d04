// Ice hockey: the input, the state and the events that the rules, the bots and the view share.
#pragma once

#include "shared/sim/world.h"

extern const Game hockey_game;

enum { ACTION_SHOOT, ACTION_PASS };

typedef struct {
    uint8_t move; // 0 coasts; otherwise see angle_of_move().
    bool shoot;   // Held to wind up a shot, and released to take it.
    bool pass;    // Without the puck, it is a sprint.
} HockeyInput;

enum { SKATER_RADIUS_PX = 14, PUCK_RADIUS_PX = 6, STICK_PX = 24, CORNER_RADIUS_PX = 112 };
enum { WIND_UP_TICKS = 30, SPRINT_REST_TICKS = 90, FACE_OFF_TICKS = 60, CHEER_TICKS = 120 };

typedef struct {
    Body body;
    uint16_t facing;
    uint8_t wind_up_ticks;
    uint8_t rest_ticks;     // Until the next sprint.
    uint8_t no_catch_ticks; // After losing or playing the puck, a skater cannot take it at once.
} Skater;

typedef struct {
    Skater *skaters; // By seat.
    Body puck;
    bool carried;                   // Whether `holder` still has the puck.
    uint16_t holder, former_holder; // The last two seats to have the puck, or NO_SEAT.
    uint8_t safe_ticks;             // Until the puck can change hands again.
    uint8_t stoppage_ticks;         // Counts down through the cheer for a goal and the face-off.
} Hockey;

// A map has an area of each class. A team defends the goal of its colour.
enum { CLASS_RINK, CLASS_BLUE_GOAL, CLASS_RED_GOAL };

enum { TALLY_GOALS, TALLY_ASSISTS };

enum { EVENT_SHOT, EVENT_PASS, EVENT_SPRINT, EVENT_CATCH, EVENT_BOUNCE, EVENT_WHISTLE, EVENT_GOAL };

static inline Hockey *hockey_of(const World *world) { return world_state(world); }
static inline Skater *skater_of(const World *world, uint16_t seat) {
    return &hockey_of(world)->skaters[seat];
}
static inline Vec place_of(const World *world, uint16_t seat) {
    return body_place(&skater_of(world, seat)->body);
}

// A player who has stalled keeps a seat, but takes no part. `seat` may be NO_SEAT.
static inline bool is_playing(const World *world, uint16_t seat) {
    return seat < world->seat_count && world->players[seat].present && !world->players[seat].away;
}
static inline bool has_puck(const World *world, uint16_t seat) {
    return hockey_of(world)->carried && hockey_of(world)->holder == seat && is_playing(world, seat);
}

static inline bool is_face_off(const World *world) {
    return hockey_of(world)->stoppage_ticks > 0 &&
           hockey_of(world)->stoppage_ticks <= FACE_OFF_TICKS;
}

static inline Team opponent_of(Team team) { return team == TEAM_BLUE ? TEAM_RED : TEAM_BLUE; }
static inline Area rink_of(const World *world) {
    return level_object(world->level, CLASS_RINK, 0)->area;
}
static inline Area goal_of(const World *world, Team team) {
    return level_object(world->level, team == TEAM_BLUE ? CLASS_BLUE_GOAL : CLASS_RED_GOAL, 0)
        ->area;
}
