// A map that is being fetched: its packages are listed and downloaded, then it is loaded, a slice
// on each pass.
#pragma once

#include "client/loading/download.h"
#include "shared/level/loader.h"
#include "shared/sim/game.h"

typedef struct {
    uint32_t epoch; // The map whose manifest to request, unless `download` has its packages.
    // From the manifest. map_fetch_destroy() keeps it, for a travel countdown.
    char map[LEVEL_NAME_SIZE];
    Fetch *manifest;
    Download download;
    LevelLoader *loader;
} MapFetch;

// Returns whether the message brought new data.
bool map_fetch_take(MapFetch *fetch, const Message *message, int64_t arrived_us);
bool map_fetch_awaits_server(const MapFetch *fetch);
// `*level` is the caller's once this returns DOWNLOAD_DONE.
DownloadState map_fetch_tick(MapFetch *fetch, const Game *game, const DownloadPass *pass,
                             Level **level, Error *error);
void map_fetch_destroy(MapFetch *fetch);
