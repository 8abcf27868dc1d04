#include "client/loading/upcoming.h"

void upcoming_follow(MapFetch *upcoming, Replica *replica, uint32_t prepared_epoch) {
    uint32_t wanted =
        replica->server_epoch > replica->epoch ? replica->server_epoch : prepared_epoch;
    if (wanted <= replica->epoch) {
        replica_offer_level(replica, NULL, 0); // Any that was prepared has been called off.
        wanted = 0;
    }
    if (wanted == replica->next_epoch) wanted = 0;
    if (wanted == upcoming->epoch) return;
    map_fetch_destroy(upcoming);
    upcoming->epoch = wanted;
    if (wanted != 0) upcoming->map[0] = '\0';
}

bool upcoming_load(MapFetch *upcoming, Replica *replica, const DownloadPass *pass, Error *error) {
    if (upcoming->epoch == 0) return true;
    Level *level = NULL;
    const DownloadState state = map_fetch_tick(upcoming, replica->game, pass, &level, error);
    if (state == DOWNLOAD_DONE) replica_offer_level(replica, level, upcoming->epoch);
    if (state == DOWNLOAD_DONE || state == DOWNLOAD_NOT_FOUND) map_fetch_destroy(upcoming);
    return state != DOWNLOAD_FAILED;
}
