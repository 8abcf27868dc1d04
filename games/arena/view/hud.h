// The arena's part of the HUD: health, dash, weapons, and its marks on the minimap.
#pragma once

#include "client/view/game_view.h"

void arena_draw_health_bar(const Ui *ui, const Scene *scene, uint16_t seat, Point at);
void arena_draw_hud(const Ui *ui, const Scene *scene, const HudLayout *layout);
void arena_mark_minimap(const MinimapArea *minimap, const Scene *scene);
