// The `admin` command: one at a time, repeated until the server answers.
#pragma once

#include "client/client.h"
#include "protocol/message.h"

typedef struct {
    Admin request;
    bool waiting;
    uint32_t tries;
    int64_t repeat_us;
} AdminCall;

bool admin_is_possible(const Client *client);
bool admin_start(Client *client, const char *command, Error *error);
void admin_tick(Client *client);
void admin_take_reply(Client *client, const AdminReply *reply);
void admin_take(Client *client, const Message *message, int64_t arrived_us);
