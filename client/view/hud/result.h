// The end of a match: who won, how the player did, and when the next begins.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

enum { RESULT_HEIGHT = 146 };

// Draws the card, and fills the top RESULT_HEIGHT of it. The rest is for the table.
void result_draw(const Ui *ui, const Scene *scene, Box card, int player_count);
