// Paints art/icons.png, as atlas.h lays it out.
#pragma once

#include "games/arena/content/tool/canvas.h"

void icons_paint(Canvas *canvas);
