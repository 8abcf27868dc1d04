// Paints art/sprites.png, as atlas.h lays it out.
#pragma once

#include "content/tool/canvas.h"

void sprites_paint(Canvas *canvas);
