// Draws what moves: pickups, creatures, pawns and projectiles.
#pragma once

#include "games/arena/view/sprites.h"

enum { MUZZLE_REACH_PX = 29 }; // From a pawn's centre to the flash of its gun.

void actors_draw(const Canvas *canvas, const Scene *scene);
