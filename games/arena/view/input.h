// A local player's input, as the arena's own struct.
#pragma once

#include "client/platform.h"
#include "games/arena/rules/state.h"

static inline ArenaInput *arena_held(const PlayerInput *input) {
    return (ArenaInput *)&input->held;
}
static inline ArenaInput *arena_presses(const PlayerInput *input) {
    return (ArenaInput *)&input->presses;
}

static inline ArenaInput held_of(PlayerInput input) { return *arena_held(&input); }
static inline ArenaInput presses_of(PlayerInput input) { return *arena_presses(&input); }
