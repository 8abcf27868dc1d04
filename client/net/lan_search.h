// Finds the servers on this machine and on the LAN: see protocol/discovery.h. It sends nothing
// except during the second after `servers`, and while the Join page is open.
#pragma once

#include "client/desc.h"

typedef struct {
    const ClientDesc *desc;
    LanList list;
    struct {
        LanKind kind;     // Of the advert that gave the server's address.
        int64_t heard_us; // Of its latest advert.
        bool reported;
    } found[LAN_SERVERS_MAX];
    bool searching, browsing;
    int64_t began_us, probe_us;
} LanSearch;

void lan_search_start(LanSearch *search, int64_t now_us); // Clears the list.
// With `browsing`, the Join page is open, and the list is kept up to date.
void lan_search_tick(LanSearch *search, bool browsing, int64_t now_us);
static inline void lan_search_stop(LanSearch *search) { search->searching = false; }
