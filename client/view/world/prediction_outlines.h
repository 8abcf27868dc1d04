// `stat prediction`: outlines of where the confirmed and the predicted world have each player.
#pragma once

#include "client/view/world/canvas.h"

void prediction_outlines_draw(const Canvas *canvas, const Scene *scene);
