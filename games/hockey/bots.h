#pragma once

#include "shared/sim/world.h"

void hockey_think(void *memory, const World *world, uint16_t seat, void *input);
