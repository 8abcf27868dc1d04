// Who is ahead of whom. Ties are broken by seat number.
#pragma once

#include "shared/sim/world.h"

bool ranking_is_ahead(const World *world, uint16_t seat, uint16_t other);
int ranking_place(const World *world, uint16_t seat); // From 1.
uint16_t ranking_leader(const World *world);          // NO_SEAT if nobody plays.

typedef struct {
    Team team;     // The one that is ahead, if teams play.
    uint16_t seat; // Otherwise the player who is. Neither, for a draw.
} Winner;

Winner ranking_winner(const World *world);
