// The reminder of the keys, along the bottom of the window.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

float key_line_draw(const Ui *ui, const Scene *scene); // Returns its height.
