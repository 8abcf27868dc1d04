// Doors, which sink into the floor and rise from it.
#pragma once

#include "client/view/world/stage.h"

void doors_draw(const Stage *stage, const World *world);
