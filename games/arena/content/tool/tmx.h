// Dresses a plan in tiles, light and shadow, and prints it as a Tiled map.
#pragma once

#include <stdio.h>

#include "games/arena/content/tool/plans.h"

void tmx_print(FILE *file, const Plan *plan);
