// A world as text, and the first difference between two worlds, for finding the cause of a desync.
#pragma once

#include <stdio.h>

#include "shared/sim/world.h"

// Lists every field as a line such as "players[3].standing.score = 80".
void world_dump(const World *world, FILE *out);

typedef struct {
    char text[320]; // Such as "players[3].standing.score: 80 here, 75 there".
} WorldDifference;

// Finds the first field that differs. False if the worlds agree.
bool world_differs(const World *here, const World *there, WorldDifference *difference);
