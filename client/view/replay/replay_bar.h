// The viewer's bar, in place of the line of keys, and the keys and the mouse that work it.
#pragma once

#include "client/platform.h"
#include "client/view/ui/ui.h"

// All zeros outside a replay.
typedef struct {
    // The view as it was last drawn. The lists in its index are no longer valid.
    ReplayView view;
    Box track_px;
    bool dragging;
} ReplayControls;

float replay_bar_draw(const Ui *ui, const Scene *scene); // Returns its height.
Box replay_bar_track_px(const Ui *ui);
// Turns an event into console commands. Returns whether it did.
bool replay_controls_take(ReplayControls *controls, const SDL_Event *event, FrontendInput *out);
