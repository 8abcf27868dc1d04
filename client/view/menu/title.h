// What is behind the menus and the transition screens while there is no world to show.
#pragma once

#include "client/view/ui/ui.h"

enum { TITLE_LOGO_HEIGHT = 110 };

void title_draw_backdrop(const Ui *ui, float clock_seconds);
void title_draw_logo(const Ui *ui, float bottom);
// From 0 to 1. Successive indices spread evenly, with no visible pattern.
float title_scatter(int index, float irrational);
