// Who is winning: the short list in the corner, and the full board.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

enum { SCORE_BOARD_WIDTH = 590 };

void scores_draw_top(const Ui *ui, const Scene *scene);
// During an intermission it is the match's result.
void scores_draw_board(const Ui *ui, const Scene *scene);
