// The `admin` command, over the first player's connection.
#pragma once

#include "client/client.h"
#include "protocol/admin_call.h"

bool admin_is_possible(const Client *client);
bool admin_is_waiting(const Client *client);
bool admin_start(Client *client, const char *command, Error *error);
void admin_tick(Client *client);
void admin_take(Client *client, const Message *message, int64_t arrived_us);
