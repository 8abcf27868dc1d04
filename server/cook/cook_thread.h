// The MapCook of the real server: a worker thread has a child process cook Tiled's files, and then
// loads the packages.
#pragma once

#include "server/cook/cook.h"
#include "server/cook/map_cook.h"

MapCook *cook_thread_create(const CookDesc *desc);
void cook_thread_destroy(MapCook *cook); // Cancels a map that is under way.
