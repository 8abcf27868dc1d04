// The test game's view, and a local player's input as the game's own struct.
#pragma once

#include "client/platform.h"
#include "client/view/game_view.h"
#include "tests/game/state.h"

extern const GameView test_view;

static inline const TestInput *test_held(const PlayerInput *input) {
    return (const void *)&input->held;
}
static inline const TestInput *test_presses(const PlayerInput *input) {
    return (const void *)&input->presses;
}
static inline TestInput held_of(PlayerInput input) { return *test_held(&input); }
static inline TestInput presses_of(PlayerInput input) { return *test_presses(&input); }
