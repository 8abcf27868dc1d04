// The one line of news that is shown over the game for a few seconds.
#pragma once

#include "client/state.h"

void notice_show(Client *client, const char *text);
void notice_announce(Client *client, const char *format, ...) PRINTF_LIKE(2); // And in the log.
const char *notice_current(const Client *client); // Empty if there is none.
