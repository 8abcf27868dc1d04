// Balls, their chains and their anchors.
#pragma once

#include "games/arena/view/sprites.h"

void tethers_draw(const Canvas *canvas, const Scene *scene);
