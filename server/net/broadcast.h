// Sends each frame to all who play, with as many of the frames before it as each one's losses need.
#pragma once

#include "server/server.h"

void broadcast_tick_input(Server *server); // The one that the world has just stepped.
