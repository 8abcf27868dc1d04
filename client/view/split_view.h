// Lays two viewports out in one window: side by side, or in a tall one, one over the other.
#pragma once

#include "client/view/viewport.h"

// The first viewport is at the window's origin, so its LastFrame holds for the mouse as it is.
LastFrame split_view_draw(Viewport *const viewports[VIEWPORTS_MAX], const Ui *ui,
                          const Scene *scene, const Controls *controls, float clock_seconds);
