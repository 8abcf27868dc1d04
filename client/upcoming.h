// The next map, brought in behind play: the one that the server has prepared, or the one that it
// went to while this client was not looking.
#pragma once

#include "client/map_fetch.h"
#include "client/replica.h"

typedef struct {
    uint32_t epoch;            // 0 while there is nothing to bring in.
    char map[LEVEL_NAME_SIZE]; // Once known. It stays after the map is in, for the countdown.
    Fetch *manifest;
    MapFetch fetch;
} Upcoming;

// Follows what the replica has heard of the server's maps.
void upcoming_follow(Upcoming *upcoming, Replica *replica, uint32_t prepared_epoch);
void upcoming_take(Upcoming *upcoming, const Message *message, int64_t arrived_us);
// Hands the replica the level once it is loaded.
bool upcoming_load(Upcoming *upcoming, Replica *replica, const DownloadPass *pass, Error *error);
void upcoming_cancel(Upcoming *upcoming);
