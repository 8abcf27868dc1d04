// A map on its way in: its packages are downloaded, then it is loaded, a slice on each pass.
#pragma once

#include "client/download.h"
#include "shared/level/loader.h"

typedef struct {
    Download download;
    LevelLoader *loader;
} MapFetch;

// `*level` is the caller's once this returns DOWNLOAD_DONE.
DownloadState map_fetch_tick(MapFetch *fetch, const DownloadPass *pass, Level **level,
                             Error *error);
void map_fetch_destroy(MapFetch *fetch);
