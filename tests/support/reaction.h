// How soon a player sees what they do.
#pragma once

#include "tests/support/rig.h"

// Moves off from rest many times, at every phase of the tick and the frame, and returns the most
// frames that were drawn up to the first with the player elsewhere. It needs a room with no one
// near.
uint32_t reaction_worst_frames(Rig *rig, RigClient *client, uint8_t viewport);
