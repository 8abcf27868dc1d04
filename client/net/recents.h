// The servers that the player was last on, and asking them what they are playing. Asking borrows
// the locator and the first player's links, so it happens only between games.
#pragma once

#include "client/client.h"
#include "client/lobby.h"
#include "protocol/session.h"

typedef struct {
    RecentList list;
    Session sessions[RECENTS_MAX];
    bool connected[RECENTS_MAX];
    bool asking;
    uint8_t located_count;
    int64_t repeat_us, give_up_us;
} Recents;

void recents_load(Client *client);
void recents_note_arrival(Client *client); // At client->destination.

bool recents_ask(Client *client, Error *error);
bool recents_take_event(Client *client, NetEvent *event); // False if it is not an answer.
void recents_tick(Client *client);
void recents_stop_asking(Client *client);
