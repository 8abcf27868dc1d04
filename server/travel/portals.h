// Makes players travel when they stand on a portal. A portal to another server takes each player
// alone. A portal to a map takes everyone, once most of the people here stand on it.
#pragma once

#include "server/travel/travel.h"

void portals_tick(Travel *travel, Peers *peers);
