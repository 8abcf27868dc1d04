// The MapCook of the real server: Tiled's files, on a worker thread.
#pragma once

#include "server/cook/cook.h"
#include "server/map_cook.h"

MapCook *cook_thread_create(const CookDesc *desc);
void cook_thread_destroy(MapCook *cook); // Waits for a map that is under way.
