// Balls, their chains and their anchors.
#pragma once

#include "client/view/world/stage.h"

void tethers_draw(const Stage *stage, const Scene *scene);
