// The overlay of the `stat` command: the pacing and network panels, and a place for the others.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

void stat_overlay_draw(const Ui *ui, const Scene *scene);
