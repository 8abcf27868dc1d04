// Doors, which sink into the floor and rise from it.
#pragma once

#include "games/arena/view/sprites.h"

void doors_draw(const Canvas *canvas, const World *world);
