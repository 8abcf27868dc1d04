// Keeps the package cache within its limit, a short step at a time. It removes the least recently
// used files, and partial files that are over a week old. It touches only regular files whose names
// have the cache's format.
#pragma once

#include "client/loading/package_cache.h"

typedef struct CacheTrim CacheTrim;

// Keeps the files of the packages in `spared`, and up to `room_size` bytes of other files.
CacheTrim *cache_trim_create(const Path *folder, PackageSet spared, uint64_t room_size);
void cache_trim_destroy(CacheTrim *trim);
bool cache_trim_step(CacheTrim *trim); // False once there is nothing left to do.

uint64_t cache_footprint(uint64_t file_size); // Rounded up to whole disk blocks.
