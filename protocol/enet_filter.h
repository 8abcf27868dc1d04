// Filters datagrams before ENet parses them, and drops those that would waste memory, time or
// slots.
#pragma once

#include <enet/enet.h>

void enet_filter_install(ENetHost *host);
