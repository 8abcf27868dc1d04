// The game that lies and commands are tried on: two servers that trust each other, and an admin.
#pragma once

#include "tests/support/rig.h"

// The rig's built-in maps. A game that requires objects of its own gets its sample map instead.
RigMaps game_cook_map;

// The client has not yet dialled. The far server runs only if asked for. Both ends keep their files
// in the folder, or none if it is empty.
Rig *game_start(bool with_far_server, const char *folder);
// Checks that whatever happened has left the server a world that a newcomer could load.
void game_finish(Rig *rig);
