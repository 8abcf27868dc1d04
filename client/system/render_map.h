// `tickwarp --render-map`. The client holds no cooker, so the server beside it does the cooking.
#pragma once

#include "shared/base/error.h"
#include "shared/sim/game.h"

// The server prints its own reason if the map does not cook.
bool render_map(const Game *game, const char *map, const char *png_path, Error *error);
