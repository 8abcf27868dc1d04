// The next map, loaded in the background: the one that the server has prepared, or the one that it
// went to during a stall.
#pragma once

#include "client/loading/map_fetch.h"
#include "client/world/replica.h"

// Follows what the replica has heard of the server's maps. `upcoming->epoch` is 0 while there is
// nothing to bring in.
void upcoming_follow(MapFetch *upcoming, Replica *replica, uint32_t prepared_epoch);
// Hands the replica the level once it is loaded.
bool upcoming_load(MapFetch *upcoming, Replica *replica, const DownloadPass *pass, Error *error);
