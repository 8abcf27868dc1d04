// The server's console commands, from its own console or from an admin's.
#pragma once

#include "server/peers.h"

CommandHandler server_run_command; // Its `program` is the Server.
void server_take_admin(Server *server, Peer *peer, const Admin *admin);
