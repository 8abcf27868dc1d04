// The stages of the wave mode, in the order in which they are played.
#pragma once

#include "games/arena/content/tool/plans.h"

void plan_outpost(Plan *plan);
void plan_caverns(Plan *plan);
void plan_sanctum(Plan *plan);
