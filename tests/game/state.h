// The game that the engine's tests play: laser tag between robots. It uses each part of the game
// interface in the simplest way, so that the tests need none of the games in games/.
#pragma once

#include <assert.h>
#include <string.h>

#include "shared/sim/world.h"

extern const Game test_game;

enum { COLOUR_COUNT = 3 };

enum { TEST_ACTION_FIRE, TEST_ACTION_DASH, TEST_ACTION_COLOUR }; // In test_game.actions.

// One field of each InputKind.
typedef struct {
    uint16_t aim;
    uint8_t move;   // 0 stands still; otherwise 1 + the direction.
    uint8_t colour; // Of the robot's laser.
    bool fire;
    bool dash;
} TestInput;

enum {
    ROBOT_RADIUS_PX = 12,
    ROBOT_HEALTH_MAX = 100,
    ROBOT_RESPAWN_TICKS = 90,
    LASER_RANGE_PX = 256,
    LASER_DAMAGE = 20,
    LASER_RELOAD_TICKS = 8,
};

typedef struct {
    Body body;
    uint8_t health; // 0 while dead, and for an empty seat.
    uint8_t colour;
    uint8_t coins; // One for each robot that it has killed since it spawned.
    uint8_t reload_ticks, dash_cooldown_ticks, respawn_ticks;
} Robot;

typedef struct {
    Robot *robots;   // By seat.
    int32_t counter; // Only a TICK_GAME command changes it.
} TestState;

// The Inventory of a robot.
typedef struct {
    uint8_t health; // With 0, the robot starts as any other does.
    uint8_t coins;
} Pocket;

enum { ROBOT_TALLY_KILLS, ROBOT_TALLY_DEATHS };

enum { TEST_SET_COUNTER }; // The only action of TICK_GAME: sets `counter` to `amount`.

typedef enum {
    TEST_EVENT_SHOT, // `detail` is the laser's colour.
    TEST_EVENT_DASH,
    TEST_EVENT_HIT,
    TEST_EVENT_KILL,
    TEST_EVENT_SPAWN,
} TestEventKind;

static inline TestState *test_state(const World *world) { return world_state(world); }

static inline Robot *robot_of(const World *world, uint16_t seat) {
    return &test_state(world)->robots[seat];
}

static inline const TestInput *test_input(const World *world, uint16_t seat) {
    return world_input(world, seat);
}

static inline TestInput *as_test_input(Input *input) { return (void *)input; }

static inline Input test_to_input(TestInput given) {
    Input input = {0};
    *as_test_input(&input) = given;
    return input_clamped(test_game.input, input);
}

static_assert(sizeof(Pocket) <= sizeof(Inventory), "a pocket travels as an inventory");

static inline Pocket pocket_from_inventory(Inventory inventory) {
    Pocket pocket;
    memcpy(&pocket, &inventory, sizeof pocket);
    return pocket;
}

static inline Inventory pocket_to_inventory(Pocket pocket) {
    Inventory inventory = {0};
    memcpy(&inventory, &pocket, sizeof pocket);
    return inventory;
}
