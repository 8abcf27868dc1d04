// The card that names the controls in a player's first match.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

#define HINT_US (14 * SECOND_US) // How long the card is shown, counting only live play.

void hint_draw(const Ui *ui, const Scene *scene, int64_t shown_us);
