// The one line of news that is shown over the game for a few seconds.
#pragma once

#include "client/state.h"

void notice_show(Client *client, const char *text);
void notice_announce(Client *client, const char *format, ...) PRINTF_LIKE(2); // And in the log.
// Logs why a player has begun to wait for a seat or for a spectator's place.
void notice_announce_waits(Client *client);
// The latest news, or else why a player on screen is waiting. Empty if there is neither.
const char *notice_current(const Client *client);
