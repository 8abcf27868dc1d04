#include "client/loading/map_fetch.h"

#include <string.h>

#include "protocol/manifest.h"

bool map_fetch_take(MapFetch *fetch, const Message *message, int64_t arrived_us) {
    return fetch->manifest ? fetch_take(fetch->manifest, message, arrived_us)
                           : download_take(&fetch->download, message, arrived_us);
}

bool map_fetch_awaits_server(const MapFetch *fetch) {
    return fetch->manifest || download_progress(&fetch->download).fetching;
}

static bool read_manifest(MapFetch *fetch, Error *error) {
    Bytes bytes = fetch_release(fetch->manifest);
    Manifest manifest;
    bool valid =
        manifest_unpack(bytes, &manifest) || FAIL(error, "it sent a malformed list of packages");
    if (valid) fetch->download = download_create(manifest.count);
    for (uint16_t i = 0; valid && i < manifest.count; i++)
        valid = download_take_use(&fetch->download, &manifest.uses[i], error);
    memcpy(fetch->map, manifest.map, sizeof fetch->map);
    memory_free(manifest.uses);
    bytes_free(&bytes);
    fetch_destroy(fetch->manifest);
    fetch->manifest = NULL;
    return valid;
}

static DownloadState list_packages(MapFetch *fetch, const DownloadPass *pass, Error *error) {
    if (fetch->download.packages.count > 0) return DOWNLOAD_DONE;
    const BulkObject object = {.kind = BULK_MANIFEST, .epoch = fetch->epoch};
    if (!fetch->manifest)
        fetch->manifest =
            fetch_create(pass->session, &object, MANIFEST_SIZE_MAX, pass->rtt_us, pass->now_us);
    fetch_ask(fetch->manifest, pass->session, pass->now_us);
    if (fetch_state(fetch->manifest) == FETCH_NOT_FOUND) return DOWNLOAD_NOT_FOUND;
    if (fetch_state(fetch->manifest) != FETCH_DONE) return DOWNLOAD_RUNNING;
    return read_manifest(fetch, error) ? DOWNLOAD_DONE : DOWNLOAD_FAILED;
}

DownloadState map_fetch_tick(MapFetch *fetch, const Game *game, const DownloadPass *pass,
                             Level **level, Error *error) {
    if (!fetch->loader) {
        DownloadState state = list_packages(fetch, pass, error);
        if (state == DOWNLOAD_DONE) state = download_tick(&fetch->download, pass, error);
        if (state != DOWNLOAD_DONE) return state;
        fetch->loader = level_loader_create(&fetch->download.packages);
        download_destroy(&fetch->download);
    }
    LoadState state = LOAD_RUNNING;
    while (state == LOAD_RUNNING && clock_now_us(pass->clock) < pass->until_us)
        state = level_loader_step(fetch->loader, level, error);
    if (state == LOAD_DONE && !game_check_level(game, *level, error)) {
        level_destroy(*level);
        *level = NULL;
        return DOWNLOAD_FAILED;
    }
    return state == LOAD_RUNNING ? DOWNLOAD_RUNNING
           : state == LOAD_DONE  ? DOWNLOAD_DONE
                                 : DOWNLOAD_FAILED;
}

void map_fetch_destroy(MapFetch *fetch) {
    fetch_destroy(fetch->manifest);
    fetch->manifest = NULL;
    fetch->epoch = 0;
    download_destroy(&fetch->download);
    level_loader_destroy(fetch->loader);
    fetch->loader = NULL;
}
