// Draws what moves: pickups, creatures, pawns and projectiles.
#pragma once

#include "client/view/ui/ui.h"
#include "client/view/world/stage.h"

enum { MUZZLE_REACH_PX = 29 }; // From a pawn's centre to the flash of its gun.

// `own_aim` stands in for the aim of the player's own pawn.
void actors_draw(const Stage *stage, const Scene *scene, uint16_t own_aim);
// Names and health go over the enlarged stage, so that they stay sharp.
void actors_label(const Ui *ui, const Stage *stage, const Scene *scene);
