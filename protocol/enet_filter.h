// Sees each datagram before ENet does, and keeps from it what would cost memory, time or a slot.
#pragma once

#include <enet/enet.h>

void enet_filter_install(ENetHost *host);
