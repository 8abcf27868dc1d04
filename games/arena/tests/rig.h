// The rig, playing the arena.
#pragma once

#include "games/arena/rules/state.h"
#include "tests/support/rig.h"

// As rig_create_storing(). Here the maps "first", "second" and "third" have the arena's objects.
Rig *arena_rig_create(uint64_t seed, const char *server_settings, const char *data_folder);
