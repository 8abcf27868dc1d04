// Keeps the package cache within its limit, a short step at a time. It removes the files that were
// used longest ago, and partial ones that nobody came back for. It touches only regular files with
// names that the cache gives.
#pragma once

#include "client/loading/package_cache.h"

typedef struct CacheTrim CacheTrim;

// Leaves the files of the packages in `spared`, and `room_size` of others.
CacheTrim *cache_trim_create(const Path *folder, PackageSet spared, uint64_t room_size);
void cache_trim_destroy(CacheTrim *trim);
bool cache_trim_step(CacheTrim *trim); // False once there is nothing left to do.

uint64_t cache_footprint(uint64_t file_size); // What a file counts for: whole blocks of a disk.
