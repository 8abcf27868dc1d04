#include "client/upcoming.h"

#include <string.h>

#include "protocol/manifest.h"

void upcoming_cancel(Upcoming *upcoming) {
    fetch_destroy(upcoming->manifest);
    map_fetch_destroy(&upcoming->fetch);
    upcoming->manifest = NULL;
    upcoming->epoch = 0;
}

void upcoming_follow(Upcoming *upcoming, Replica *replica, uint32_t prepared_epoch) {
    uint32_t wanted =
        replica->server_epoch > replica->epoch ? replica->server_epoch : prepared_epoch;
    if (wanted <= replica->epoch) {
        replica_offer_level(replica, NULL, 0); // Any that was prepared has been called off.
        wanted = 0;
    }
    if (wanted == replica->next_epoch) wanted = 0;
    if (wanted == upcoming->epoch) return;
    upcoming_cancel(upcoming);
    upcoming->epoch = wanted;
    if (wanted != 0) upcoming->map[0] = '\0';
}

void upcoming_take(Upcoming *upcoming, const Message *message, int64_t arrived_us) {
    if (upcoming->manifest) fetch_take(upcoming->manifest, message, arrived_us);
    download_take(&upcoming->fetch.download, message, arrived_us);
}

static bool read_manifest(Upcoming *upcoming, Error *error) {
    Bytes bytes = fetch_release(upcoming->manifest);
    Manifest manifest;
    bool sound =
        manifest_unpack(bytes, &manifest) || FAIL(error, "it sent a malformed list of packages");
    if (sound) upcoming->fetch.download = download_create(manifest.count);
    for (uint16_t i = 0; sound && i < manifest.count; i++)
        sound = download_take_use(&upcoming->fetch.download, &manifest.uses[i], error);
    memcpy(upcoming->map, manifest.map, sizeof upcoming->map);
    memory_free(manifest.uses);
    bytes_free(&bytes);
    fetch_destroy(upcoming->manifest);
    upcoming->manifest = NULL;
    return sound;
}

bool upcoming_load(Upcoming *upcoming, Replica *replica, const DownloadPass *pass, Error *error) {
    if (upcoming->epoch == 0) return true;
    const bool listed = upcoming->fetch.loader || upcoming->fetch.download.packages.count > 0;
    if (!listed) {
        const BulkObject object = {.kind = BULK_MANIFEST, .epoch = upcoming->epoch};
        if (!upcoming->manifest)
            upcoming->manifest =
                fetch_create(pass->channel, &object, MANIFEST_SIZE_MAX, pass->rtt_us, pass->now_us);
        fetch_ask(upcoming->manifest, pass->channel, pass->now_us);
        // If it is gone, the next Pulse says what has taken its place.
        if (fetch_state(upcoming->manifest) != FETCH_DONE) return true;
        if (!read_manifest(upcoming, error)) return false;
    }
    Level *level = NULL;
    const DownloadState state = map_fetch_tick(&upcoming->fetch, pass, &level, error);
    if (state == DOWNLOAD_DONE) replica_offer_level(replica, level, upcoming->epoch);
    if (state == DOWNLOAD_DONE || state == DOWNLOAD_GONE) upcoming_cancel(upcoming);
    return state != DOWNLOAD_FAILED;
}
