// Paints art/icons.png, as atlas.h lays it out.
#pragma once

#include "content/tool/canvas.h"

void icons_paint(Canvas *canvas);
