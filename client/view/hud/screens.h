// Draws the transition screens: Paused, Loading, Saving, Connecting, Precaching and Failed.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

// Goes over the match if there is one, and otherwise fills the window.
void screens_draw(const Ui *ui, const Scene *scene, float clock_seconds);
