// The portals that lead somewhere: their rings, their labels, and how to use one.
#pragma once

#include "client/view/stage.h"
#include "client/view/ui.h"

void portals_draw(const Stage *stage, const Scene *scene);
void portals_label(const Ui *ui, const Stage *stage, const Scene *scene);
