// Console commands that come over a sealed connection, from someone who knows the admin's secret.
#pragma once

#include "protocol/message.h"
#include "server/server.h"

typedef struct Peer Peer;

// What came of a connection's last command, kept to be sent again.
typedef struct {
    AdminReply reply;
    Bytes output;
} AdminAnswer;

void admin_take_command(Server *server, Peer *peer, const Admin *admin);
void admin_send_output(Server *server, Peer *peer, const ChunkRequest *request);
