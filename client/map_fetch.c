#include "client/map_fetch.h"

DownloadState map_fetch_tick(MapFetch *fetch, const DownloadPass *pass, Level **level,
                             Error *error) {
    if (!fetch->loader) {
        const DownloadState state = download_tick(&fetch->download, pass, error);
        if (state != DOWNLOAD_DONE) return state;
        fetch->loader = level_loader_create(&fetch->download.packages);
        download_destroy(&fetch->download);
    }
    LoadState state = LOAD_RUNNING;
    while (state == LOAD_RUNNING && clock_now_us(pass->clock) < pass->until_us)
        state = level_loader_step(fetch->loader, level, error);
    return state == LOAD_RUNNING ? DOWNLOAD_RUNNING
           : state == LOAD_DONE  ? DOWNLOAD_DONE
                                 : DOWNLOAD_FAILED;
}

void map_fetch_destroy(MapFetch *fetch) {
    download_destroy(&fetch->download);
    level_loader_destroy(fetch->loader);
    fetch->loader = NULL;
}
