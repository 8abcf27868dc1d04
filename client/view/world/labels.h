// The players' names. They are drawn over the enlarged canvas, so that they stay sharp.
#pragma once

#include "client/view/game_view.h"

void labels_draw(const GameView *view, const Ui *ui, const Canvas *canvas, const Scene *scene);
