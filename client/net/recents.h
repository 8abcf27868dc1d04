// The list of recent servers, and the queries that ask each what it is playing. The queries borrow
// the locator and the first player's links, so they run only between games.
#pragma once

#include "client/lobby.h"
#include "client/travel/pending_level.h"

typedef struct {
    AddressList addresses; // Empty until its name has been found.
    uint32_t dial_count;
    int64_t dial_us; // When to try the next address.
    Session session;
    bool connected;
} RecentQuery;

typedef struct {
    const ClientDesc *desc;
    LoginIdentity *login_identity; // The first player's, for its links.
    RecentList list;
    RecentQuery queries[RECENTS_MAX];
    bool asking;
    uint8_t located_count;
    int64_t repeat_us, give_up_us;
} Recents;

// Reads the list from its file.
void recents_init(Recents *recents, const ClientDesc *desc, LoginIdentity *login_identity);
void recents_note_arrival(Recents *recents, const Destination *server);

void recents_ask(Recents *recents, int64_t now_us);
bool recents_take_event(Recents *recents, NetEvent *event); // False if it is not an answer.
void recents_tick(Recents *recents, int64_t now_us);
void recents_stop_asking(Recents *recents);
