// Reads what has arrived, for a bounded time, and hands each message to the file that answers it.
#pragma once

#include "server/server.h"

void receive_packets(Server *server);
