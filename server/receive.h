// The message dispatcher. It reads packets for a bounded time, and hands each message to the module
// that answers it.
#pragma once

#include "server/desc.h"

void receive_packets(Server *server);
