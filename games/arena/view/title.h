// Pawns that chase creatures behind the main menu.
#pragma once

#include "client/view/ui/ui.h"

void arena_draw_title(const Ui *ui, SDL_Texture *sprites, float clock_seconds);
