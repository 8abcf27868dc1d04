// `tickwarp-server --check` and `--cook`, which cook a map and host nothing.
#pragma once

#include "server/cook/cook.h"

// Loads the map as a client would, and prints what it holds.
bool cook_and_summarise(const CookDesc *desc, const char *map, Error *error);
// Writes the map's packages and its script's name, as the parent of a cooking process reads them.
bool cook_to_stream(const CookDesc *desc, const char *map, FILE *out, Error *error);
